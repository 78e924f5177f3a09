/* Whether a Node project's tests load what its build makes. */
#include "env_probe/project/node/node.h"

#include <string.h>

#include "env_probe/read/files.h"

enum { MAX_TEST_FILES = 12, MAX_ENTRIES = 2000, IMPORTS_END = 4096 };

static const char test_folders[] = "test tests __tests__ spec";
static const char output_folders[] = "dist build out";
static const char output_folders_beside_src[] = "lib cjs esm es";
/* Parts of a command that builds, such as "npm run build:cjs". */
static const char building_words[] = "build compile";
/* These build what a task depends on. */
static const char task_runners[] = "turbo nx wireit lage";
static const char runner_settings[] =
    "vitest.config.ts vitest.config.mts vitest.config.js vitest.config.mjs vite.config.ts "
    "jest.config.js jest.config.cjs jest.config.mjs jest.config.ts jest.config.json package.json";
/* With one of these in its settings, a test runner loads a package from its sources. */
static const char source_mappings[] = "alias moduleNameMapper conditions: tsconfigPaths";

static bool has_part(const char *text, const char *parts) {
    struct span part;
    for (struct span rest = span_of(parts); span_next(&rest, ' ', &part);)
        for (const char *at = text; (at = strchr(at, *part.start)); at++)
            if (strncmp(at, part.start, part.length) == 0)
                return true;
    return false;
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

/* Whether the code imports the package by its name, its folder or the folder of its output. */
static bool imports_output(struct arena *arena, const char *code, const char *name,
                           const char *output) {
    static const char *const openings[] = {"from ", "require(", "import("};
    const char *by_path = arena_format(arena, "../%s", output);
    for (size_t i = 0; i < COUNT_OF(openings); i++)
        for (const char *at = code; (at = strstr(at, openings[i]));) {
            at += strlen(openings[i]);
            at += strspn(at, "'\"");
            struct span target = {at, strcspn(at, "'\"\n")};
            if (span_among(target, ".. ../") || span_starts(target, by_path) ||
                (name && span_is(target, name)))
                return true;
        }
    return false;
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
    struct texts folders = node->some_members;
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

bool node_tests_need_build(struct probe *probe, const struct node *node,
                           const struct checkout *checkout, const struct package_json *package,
                           const struct texts *commands) {
    const char *all = texts_join(&probe->arena, commands, " ");
    if (has_part(all, building_words) || node_command_has(all, task_runners))
        return false;
    bool is_root = package == &node->root_package;
    return strstr(all, "dist/") || node_command_has(all, "dist") ||
           ((tests_import_output(probe, checkout, package) ||
             (is_root && members_need_building(probe, node))) &&
            !runner_loads_sources(probe, checkout));
}
