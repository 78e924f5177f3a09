/* The cures for a missing package or program from npm's registry. */
#include "env_probe/cure/places.h"

#include "env_probe/detect/install/install.h"
#include "env_probe/project/node/node.h"

static const char well_known_packages[] =
    "axios chalk commander cors dayjs dotenv express glob js-yaml jsonwebtoken lodash minimist "
    "moment pg react react-dom semver typescript uuid ws yaml yargs zod @playwright/test";

/* Programs from npm's registry, by their packages' `bin` keys. Model-written. */
static const struct node_tool {
    const char *programs;
    const char *package; /* NULL if it has the program's name. */
    bool is_imported;    /* The files that it runs import it, and would not find npx's copy. */
} node_tools[] = {
    {"eslint prettier jest vitest mocha vite esbuild rollup tsx ts-node nodemon", NULL, false},
    {"tsc", "typescript", false},
    {"webpack", "webpack-cli", false},
    {"ng", "@angular/cli", false},
    {"nest", "@nestjs/cli", false},
    {"biome", "@biomejs/biome", false},
    {"playwright", "@playwright/test", true},
};

static struct node_tool tool_named(const char *name) {
    for (size_t i = 0; i < COUNT_OF(node_tools); i++)
        if (text_among(name, node_tools[i].programs)) {
            struct node_tool tool = node_tools[i];
            tool.package = tool.package ? tool.package : name;
            return tool;
        }
    return (struct node_tool){0};
}

static bool is_tool_package(const char *package) {
    for (size_t i = 0; i < COUNT_OF(node_tools); i++)
        if (text_is(package, node_tools[i].package))
            return true;
    return false;
}

/* The nearest Node project above `inner`, or at the site for NULL, whose manifest can be read. */
static struct project *next_project(const struct site *site, const struct project *inner) {
    struct checkout checkout = inner ? inner->checkout : site->checkout;
    if (inner && checkout.folders.count < 2)
        return NULL;
    if (inner)
        checkout = checkout_at(site->probe, checkout, checkout.folders.items[1]);
    struct project *project = project_nearest_of(site->probe, &checkout, "node");
    return project && project->details ? project : NULL;
}

/* The registry's copy of the project's own package would run in place of the checkout. */
static bool is_own_package(const struct site *site, const char *package) {
    for (struct project *project = NULL; (project = next_project(site, project));) {
        const struct node *node = project->details;
        if (text_is(node->package.name, package))
            return true;
    }
    return false;
}

static bool ran_an_install(const struct site *site) {
    const struct line *line = line_read(site->probe, site->line, true);
    for (const struct step *step = line ? line->programs : NULL; step; step = step->next_program)
        if (step_is(step, NODE_MANAGER) && text_among(step_verb(step), "install i ci"))
            return true;
    return false;
}

static struct cure by_setup(const struct site *site, const struct project *project,
                            const char *why) {
    const struct node *node = project->details;
    if (node->omission)
        why = arena_format(&site->probe->arena, "%s, and %s makes %s leave out devDependencies",
                           why, node->omission, project->manager);
    else if (ran_an_install(site))
        return (struct cure){0};
    if (span_starts(span_of(node->typed), "npx ") &&
        program_find(site->probe, "npx").state == PROGRAM_MISSING)
        return (struct cure){
            arena_format(&site->probe->arena, "%s, and %s is missing", why, project->manager),
            .is_news = true};
    return (struct cure){.why = why, .fix = project_typed(project, project->setup, site->start)};
}

/* To add a package rewrites the lock file, so in a project that is the agent's to decide. */
static struct cure by_adding(const struct site *site, const char *package, bool is_tool) {
    struct arena *arena = &site->probe->arena;
    const struct project *project = next_project(site, NULL);
    if (!project)
        return (struct cure){
            .why = "it is not installed",
            .fix = site_in_folder(site, arena_format(arena, "npm install %s", package))};
    struct project_line add = {
        arena_format(arena, "%s %s%s", project->add.text, is_tool ? "-D " : "", package), NULL};
    const char *line = project_typed(project, add, site->start);
    return (struct cure){.why = "it is not installed, and package.json does not list it",
                         .fix = line ? arena_format(arena, "run `%s` to make it a dependency", line)
                                     : NULL};
}

