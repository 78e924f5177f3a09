/* Which scripts of package.json build and test a project, and the lines that run them. */
#include "env_probe/project/node/node.h"

#include <string.h>

#include "env_probe/parse/requirement.h"

static const char test_scripts[] =
    "test test:unit test-unit test:run test:ci test:node unit tests vitest jest mocha";
/* Programs that scripts start, and that installing the project does not bring. */
static const char outside_programs[] = "bun deno pnpm yarn make docker python python3 cargo go";

/* `before` is what must stand between the manager and the script, or "". */
static const char *line_that_runs(struct probe *probe, const struct node *node, const char *before,
                                  const char *script, struct node_ending ending) {
    struct arena *arena = &probe->arena;
    const char *name = node->manager->name, *line = node->typed;
    if (ending.needs_ci)
        line = arena_format(arena, "CI=true %s", line);
    /* Else pnpm 11 and later first install what is missing, and write the lock file. */
    if (text_is(name, "pnpm") && (!node->version || version_compare(node->version, "11") >= 0))
        line = arena_format(arena, "%s --config.verify-deps-before-run=false", line);
    /* bun and deno have a `test` of their own, which would not run the project's script. */
    if (!*before && (!text_is(script, "test") || text_among(name, "bun deno")))
        before = node->manager->run;
    line = arena_format(arena, "%s %s%s%s", line, before, *before ? " " : "", script);
    if (!ending.option)
        return line;
    return arena_format(arena, "%s %s%s", line, text_is(name, "npm") ? "-- " : "", ending.option);
}

static struct project_line build_of(struct probe *probe, const struct node *node,
                                    const struct checkout *checkout,
                                    const struct package_json *package) {
    struct node_ending ending = node_ending_of(&probe->arena, package, "build");
    return (struct project_line){
        ending.is_possible ? line_that_runs(probe, node, "", "build", ending) : NULL,
        checkout->directory};
}

static struct node_ending ending_of_tests(struct arena *arena, const struct package_json *package,
                                          const char *script) {
    const char *text = package_json_script(package, script);
    bool is_placeholder = text && strstr(text, "no test specified"); /* As `npm init` writes it. */
    return is_placeholder ? (struct node_ending){0} : node_ending_of(arena, package, script);
}

static struct project_line after_build(struct probe *probe, const struct node *node,
                                       const struct checkout *checkout,
                                       const struct package_json *package, const char *line) {
    const char *build = build_of(probe, node, checkout, package).text;
    if (build && node_tests_need_build(probe, node, checkout, package, &node->test_commands))
        line = arena_format(&probe->arena, "%s && %s", build, line);
    return (struct project_line){line, checkout->directory};
}

static struct project_line test_of(struct probe *probe, struct node *node,
                                   const struct checkout *checkout,
                                   const struct package_json *package) {
    struct texts names = texts_split(&probe->arena, test_scripts, ' ');
    for (size_t i = 0; i < names.count; i++) {
        struct node_ending ending = ending_of_tests(&probe->arena, package, names.items[i]);
        if (!ending.is_possible)
            continue;
        node->test_commands = node_commands_of(&probe->arena, package, names.items[i]);
        return after_build(probe, node, checkout, package,
                           line_that_runs(probe, node, "", names.items[i], ending));
    }
    return (struct project_line){0};
}

/* For a workspace whose root has no tests of its own. */
static struct project_line test_of_members(struct probe *probe, const struct node *node) {
    struct texts folders = node->some_members;
    struct node_ending all = {0};
    for (size_t i = 0; i < folders.count && node->manager->run_in_members; i++) {
        struct package_json package = node_package_in(probe, &node->root, folders.items[i]);
        if (!package_json_script(&package, "test"))
            continue;
        struct node_ending ending = ending_of_tests(&probe->arena, &package, "test");
        if (!ending.is_possible || (ending.option && !ending.heeds_ci))
            return (struct project_line){0};
        all.is_possible = true;
        all.needs_ci |= ending.needs_ci || ending.option;
    }
    if (!all.is_possible)
        return (struct project_line){0};
    return after_build(probe, node, &node->root, &node->root_package,
                       line_that_runs(probe, node, node->manager->run_in_members, "test", all));
}

static void add_needs_of_tests(struct project *project, const struct node *node) {
    for (size_t i = 0; i < node->test_commands.count; i++) {
        const char *command = node->test_commands.items[i];
        const char *program = arena_copy(&project->probe->arena, command, strcspn(command, " "));
        if (text_among(program, outside_programs) && !text_is(program, node->manager->name) &&
            !node_lists(&node->package, program) && !node_lists(&node->root_package, program))
            project_needs(project, program);
    }
}

void node_choose_scripts(struct project *project, struct node *node) {
    struct probe *probe = project->probe;
    bool is_root = text_is(project->checkout.directory, node->root.directory);
    if (!is_root) {
        project->build = build_of(probe, node, &project->checkout, &node->package);
        project->test = test_of(probe, node, &project->checkout, &node->package);
    }
    if (!project->build.text)
        project->build = build_of(probe, node, &node->root, &node->root_package);
    if (!project->test.text)
        project->test = test_of(probe, node, &node->root, &node->root_package);
    if (!project->test.text && is_root)
        project->test = test_of_members(probe, node);
    if (!project->is_set_up || project->build.text || project->test.text)
        project_needs(project, arena_copy(&probe->arena, node->typed, strcspn(node->typed, " ")));
    add_needs_of_tests(project, node);
}
