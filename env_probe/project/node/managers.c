/* Which manager owns a Node project, and how to run the version of it that the project needs. */
#include "env_probe/project/node/node.h"

#include <string.h>

#include "env_probe/detect/program/program.h"
#include "env_probe/detect/shell/quote.h"
#include "env_probe/parse/node_lock.h"
#include "env_probe/parse/requirement.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

enum { PNPM, YARN_1, YARN_2, NPM, BUN, DENO };
enum { LOCK_HEAD = 512, MANAGER_DEPTH = 3 };

/* Where lock files are rivals, the first row wins. */
static const struct node_manager managers[] = {
    [PNPM] = {"pnpm", "pnpm-lock.yaml", "install --frozen-lockfile", "install --no-lockfile",
              .with_dev = "--prod=false", .run = "run", .add = "add", .run_in_members = "-r",
              .add_to_root = "-w", .package = "pnpm", .version = "10",
              .packages_in_lock = packages_in_pnpm_lock,
              .node_range_in_lock = node_range_in_pnpm_lock,
              .record = "node_modules/.pnpm/lock.yaml"},
    /* It alone refuses to install a dependency that asks for a later Node. */
    [YARN_1] = {"yarn", "yarn.lock", "install --frozen-lockfile --ignore-engines",
                "install --no-lockfile --ignore-engines", .with_dev = "--production=false",
                .run = "run", .add = "add", .add_to_root = "-W", .package = "yarn", .version = "1",
                .packages_in_lock = packages_in_yarn_lock},
    [YARN_2] = {"yarn", "yarn.lock", "install --immutable", "install", .run = "run", .add = "add",
                .package = "@yarnpkg/cli-dist", .version = "4",
                .packages_in_lock = packages_in_yarn_lock},
    /*
     * This installs the locked versions and writes no lock file. `npm ci` would delete node_modules
     * first, and refuses many a lock file that another version of npm wrote (npm/cli#8726).
     */
    [NPM] = {"npm", "npm-shrinkwrap.json package-lock.json", "install --no-save",
             "install --no-save", .with_dev = "--include=dev", .run = "run", .add = "install",
             .run_in_members = "--workspaces --if-present", .package = "npm", .version = "10",
             .packages_in_lock = packages_in_npm_lock, .node_range_in_lock = node_range_in_npm_lock,
             .record = "node_modules/.package-lock.json"},
    [BUN] = {"bun", "bun.lock bun.lockb", "install --frozen-lockfile", "install --no-save",
             .run = "run", .add = "add", .run_in_members = "run --filter '*'", .package = "bun",
             .version = "1", .packages_in_lock = packages_in_bun_lock},
    [DENO] = {"deno", "deno.lock", "install --frozen", "install --no-lock", .run = "task",
              .add = "add --npm", .package = "deno", .version = "2"},
};

/* From https://pnpm.io/installation#compatibility, and each release's `engines`. */
static const struct pnpm_release {
    const char *major, *lock_version, *readers, *node;
} pnpm_releases[] = {
    {"6", "5.3", "6", "<20"},       {"7", "5.4", "7", ">=14.6"},   {"8", "6.", "8", ">=16.14"},
    {"10", "9.", ">=9", ">=18.12"}, {"9", "9.", ">=9", ">=18.12"}, {"11", "9.", ">=11", ">=22.13"},
};

/* What the project asks of its manager. */
struct wish {
    const char *package, *version; /* To fetch. */
    const char *range;             /* The one on PATH must be in it. NULL if any will do. */
};

const struct node_manager *node_manager_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(managers); i++)
        if (text_is(name, managers[i].name))
            return &managers[i];
    return NULL;
}

/* The first version in a version or a range: "9.1" of "^9.1 || 10". NULL if there is none. */
static const char *first_version(struct arena *arena, const char *text) {
    if (!text)
        return NULL;
    text += strspn(text, "^~>=v ");
    const char *version = project_word(arena_copy(arena, text, strcspn(text, " |+")));
    return version && text_is_digit(*version) && !strpbrk(version, "@/") ? version : NULL;
}

static const char *major_of(struct arena *arena, const char *version) {
    return arena_copy(arena, version, strspn(version, "0123456789"));
}