struct cure cure_by_node_dependencies(const struct site *site, const char *name) {
    bool is_in_script = !site->word.start && node_manager_named(site->caller);
    /* A script's program may come from a package of any name, unless the system supplies it. */
    bool may_be_any = is_in_script && !installer_knows(name) && !node_manager_named(name);
    for (struct project *project = NULL; (project = next_project(site, project));) {
        const struct node *node = project->details;
        if (!project->is_set_up && (may_be_any || node_lists(&node->package, name) ||
                                    node_lists(&node->package, tool_named(name).package)))
            return by_setup(site, project,
                            is_in_script ? "the project's dependencies are not installed"
                                         : "the project's dependencies, which put it in "
                                           "node_modules/.bin, are not installed");
    }
    return (struct cure){0};
}

static struct cure for_manager(const struct site *site, const struct node_manager *manager) {
    struct arena *arena = &site->probe->arena;
    const struct project *project = next_project(site, NULL);
    const struct node *node = project ? project->details : NULL;
    bool is_owner = node && text_is(project->manager, manager->name);
    if (node && !is_owner && node->lock_file && site->word.start)
        return (struct cure){.why = arena_format(arena, "it is not installed, and %s is %s's",
                                                 node->lock_file, project->manager),
                             .fix = arena_format(arena, "use %s", node->typed)};
    const char *typed = is_owner ? node->typed : node_manager_fetched(site->probe, manager);
    bool is_in_script = !site->word.start && node_manager_named(site->caller);
    return (struct cure){.why = "it is not installed",
                         .fix = is_in_script
                                    ? arena_format(arena, "run the script with `%s`", typed)
                                    : arena_format(arena, "use %s", typed)};
}

struct cure cure_by_npx(const struct site *site, const char *name) {
    struct arena *arena = &site->probe->arena;
    const struct node_manager *manager = node_manager_named(name);
    struct node_tool tool = tool_named(name);
    if ((!manager && !tool.package) || program_find(site->probe, "npx").state != PROGRAM_FOUND)
        return (struct cure){0};
    if (manager)
        return text_is(name, "npm") ? (struct cure){0} : for_manager(site, manager);
    if (is_own_package(site, tool.package) ||
        node_has_package(site->probe, &site->checkout, tool.package))
        return (struct cure){0};
    if (tool.is_imported || span_find(site->line, "npx "))
        return by_adding(site, tool.package, true);
    const char *command = text_is(tool.package, name)
                              ? arena_format(arena, "npx --yes %s", name)
                              : arena_format(arena, "npx --yes -p %s %s", tool.package, name);
    return (struct cure){.why = "it is not installed",
                         .fix = arena_format(arena, "use %s", command)};
}

struct cure cure_for_npx(const struct site *site, const char *name) {
    struct cure cure = cure_by_node_dependencies(site, name);
    return cure.why || !tool_named(name).is_imported ? cure : cure_by_npx(site, name);
}

struct cure cure_for_node_package(const struct site *site, const char *package) {
    if (!site->checkout.folders.count || node_has_package(site->probe, &site->checkout, package))
        return (struct cure){0};
    for (struct project *project = NULL; (project = next_project(site, project));) {
        const struct node *node = project->details;
        if (node_lists(&node->package, package))
            return project->is_set_up
                       ? (struct cure){0}
                       : by_setup(site, project, "the project's dependencies are not installed");
    }
    if (!text_among(package, well_known_packages) || is_own_package(site, package))
        return (struct cure){0};
    return by_adding(site, package, is_tool_package(package));
}
