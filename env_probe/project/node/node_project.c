#include "env_probe/project/node/node_project.h"

#include <errno.h>
#include <string.h>

#include "env_probe/base/json.h"
#include "env_probe/detect/program/program.h"
#include "env_probe/project/managers.h"

enum { MAX_DEPENDENCIES = 500 };

static bool has_above(struct probe *probe, const struct checkout *checkout, const char *name,
                      enum sys_file_kind kind) {
    const char *path = NULL;
    for (size_t i = 0; i < checkout->folders.count; i++) {
        int error = checkout_file(probe, checkout, checkout->folders.items[i], name, kind, &path);
        /* A link out of the project counts by its name, as we do not look where it leads. */
        if (!error || error == EXDEV)
            return true;
    }
    return false;
}

bool node_project_has(struct probe *probe, const struct checkout *checkout, const char *package) {
    return has_above(probe, checkout, arena_format(&probe->arena, "node_modules/%s", package),
                     SYS_DIRECTORY);
}

static void add_dependencies(struct arena *arena, json_t *list, struct texts *names) {
    struct texts keys = keys_taken_from(arena, list);
    for (size_t i = 0; i < keys.count && names->count < MAX_DEPENDENCIES; i++)
        if (span_is_word(span_of(keys.items[i]), "@/._-") && !strstr(keys.items[i], ".."))
            texts_add(arena, names, keys.items[i]);
}

static const char *manager_to_type(struct probe *probe, const struct checkout *checkout,
                                   const char *name) {
    if (strcmp(name, "npm") == 0 || program_find(probe, name).state != PROGRAM_MISSING)
        return name;
    const char *instead = program_instead(probe, name);
    /* The registry's yarn is version 1, which cannot read a later version's files. */
    if (strcmp(name, "yarn") == 0 && has_above(probe, checkout, ".yarnrc.yml", SYS_REGULAR))
        return instead ? instead : name;
    if (text_among(name, "pnpm yarn") && program_find(probe, "npx").state == PROGRAM_FOUND)
        return arena_format(&probe->arena, "npx --yes %s", name);
    return instead ? instead : name;
}

struct node_project node_project_of(struct probe *probe, const struct checkout *checkout) {
    struct arena *arena = &probe->arena;
    struct node_project found = {.is_there = checkout_has_file(probe, checkout, "package.json")};
    const char *problem = NULL;
    struct span text = span_trim(span_of(checkout_read(probe, checkout, "package.json")));
    json_t *package = found.is_there ? parse_json_text(arena, text, &problem) : NULL;
    if (!package)
        return found;
    add_dependencies(arena, value_at(package, "dependencies"), &found.dependencies);
    add_dependencies(arena, value_at(package, "devDependencies"), &found.dependencies);
    const char *test = text_at(value_at(package, "scripts"), "test");
    found.has_test = test && !strstr(test, "no test specified"); /* As `npm init` writes it. */
    found.has_build = text_at(value_at(package, "scripts"), "build");
    const char *name_given = text_at(package, "name"), *entry = text_at(package, "main");
    found.name = name_given ? span_copy(arena, span_of(name_given)) : NULL;
    found.tests_the_build = found.has_build && test && !strstr(test, "build") &&
                            !text_at(value_at(package, "scripts"), "pretest") &&
                            (strstr(test, "dist") || (entry && strstr(entry, "dist/")));
    bool has_workspaces = value_at(package, "workspaces") ||
                          checkout_has_file(probe, checkout, "pnpm-workspace.yaml");
    json_decref(package);

    const char *name = managers_for_node(probe, checkout);
    found.manager = manager_to_type(probe, checkout, name);
    bool has_lock =
        strcmp(name, "npm") == 0 &&
        checkout_first(probe, checkout, "package-lock.json npm-shrinkwrap.json", SYS_REGULAR);
    found.install = arena_format(arena, "%s %s", found.manager, has_lock ? "ci" : "install");
    found.is_installed = !has_workspaces || checkout_has_folder(probe, checkout, "node_modules");
    for (size_t i = 0; i < found.dependencies.count && found.is_installed; i++)
        found.is_installed = node_project_has(probe, checkout, found.dependencies.items[i]);
    found.is_installed |= has_above(probe, checkout, ".pnp.cjs", SYS_REGULAR);
    return found;
}

static void describe(struct project *project) {
    struct arena *arena = &project->probe->arena;
    struct node_project node = node_project_of(project->probe, &project->checkout);
    if (!node.manager) {
        project->obstacle = "package.json is malformed, too large or unreadable";
        return;
    }
    project->manager = managers_for_node(project->probe, &project->checkout);
    project->setup.text = node.install;
    project->is_set_up = node.is_installed;
    project->build.text = node.has_build ? arena_format(arena, "%s run build", node.manager) : NULL;
    /* bun and deno have a `test` of their own, which would not run the project's script. */
    if (node.has_test)
        project->test.text = arena_format(arena, "%s %stest", node.manager,
                                          text_among(node.manager, "bun deno") ? "run " : "");
    if (node.has_test && node.tests_the_build)
        project->test.text =
            arena_format(arena, "%s && %s", project->build.text, project->test.text);
    if (!node.is_installed || node.has_build || node.has_test)
        project_needs(project, arena_copy(arena, node.manager, strcspn(node.manager, " ")));
}

const struct ecosystem node_ecosystem = {"node", "Node", "package.json", describe, NULL};
