/* Which scripts of package.json build and test a project, and what they need to end. */
#include "env_probe/project/node/node.h"

#include <string.h>

#include "env_probe/parse/requirement.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

enum { MAX_TEST_FILES = 12, MAX_ENTRIES = 2000, IMPORTS_END = 4096 };

static const char test_scripts[] = "test test:unit test:run test:ci unit tests";
static const char test_folders[] = "test tests __tests__ spec";
static const char output_folders[] = "dist build out";
static const char output_folders_beside_src[] = "lib cjs esm es";
/* These programs build what a task depends on. */
static const char builders[] = "build compile turbo nx wireit";
static const char runner_settings[] =
    "vitest.config.ts vitest.config.mts vitest.config.js vitest.config.mjs vite.config.ts "
    "jest.config.js jest.config.cjs jest.config.mjs jest.config.ts jest.config.json package.json";
/* With one of these in its settings, a test runner loads a package from its sources. */
static const char source_mappings[] = "alias moduleNameMapper conditions: tsconfigPaths";

/* Test commands that wait for changes. The first row that has a word of the command applies. */
static const struct watcher {
    const char *words;
    const char *unless; /* Words with which it runs once. */
    const char *option; /* Makes it run once. NULL if nothing does. */
} watchers[] = {
    {"vitest", "run --run --no-watch --watch=false", "--run"},
    {"react-scripts craco react-app-rewired --watchAll", "--watchAll=false CI=true",
     "--watchAll=false"},
    {"ng", "--watch=false --no-watch", "--watch=false"},
    {"karma", "--single-run --singleRun", "--single-run"},
    {"--watch nodemon", "", NULL},
};

static bool has_word(struct span command, const char *words) {
    for (struct span word; span_next(&command, ' ', &word);)
        if (word.length && span_among(word, words))
            return true;
    return false;
}

static bool has_part(const char *text, const char *parts) {
    struct span part;
    for (struct span rest = span_of(parts); text && span_next(&rest, ' ', &part);)
        for (const char *at = text; (at = strchr(at, *part.start)); at++)
            if (strncmp(at, part.start, part.length) == 0)
                return true;
    return false;
}

/* What a script needs in order to end: "" for nothing, an option, or NULL if it never does. */
static const char *option_to_end(const char *script) {
    /* An option that is given to a script goes to its last command. */
    const char *join = strrchr(script, '&');
    struct span last = span_of(join ? join + 1 : script);
    for (size_t i = 0; i < COUNT_OF(watchers); i++)
        if (has_word(last, watchers[i].words))
            return has_word(last, watchers[i].unless) ? "" : watchers[i].option;
    return "";
}

static const char *line_that_runs(struct probe *probe, const struct node *node, const char *script,
                                  const char *option) {
    struct arena *arena = &probe->arena;
    const char *name = node->manager->name, *line = node->typed;
    /* Else pnpm 11 and later first install what is missing, and write the lock file. */
    if (text_is(name, "pnpm") && (!node->version || version_compare(node->version, "11") >= 0))
        line = arena_format(arena, "%s --config.verify-deps-before-run=false", line);
    /* bun and deno have a `test` of their own, which would not run the project's script. */
    if (!text_is(script, "test") || text_among(name, "bun deno"))
        line = arena_format(arena, "%s %s", line, node->manager->run);
    const char *gap = !*option ? "" : text_is(name, "npm") ? " -- " : " ";
    return arena_format(arena, "%s %s%s%s", line, script, gap, option);
}

/* The folder of a package's entry, such as "dist", if a build makes it. Else NULL. */
static const char *output_of(struct probe *probe, const struct checkout *checkout,
                             const struct package_json *package) {
    const char *entry = package->entry ? package->entry + strspn(package->entry, "./") : "";
    const char *folder = arena_copy(&probe->arena, entry, strcspn(entry, "/"));
    bool is_output =
        text_among(folder, output_folders) || (text_among(folder, output_folders_beside_src) &&
                                               checkout_has_folder(probe, checkout, "src"));
    return is_output ? folder : NULL;
}