static bool newest_fits(struct arena *arena, const char *major, const char *range) {
    return version_fit(arena_format(arena, "%s.999.999", major), range) == VERSION_FITS;
}

/* A whole major where the range allows it, as the latest of all may not run on this Node. */
static void narrow_to_range(struct arena *arena, struct wish *wish, const char *range) {
    const char *first = first_version(arena, range);
    if (!first)
        return;
    wish->range = range;
    if (!newest_fits(arena, wish->version, range))
        wish->version =
            newest_fits(arena, major_of(arena, first), range) ? major_of(arena, first) : first;
}

/* The version of the lock file's format: what follows `key` near its start. Else "". */
static const char *lock_version(struct probe *probe, const struct node *node, const char *key) {
    const struct checkout *root = &node->root;
    const char *path = NULL;
    struct span head = span_of("");
    if (node->lock_file &&
        checkout_file(probe, root, root->directory, node->lock_file, SYS_REGULAR, &path) == 0)
        (void)file_start(probe->real, path, LOCK_HEAD, &head);
    const char *found = strstr(head.start, key);
    return found ? found + strcspn(found, "0123456789") : "";
}

static struct wish wish_for_pnpm(struct probe *probe, const struct node *node, const char *pinned) {
    struct wish wish = {managers[PNPM].package, managers[PNPM].version, NULL};
    struct span format = span_of(lock_version(probe, node, "lockfileVersion"));
    for (size_t i = 0; i < COUNT_OF(pnpm_releases) && !wish.range; i++)
        if (span_starts(format, pnpm_releases[i].lock_version))
            wish = (struct wish){wish.package, pnpm_releases[i].major, pnpm_releases[i].readers};
    const struct package_json *package = &node->root_package;
    narrow_to_range(&probe->arena, &wish,
                    package->manager_range ? package->manager_range : package->pnpm_range);
    if (pinned)
        wish = (struct wish){wish.package, pinned, major_of(&probe->arena, pinned)};
    return wish;
}

/* pnpm's makers also publish it with a Node inside. The project's scripts still get PATH's Node. */
static const char *pnpm_package_that_runs(struct probe *probe, const char *version) {
    struct program node = program_find(probe, "node");
    const char *have = node.state == PROGRAM_FOUND ? program_version(probe, &node) : NULL;
    for (size_t i = 0; i < COUNT_OF(pnpm_releases); i++) {
        enum version_fit fit = version_fit(have, pnpm_releases[i].node);
        if (text_is(major_of(&probe->arena, version), pnpm_releases[i].major) &&
            (fit == VERSION_TOO_OLD || fit == VERSION_TOO_NEW))
            return "@pnpm/exe";
    }
    return managers[PNPM].package;
}

/* Yarn 2 and later are another program than yarn 1, so this also settles the row. */
static struct wish wish_for_yarn(struct probe *probe, struct node *node, const char *pinned) {
    const char *asked =
        pinned ? pinned : first_version(&probe->arena, node->root_package.manager_range);
    const char *format = lock_version(probe, node, "__metadata:");
    const char *settings = checkout_read(probe, &node->root, ".yarnrc.yml");
    bool has_old_lock = *lock_version(probe, node, "# yarn lockfile v");
    bool is_first =
        asked ? version_compare(asked, "2") < 0 : has_old_lock || (!*format && !*settings);
    if (is_first)
        return (struct wish){managers[YARN_1].package, pinned ? pinned : "1", "1"};
    node->manager = &managers[YARN_2];
    /* Any yarn hands over to the copy that the project keeps. */
    if (span_starts(span_trim(span_of(settings)), "yarnPath:") || strstr(settings, "\nyarnPath:"))
        return (struct wish){managers[YARN_1].package, "1", NULL};
    bool is_third = *format && version_compare(format, "7") < 0;
    struct wish wish = {node->manager->package, is_third ? "3" : node->manager->version, NULL};
    wish.range = wish.version;
    narrow_to_range(&probe->arena, &wish, node->root_package.manager_range);
    return pinned ? (struct wish){wish.package, pinned, pinned} : wish;
}

