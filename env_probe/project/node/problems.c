/* What makes a Node project's tests fail as if its code were wrong, or pass although it is. */
#include "env_probe/project/node/node.h"

#include <string.h>

#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

const char node_runners[] = "node npm npx pnpm yarn bun bunx jest vitest mocha tsc tsx";
static const char signs_of_a_pass[] = "pass|passed|passing|PASS|ok";

/* Node looks in each folder above, so a worktree inside its main checkout finds that one's. */
static bool finds_members_above(struct probe *probe, const struct node *node) {
    const struct repository *git = &node->root.repository;
    const char *common = NULL;
    if (!git->root || text_is(git->git_directory, git->common_directory) ||
        file_resolve(probe->real, git->common_directory, &common) != 0)
        return false;
    const char *outer = path_parent(probe, common);
    if (!outer || !path_is_within(node->root.directory, outer) ||
        checkout_has_folder(probe, &node->root, "node_modules"))
        return false;
    struct texts folders = node->some_members;
    for (size_t i = 0; i < folders.count; i++) {
        const char *name = node_package_in(probe, &node->root, folders.items[i]).name;
        struct sys_file file;
        if (project_word(name) && !strstr(name, "..") &&
            file_stat_link(probe->real,
                           arena_format(&probe->arena, "%s/node_modules/%s", outer, name),
                           &file) == 0 &&
            file.kind == SYS_LINK)
            return true;
    }
    return false;
}

static void report_wrong_copy(struct project *project, const struct node *node) {
    struct probe *probe = project->probe;
    if (!node->members.count)
        return;
    const char *source = node_modules_is_borrowed(probe, node) ? "where the link node_modules leads"
                         : finds_members_above(probe, node)    ? "the checkout above this worktree"
                                                               : NULL;
    if (!source)
        return;
    project_report(project,
                   (struct problem){
                       .kind = "wrong_copy",
                       .cause = arena_format(&probe->arena,
                                             "the workspace's packages import each other from %s, "
                                             "so tests here would not see your edits",
                                             source),
                       .fix = project->setup,
                       .signs = texts_split(&probe->arena, signs_of_a_pass, '|'),
                       .programs = node_runners,
                       .spoils_a_pass = true,
                   });
}

void node_examine(struct project *project) {
    const struct node *node = project->details;
    if (!node)
        return;
    report_wrong_copy(project, node);
    node_report_old_node(project, node);
    node_report_omission(project, node);
    node_report_stale_packages(project, node);
}
