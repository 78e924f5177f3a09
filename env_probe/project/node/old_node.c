/* A Node that is too old: for the project, for its test script, or for its test tools. */
#include "env_probe/project/node/node.h"

#include <string.h>

#include "env_probe/parse/pins.h"
#include "env_probe/project/pins.h"
#include "env_probe/project/runtime.h"
#include "env_probe/read/path.h"

/* What Node says of a module, an option or a function that is later than itself. */
static const char sure_signs[] =
    "ERR_REQUIRE_ESM|ERR_UNKNOWN_BUILTIN_MODULE|ERR_UNKNOWN_FILE_EXTENSION|bad option|"
    "Cannot find native binding|groupBy is not a function|withResolvers is not a function|"
    "fromAsync is not a function|toSorted is not a function|globSync is not a function|"
    "union is not a function|fetch is not defined|WebSocket is not defined";
/* A bug says the same. Most code runs on a Node below its pin, so there these prove nothing. */
static const char likely_signs[] = "SyntaxError|is not a function|ReferenceError";
/* Tests need these to start. A release tool that wants a later Node hinders nobody. */
static const char test_tools[] = "vitest jest mocha ava tap borp jsdom happy-dom";

/* From https://nodejs.org/api/cli.html */
static const struct late_option {
    const char *options, *range;
} late_options[] = {
    {"--experimental-transform-types", ">=22.7"},
    {"--experimental-strip-types", ">=22.6"},
    {"--run", ">=22"},
};
static const char loader_options[] = "--import --loader --experimental-loader --require -r";
static const char runs_typescript[] = ">=22.18";

static bool report_if_old(struct project *project, const char *range, const char *source) {
    const char *signs = arena_format(&project->probe->arena, "%s|%s", sure_signs, likely_signs);
    return runtime_report_if_old(
        project, (struct runtime_check){"node", NULL, range, source, signs, node_runners});
}

/* The versions of Node that can run a command, or NULL if it shows no such limit. */
static const char *range_for_command(const char *command) {
    if (!span_starts(span_of(command), "node "))
        return NULL;
    bool has_loader = false;
    for (struct span rest = span_from(span_of(command), strlen("node ")), word, option;
         span_next(&rest, ' ', &word) && span_next(&word, '=', &option);) {
        for (size_t i = 0; i < COUNT_OF(late_options); i++)
            if (span_among(option, late_options[i].options))
                return late_options[i].range;
        has_loader |= span_among(option, loader_options);
        /* The words after the script are its own. */
        if (option.length && *option.start != '-')
            return !has_loader && span_ends(span_unquote(option), ".ts") ? runs_typescript : NULL;
    }
    return NULL;
}

static bool report_for_tools(struct project *project, const struct node *node) {
    struct probe *probe = project->probe;
    struct texts tools = texts_split(&probe->arena, test_tools, ' ');
    struct span lock = {0};
    for (size_t i = 0; i < tools.count; i++) {
        const char *name = tools.items[i];
        if (!node_lists(&node->package, name) && !node_lists(&node->root_package, name))
            continue;
        const char *range = NULL;
        if (node->lock_file && node->manager->node_range_in_lock) {
            lock = lock.start ? lock : node_read_lock(probe, node, node->lock_file);
            range = node->manager->node_range_in_lock(&probe->arena, lock, name);
        } else {
            const char *place = path_in(probe, "node_modules", name), *folder = NULL;
            if (checkout_file(probe, &node->root, node->root.directory, place, SYS_DIRECTORY,
                              &folder) == 0)
                range = node_package_in(probe, &node->root, folder).node_range;
        }
        if (report_if_old(project, range, arena_format(&probe->arena, "the project's %s", name)))
            return true;
    }
    return false;
}

void node_report_old_node(struct project *project, const struct node *node) {
    struct probe *probe = project->probe;
    const char *own = node->package.node_range;
    if (node->root_package.fetches_node ||
        report_if_old(project, own ? own : node->root_package.node_range, "package.json"))
        return;
    for (size_t i = 0; i < node->test_commands.count; i++)
        if (report_if_old(project, range_for_command(node->test_commands.items[i]),
                          "the test script"))
            return;
    if (report_for_tools(project, node))
        return;
    /* A pin names one release, but any other of its major does as well. */
    struct pin pin = pin_of(probe, &project->checkout, "node");
    const char *major = pin_series(&probe->arena, pin.version, 1);
    (void)runtime_report_if_old(
        project, (struct runtime_check){"node", NULL, major, pin.file, sure_signs, node_runners});
}