static struct wish wish_of(struct probe *probe, struct node *node) {
    const char *pinned = first_version(&probe->arena, node->root_package.manager_version);
    if (node->manager == &managers[YARN_1])
        return wish_for_yarn(probe, node, pinned);
    if (node->manager == &managers[PNPM]) {
        struct wish wish = wish_for_pnpm(probe, node, pinned);
        wish.package = pnpm_package_that_runs(probe, wish.version);
        return wish;
    }
    struct wish wish = {node->manager->package, pinned ? pinned : node->manager->version, NULL};
    narrow_to_range(&probe->arena, &wish, node->root_package.manager_range);
    return wish;
}

/* The package that a manager's program belongs to: its own, or corepack. Empty if unknown. */
static struct package_json package_behind(struct probe *probe, const struct program *program) {
    const char *folder = NULL;
    if (!program->target || file_resolve(probe->system, program->target, &folder) != 0)
        return (struct package_json){0};
    for (int level = 0; level < MANAGER_DEPTH && (folder = path_parent(probe, folder)); level++) {
        const char *text = "";
        if (file_text(probe->system, path_in(probe, folder, "package.json"), &text) != 0)
            continue;
        struct package_json package = package_json_parse(&probe->arena, span_of(text));
        if (text_is(package.name, program->name) ||
            text_among(package.name, "corepack @pnpm/exe @yarnpkg/cli-dist"))
            return package;
    }
    return (struct package_json){0};
}

/* Whether the manager on PATH will do. If so, sets `version` to the one that it will run. */
static bool take_from_path(struct probe *probe, struct node *node, struct wish wish) {
    struct program program = program_find(probe, node->manager->name);
    bool is_npm = node->manager == &managers[NPM];
    /* Without npm there is no npx to fetch it. */
    if (program.state != PROGRAM_FOUND || (is_npm && !wish.range))
        return is_npm;
    struct package_json here = package_behind(probe, &program);
    bool is_pinned = node->root_package.manager_version;
    bool is_corepack = text_is(here.name, "corepack");
    /* Both fetch the pinned version. Without a pin, many releases of corepack write one. */
    if (is_corepack || (is_pinned && node->manager == &managers[PNPM] && here.version &&
                        version_compare(here.version, "10") >= 0))
        return is_pinned &&
               (!text_is(wish.package, "@pnpm/exe") || text_is(here.name, wish.package));
    enum version_fit fit = version_fit(here.version, wish.range);
    if (fit == VERSION_TOO_OLD || fit == VERSION_TOO_NEW)
        return false;
    node->version = here.version || !is_pinned ? here.version : wish.version;
    return true;
}

/* npx keeps the package in npm's cache, and puts it on PATH for scripts that call it by name. */
static const char *by_npx(struct probe *probe, const char *name, struct wish wish, bool is_forced) {
    const char *package =
        shell_word(probe, arena_format(&probe->arena, "%s@%s", wish.package, wish.version));
    if (!text_is(wish.package, name))
        package = arena_format(&probe->arena, "-p %s %s", package, name);
    return arena_format(&probe->arena, "npx --yes %s%s", is_forced ? "--force " : "", package);
}

const char *node_manager_fetched(struct probe *probe, const struct node_manager *manager) {
    struct wish wish = {manager->package, manager->version, NULL};
    return by_npx(probe, manager->name, wish, false);
}

void node_choose_manager(struct probe *probe, struct node *node) {
    const struct node_manager *declared = node_manager_named(node->root_package.manager);
    node->manager = declared;
    for (size_t i = 0; i < COUNT_OF(managers) && !node->lock_file; i++)
        if (!declared || declared == &managers[i]) {
            node->lock_file =
                checkout_first(probe, &node->root, managers[i].lock_files, SYS_REGULAR);
            node->manager = node->lock_file ? &managers[i] : declared;
        }
    if (!node->manager)
        node->manager = checkout_has_file(probe, &node->root, "pnpm-workspace.yaml")
                            ? &managers[PNPM]
                            : &managers[NPM];
    struct wish wish = wish_of(probe, node);
    node->version = wish.version;
    node->typed = node->manager->name;
    if (take_from_path(probe, node, wish))
        return;
    /* npx itself refuses to run where devEngines names another manager. */
    node->is_forced = node->root_package.has_dev_engines || node->package.has_dev_engines;
    node->typed = by_npx(probe, node->manager->name, wish, node->is_forced);
}