static bool imports_output(struct arena *arena, const char *code, const char *name,
                           const char *output) {
    const char *by_path = arena_format(arena, "../%s '..' \"..\" '../' \"../\"", output);
    return has_part(code, by_path) ||
           (project_word(name) && has_part(code, arena_format(arena, "'%s' \"%s\"", name, name)));
}

/* Looks at the start of the first few test files. */
static bool tests_import_output(struct probe *probe, const struct checkout *checkout,
                                const struct package_json *package) {
    const char *output = output_of(probe, checkout, package), *folder = NULL, *path = NULL;
    const char *name = output ? checkout_first(probe, checkout, test_folders, SYS_DIRECTORY) : NULL;
    struct texts files = {0};
    if (name &&
        checkout_file(probe, checkout, checkout->directory, name, SYS_DIRECTORY, &folder) == 0)
        (void)file_list(probe->real, folder, MAX_ENTRIES, &files);
    for (size_t i = 0; i < files.count && i < MAX_TEST_FILES; i++) {
        struct span code;
        if (checkout_file(probe, checkout, folder, files.items[i], SYS_REGULAR, &path) == 0 &&
            file_start(probe->real, path, IMPORTS_END, &code) == 0 &&
            imports_output(&probe->arena, code.start, package->name, output))
            return true;
    }
    return false;
}

/* The members of a workspace import each other by name, which leads to their entries. */
static bool members_need_building(struct probe *probe, const struct node *node) {
    struct texts folders = node_some_members(probe, node);
    for (size_t i = 0; i < folders.count; i++) {
        struct checkout member = checkout_at(probe, node->root, folders.items[i]);
        struct package_json package = node_package_in(probe, &member, member.directory);
        if (output_of(probe, &member, &package))
            return true;
    }
    return false;
}

static bool runner_loads_sources(struct probe *probe, const struct checkout *checkout) {
    const char *file = checkout_first(probe, checkout, runner_settings, SYS_REGULAR);
    return file && has_part(checkout_read(probe, checkout, file), source_mappings);
}

/* Whether the tests load what the build makes, and do not build it first. */
static bool tests_need_build(struct probe *probe, const struct node *node,
                             const struct checkout *checkout, const struct package_json *package,
                             const char *script) {
    if (has_part(script, builders) || has_part(package_json_script(package, "pretest"), builders))
        return false;
    bool is_root = package == &node->root_package;
    return strstr(script, "dist/") || has_word(span_of(script), "dist") ||
           ((tests_import_output(probe, checkout, package) ||
             (is_root && members_need_building(probe, node))) &&
            !runner_loads_sources(probe, checkout));
}

static struct project_line build_of(struct probe *probe, const struct node *node,
                                    const struct checkout *checkout,
                                    const struct package_json *package) {
    const char *script = package_json_script(package, "build");
    bool ends = script && !has_word(span_of(script), "--watch");
    return (struct project_line){ends ? line_that_runs(probe, node, "build", "") : NULL,
                                 checkout->directory};
}

static struct project_line test_of(struct probe *probe, const struct node *node,
                                   const struct checkout *checkout,
                                   const struct package_json *package) {
    struct texts names = texts_split(&probe->arena, test_scripts, ' ');
    for (size_t i = 0; i < names.count; i++) {
        const char *script = package_json_script(package, names.items[i]);
        /* The second is how `npm init` says that there are none. */
        if (!script || strstr(script, "no test specified") || !option_to_end(script))
            continue;
        const char *line = line_that_runs(probe, node, names.items[i], option_to_end(script));
        const char *build = build_of(probe, node, checkout, package).text;
        if (build && tests_need_build(probe, node, checkout, package, script))
            line = arena_format(&probe->arena, "%s && %s", build, line);
        return (struct project_line){line, checkout->directory};
    }
    return (struct project_line){0};
}

void node_choose_scripts(struct project *project, const struct node *node) {
    struct probe *probe = project->probe;
    if (!text_is(project->checkout.directory, node->root.directory)) {
        project->build = build_of(probe, node, &project->checkout, &node->package);
        project->test = test_of(probe, node, &project->checkout, &node->package);
    }
    if (!project->build.text)
        project->build = build_of(probe, node, &node->root, &node->root_package);
    if (!project->test.text)
        project->test = test_of(probe, node, &node->root, &node->root_package);
}
