/* Settings under which an install leaves out devDependencies, and so the test tools. */
#include "env_probe/project/node/node.h"

#include "env_probe/parse/ini.h"
#include "env_probe/parse/requirement.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"

static const char signs_of_absence[] = "not found|Cannot find module|Cannot find package";

/* Whether a line of an .npmrc gives `key` one of the values. A key may be repeated as key[]. */
static bool npmrc_sets(struct arena *arena, const char *text, const char *key, const char *values) {
    const char *as_list = arena_format(arena, "%s[]", key);
    for (struct span rest = span_of(text), line; span_next(&rest, '\n', &line);) {
        struct span value = ini_value(line, "", key);
        if (!value.start)
            value = ini_value(line, "", as_list);
        if (value.start && span_among(span_unquote(value), values))
            return true;
    }
    return false;
}

/* Where npm's settings give `key` one of the values, or NULL. */
static const char *npm_source_of(struct probe *probe, const struct node *node, const char *key,
                                 const char *variables, const char *values) {
    struct texts names = texts_split(&probe->arena, variables, ' ');
    for (size_t i = 0; i < names.count; i++)
        if (variable_among_any_case(probe, names.items[i], values))
            return names.items[i];
    if (npmrc_sets(&probe->arena, checkout_read(probe, &node->root, ".npmrc"), key, values))
        return arena_format(&probe->arena, "%s in .npmrc", key);
    const char *home = variable_nonempty(probe, "HOME"), *text = "";
    if (home && path_is_absolute(home))
        (void)file_text(probe->system, path_in(probe, home, ".npmrc"), &text);
    return npmrc_sets(&probe->arena, text, key, values)
               ? arena_format(&probe->arena, "%s in ~/.npmrc", key)
               : NULL;
}

const char *node_find_omission(struct probe *probe, const struct node *node) {
    const char *name = node->manager->name;
    bool heeds_node_env = node->manager->with_dev && !(text_is(name, "pnpm") && node->version &&
                                                       version_compare(node->version, "10") >= 0);
    const char *cause = heeds_node_env && text_is(variable_get(probe, "NODE_ENV"), "production")
                            ? "NODE_ENV=production"
                            : NULL;
    if (!text_is(name, "npm"))
        return cause;
    if (!cause)
        cause = npm_source_of(probe, node, "omit", "npm_config_omit NPM_CONFIG_OMIT", "dev");
    if (!cause)
        cause = npm_source_of(probe, node, "production",
                              "npm_config_production NPM_CONFIG_PRODUCTION", "true");
    bool is_undone = cause && npm_source_of(probe, node, "include",
                                            "npm_config_include NPM_CONFIG_INCLUDE", "dev");
    return is_undone ? NULL : cause;
}

void node_report_omission(struct project *project, const struct node *node) {
    struct probe *probe = project->probe;
    if (!node->omission || project->is_set_up ||
        !checkout_has_folder(probe, &node->root, "node_modules") ||
        node_missing(probe, &project->checkout, &node->package.dependencies).count)
        return;
    struct texts missing = node_missing(probe, &project->checkout, &node->package.dev_dependencies);
    if (!missing.count)
        return;
    project_report(project,
                   (struct problem){
                       .kind = "dev_dependencies_omitted",
                       .cause = arena_format(&probe->arena, "%s makes %s leave out devDependencies",
                                             node->omission, node->manager->name),
                       .fix = project->setup,
                       .signs = missing,
                       .symptoms = texts_split(&probe->arena, signs_of_absence, '|'),
                       .programs = node_runners,
                   });
}
