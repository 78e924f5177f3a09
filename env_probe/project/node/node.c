/* Projects of npm, pnpm, yarn, bun and deno. */
#include "env_probe/project/node/node.h"

#include <string.h>

#include "env_probe/read/path.h"

static const char *with_option(struct arena *arena, const char *line, bool is_needed,
                               const char *option) {
    return is_needed && option ? arena_format(arena, "%s %s", line, option) : line;
}

/* pnpm would install the workspace above, although it does not list this project. */
static bool is_below_pnpm_workspace(struct probe *probe, const struct checkout *root) {
    const char *path = NULL;
    for (size_t i = 0; i < root->folders.count; i++)
        if (checkout_file(probe, root, root->folders.items[i], "pnpm-workspace.yaml", SYS_REGULAR,
                          &path) == 0)
            return i > 0;
    return false;
}

/* npm refuses peer dependencies that conflict, and only a project's own recipes tell that it has
 * some. */
static bool recipes_allow_peer_conflicts(struct probe *probe, const struct checkout *root) {
    static const char *const files[] = {"CONTRIBUTING.md", ".github/workflows/ci.yml",
                                        ".github/workflows/test.yml"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        const char *text = checkout_read(probe, root, files[i]);
        if (strstr(text, "npm install --legacy-peer-deps") ||
            strstr(text, "npm ci --legacy-peer-deps"))
            return true;
    }
    return false;
}

static const char *setup_line(struct probe *probe, const struct node *node) {
    struct arena *arena = &probe->arena;
    const struct node_manager *manager = node->manager;
    const char *line =
        arena_format(arena, "%s %s", node->typed,
                     node->lock_file ? manager->install_locked : manager->install_unlocked);
    line = with_option(arena, line, node->omission, manager->with_dev);
    if (text_is(manager->name, "npm"))
        line = with_option(arena, line, recipes_allow_peer_conflicts(probe, &node->root),
                           "--legacy-peer-deps");
    if (text_is(manager->name, "pnpm")) {
        line = with_option(arena, line, node->is_forced, "--no-force");
        line = with_option(arena, line, is_below_pnpm_workspace(probe, &node->root),
                           "--ignore-workspace");
        /* It would ask before it replaces what another version, or another store, has installed. */
        line = with_option(arena, line, checkout_has_folder(probe, &node->root, "node_modules"),
                           "--config.confirm-modules-purge=false");
    }
    /* An install through the link would change the checkout that it leads to. */
    if (node_modules_is_borrowed(probe, node))
        return arena_format(arena, "find node_modules -maxdepth 0 -type l -delete && %s", line);
    return line;
}

static bool has_all_of(struct probe *probe, const struct checkout *checkout,
                       const struct package_json *package) {
    const struct texts *lists[] = {&package->dependencies, &package->dev_dependencies};
    for (size_t i = 0; i < COUNT_OF(lists); i++)
        for (size_t at = 0; at < lists[i]->count; at++)
            if (!node_has_package(probe, checkout, lists[i]->items[at]))
                return false;
    return true;
}

/* An install may have been for other members only. One package of each tells. */
static bool members_have_packages(struct probe *probe, const struct node *node) {
    for (size_t i = 0; i < node->some_members.count; i++) {
        struct checkout member = checkout_at(probe, node->root, node->some_members.items[i]);
        struct package_json package = node_package_in(probe, &member, member.directory);
        const struct texts *names =
            package.dev_dependencies.count ? &package.dev_dependencies : &package.dependencies;
        if (names->count && !node_has_package(probe, &member, names->items[0]))
            return false;
    }
    return true;
}

static bool is_installed(const struct project *project, const struct node *node) {
    struct probe *probe = project->probe;
    const struct checkout *root = &node->root;
    if (checkout_first(probe, root, ".pnp.cjs .pnp.js", SYS_REGULAR))
        return true;
    if (node_modules_is_borrowed(probe, node))
        return !node->members.count;
    if (node->members.count && !checkout_has_folder(probe, root, "node_modules"))
        return false;
    return has_all_of(probe, &project->checkout, &node->package) &&
           (text_is(root->directory, project->checkout.directory)
                ? members_have_packages(probe, node)
                : has_all_of(probe, root, &node->root_package));
}

static void describe(struct project *project) {
    struct probe *probe = project->probe;
    struct arena *arena = &probe->arena;
    struct node *node = arena_allocate(arena, sizeof *node);
    if (!node)
        return;
    node->package = node_package_in(probe, &project->checkout, project->checkout.directory);
    if (!node->package.is_valid) {
        project->obstacle = "package.json is malformed, too large or unreadable";
        return;
    }
    node_find_root(project, node);
    node_choose_manager(probe, node);
    node->omission = node_find_omission(probe, node);
    const struct node_manager *manager = node->manager;
    const char *root = node->root.directory;
    bool is_workspace_root = node->members.count && text_is(root, project->checkout.directory);

    project->details = node;
    project->workspace = node->members.count ? root : NULL;
    project->manager = manager->name;
    project->environment = path_in(probe, root, "node_modules");
    project->setup = (struct project_line){setup_line(probe, node), root};
    project->is_set_up = is_installed(project, node);
    project->add.text = with_option(arena, arena_format(arena, "%s %s", node->typed, manager->add),
                                    is_workspace_root, manager->add_to_root);
    node_choose_scripts(project, node);
}

const struct ecosystem node_ecosystem = {"node", "Node", "package.json", describe, node_examine};
