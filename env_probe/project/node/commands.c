/* What a script of package.json really runs, and whether that ends. */
#include "env_probe/project/node/node.h"

#include <string.h>

#include "env_probe/base/glob.h"

enum { MAX_COMMANDS = 64, MAX_WORDS = 32 };

/* Beside the managers, these words are followed by the names of scripts. */
static const char script_runners[] = "run-s run-p npm-run-all --run";

/* Commands that wait for changes. The first row that has a word of the command applies. */
static const struct watcher {
    const char *words;
    const char *unless; /* Words with which it runs once. */
    const char *option; /* Makes it run once. NULL if nothing does. */
    bool heeds_ci;      /* So does the variable CI. */
} watchers[] = {
    {"--watchAll", "", "--watchAll=false", false},
    {"--watch nodemon", "", NULL, false},
    {"vitest", "run --run --no-watch --watch=false", "--run", true},
    {"react-scripts craco react-app-rewired", "build --watchAll=false CI=true", "--watchAll=false",
     true},
    {"kcd-scripts", "build lint typecheck --no-watch --coverage", "--no-watch", true},
    {"ng", "build lint --watch=false --no-watch", "--watch=false", false},
    {"karma", "--single-run --singleRun", "--single-run", false},
};

bool node_command_has(const char *command, const char *words) {
    for (struct span rest = span_of(command), word; span_next(&rest, ' ', &word);)
        if (word.length && span_among(word, words))
            return true;
    return false;
}

static void add_commands(struct arena *arena, const char *script, struct texts *commands) {
    while (script && *script && commands->count < MAX_COMMANDS) {
        size_t length = strcspn(script, "&|;");
        struct span command = span_trim((struct span){script, length});
        if (command.length)
            texts_add(arena, commands, span_copy(arena, command));
        script += length + (script[length] != '\0');
    }
}

/* A script is named outright, by a pattern such as "test:*", or by pnpm's /^test:.+/. */
static struct span pattern_of(struct arena *arena, struct span word) {
    word = span_unquote(word);
    if (!span_starts(word, "/^"))
        return word;
    const char *start = span_copy(arena, span_from(word, strlen("/^")));
    return span_of(arena_format(arena, "%.*s*", (int)strcspn(start, ".([/$"), start));
}

static void add_called_scripts(struct arena *arena, const struct package_json *package,
                               const char *command, struct texts *names) {
    struct span rest = span_of(command), word;
    bool names_follow = false;
    for (size_t count = 0; count < MAX_WORDS && span_next(&rest, ' ', &word); count++) {
        struct span pattern = pattern_of(arena, word);
        for (size_t i = 0; names_follow && i < package->scripts.count; i++)
            if (names->count < MAX_COMMANDS &&
                glob_matches(pattern, span_of(package->script_names.items[i])))
                texts_add_once(arena, names, package->script_names.items[i]);
        names_follow |=
            span_among(word, script_runners) || node_manager_named(span_copy(arena, word));
    }
}

struct texts node_commands_of(struct arena *arena, const struct package_json *package,
                              const char *script) {
    struct texts names = {0}, commands = {0};
    texts_add(arena, &names, script);
    for (size_t i = 0, read = 0; i < names.count; i++) {
        const char *name = names.items[i];
        add_commands(arena, package_json_script(package, arena_format(arena, "pre%s", name)),
                     &commands);
        add_commands(arena, package_json_script(package, name), &commands);
        for (; read < commands.count; read++)
            add_called_scripts(arena, package, commands.items[read], &names);
    }
    return commands;
}

static const struct watcher *watcher_in(const char *command) {
    for (size_t i = 0; i < COUNT_OF(watchers); i++)
        if (node_command_has(command, watchers[i].words))
            return node_command_has(command, watchers[i].unless) ? NULL : &watchers[i];
    return NULL;
}

struct node_ending node_ending_of(struct arena *arena, const struct package_json *package,
                                  const char *script) {
    const char *text = package_json_script(package, script);
    struct texts commands = node_commands_of(arena, package, script), own = {0};
    struct node_ending ending = {.is_possible = text};
    add_commands(arena, text, &own);
    for (size_t i = 0; i < commands.count && ending.is_possible; i++) {
        const struct watcher *watcher = watcher_in(commands.items[i]);
        /* The script may pass the option on to one that it calls. */
        if (!watcher || (watcher->option && node_command_has(text, watcher->option)))
            continue;
        /* An option that is given to a script goes to its last command. */
        if (watcher->option && own.count && text_is(commands.items[i], own.items[own.count - 1])) {
            ending.option = watcher->option;
            ending.heeds_ci = watcher->heeds_ci;
        } else if (watcher->heeds_ci) {
            ending.needs_ci = true;
        } else {
            ending.is_possible = false;
        }
    }
    return ending;
}
