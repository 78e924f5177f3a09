/* The cures for a missing package or program from npm's registry. */
#include "env_probe/cure/places.h"

#include "env_probe/detect/install/install.h"
#include "env_probe/project/node/node_project.h"

static const char well_known_packages[] =
    "axios chalk commander cors dayjs dotenv express glob js-yaml jsonwebtoken lodash minimist "
    "moment pg react react-dom semver typescript uuid ws yaml yargs zod";

/* Programs from npm's registry, by their packages' `bin` keys. Model-written. */
static const struct node_tool {
    const char *programs;
    const char *package; /* NULL if it has the program's name. */
} node_tools[] = {
    {"eslint prettier jest vitest mocha vite esbuild rollup tsx ts-node nodemon pnpm yarn", NULL},
    {"tsc", "typescript"},
    {"webpack", "webpack-cli"},
    {"ng", "@angular/cli"},
    {"nest", "@nestjs/cli"},
    {"biome", "@biomejs/biome"},
    {"playwright", "@playwright/test"},
};

static const char *node_package_of(const char *name) {
    for (size_t i = 0; i < COUNT_OF(node_tools); i++)
        if (text_among(name, node_tools[i].programs))
            return node_tools[i].package ? node_tools[i].package : name;
    return NULL;
}

/* The registry's copy of the project's own package would run in place of the checkout. */
static bool is_own_package(const struct site *site, const char *package) {
    for (size_t i = 0; i < site->checkout.folders.count; i++) {
        struct site there = site_in(*site, site->checkout.folders.items[i]);
        if (text_among(node_project_of(site->probe, &there.checkout).name, package))
            return true;
    }
    return false;
}

struct cure cure_by_node_dependencies(const struct site *site, const char *name) {
    struct probe *probe = site->probe;
    const char *package = node_package_of(name);
    bool is_in_script = !site->word.start && text_among(site->caller, "npm pnpm yarn bun");
    for (size_t i = 0; i < site->checkout.folders.count; i++) {
        struct site there = site_in(*site, site->checkout.folders.items[i]);
        struct node_project node = node_project_of(probe, &there.checkout);
        bool is_listed = texts_has(&node.dependencies, name) ||
                         (package && texts_has(&node.dependencies, package));
        /* A script's program may come from a package of any name, unless the system supplies it. */
        if (!node.manager || node.is_installed ||
            !(is_listed || (is_in_script && !installer_knows(name))))
            continue;
        return (struct cure){.why = is_in_script ? "the project's dependencies are not installed"
                                                 : "the project's dependencies, which put it in "
                                                   "node_modules/.bin, are not installed",
                             .fix = site_in_folder(&there, node.install)};
    }
    return (struct cure){0};
}

struct cure cure_by_npx(const struct site *site, const char *name) {
    struct arena *arena = &site->probe->arena;
    const char *package = node_package_of(name);
    if (!package || is_own_package(site, package) ||
        program_find(site->probe, "npx").state != PROGRAM_FOUND)
        return (struct cure){0};
    const char *command = package == name
                              ? arena_format(arena, "npx --yes %s", name)
                              : arena_format(arena, "npx --yes -p %s %s", package, name);
    return (struct cure){.why = "it is not installed",
                         .fix = arena_format(arena, "use %s", command)};
}

struct cure cure_for_node_package(const struct site *site, const char *package) {
    struct probe *probe = site->probe;
    if (!site->checkout.folders.count || node_project_has(probe, &site->checkout, package))
        return (struct cure){0};
    for (size_t i = 0; i < site->checkout.folders.count; i++) {
        struct site there = site_in(*site, site->checkout.folders.items[i]);
        struct node_project node = node_project_of(probe, &there.checkout);
        if (texts_has(&node.dependencies, package) && !node.is_installed)
            return (struct cure){.why = "the project's dependencies are not installed",
                                 .fix = site_in_folder(&there, node.install)};
    }
    const char *manager = node_project_of(probe, &site->checkout).manager;
    if (!text_among(package, well_known_packages) || is_own_package(site, package))
        return (struct cure){0};
    const char *line = !manager || text_is(manager, "npm")
                           ? arena_format(&probe->arena, "npm install %s", package)
                           : arena_format(&probe->arena, "%s add %s", manager, package);
    return (struct cure){.why = "it is not installed", .fix = site_in_folder(site, line)};
}
