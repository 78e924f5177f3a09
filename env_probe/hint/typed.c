#include "env_probe/hint/typed.h"

#include <string.h>

#include "env_probe/detect/python/python.h"
#include "env_probe/read/path.h"

enum { MAX_COMMANDS = 100 };

static const char wrappers[] =
    "command env exec nice nohup npx setsid stdbuf sudo time timeout xargs";
static const char runners[] = "conda hatch pdm pipenv pixi poetry uv"; /* As in `uv run`. */
static const char shells[] = "sh bash dash zsh ksh";

/* The wrappers' options whose value is the next word, and may look like a program's name. */
static const struct {
    const char *wrapper, *options;
} valued[] = {
    {"conda", "-n -p --name --prefix"},
    {"env", "-u --unset"},
    {"npx", "-p --package"},
    {"sudo", "-g -u"},
    {"time", "-f -o"},
    {"timeout", "-s --signal"},
    {"uv", "-p --extra --group --python --with"},
    {"xargs", "-I -a -d"},
};

struct listing {
    struct arena *arena;
    struct typed *first, **end;
    size_t count;
    bool is_inner; /* In the script of `sh -c`. */
};

static bool is_wrappers_own(const struct shell_word *word) {
    return word->text[0] == '-' || text_is_digit(word->text[0]) || word->traits & SHELL_ASSIGNS ||
           text_is(word->text, "{}");
}

static bool takes_value(const char *wrapper, const struct shell_word *option) {
    for (size_t i = 0; i < COUNT_OF(valued); i++)
        if (text_among(wrapper, valued[i].wrapper))
            return option->next && text_among(option->text, valued[i].options);
    return false;
}

static void skip_wrappers(struct typed *typed) {
    while (typed->words && typed->words->next) {
        const char *name = path_base(typed->words->text);
        const struct shell_word *word = typed->words->next;
        if (text_among(name, runners) && text_is(word->text, "run"))
            word = word->next;
        else if (!text_among(name, wrappers) || text_among(word->text, "-v -V"))
            return;
        while (word && is_wrappers_own(word))
            word = takes_value(name, word) ? word->next->next : word->next;
        if (!word)
            return;
        typed->has_time_limit |= text_is(name, "timeout");
        typed->has_input |= text_is(name, "xargs");
        typed->wrapper = name;
        typed->words = word;
    }
}

static void add_list(struct listing *listing, const struct shell_command *first,
                     struct typed *around);

/* NOLINTBEGIN(misc-no-recursion): the parser bounds the depth. */
static void add_inner_script(struct listing *listing, struct typed *shell) {
    const struct shell_word *option = typed_argument(shell, "-c -ec -lc");
    const char *script = option ? shell_literal(option->next) : NULL;
    if (!script || listing->is_inner || !text_among(shell->name, shells))
        return;
    listing->is_inner = true;
    struct typed around = *shell;
    add_list(listing, shell_parse(listing->arena, span_of(script), SHELL_MAX_DEPTH / 2).first,
             &around);
    listing->is_inner = false;
}

static void add_command(struct listing *listing, struct typed *typed) {
    const struct shell_command *command = typed->command;
    for (const struct shell_redirect *each = command->redirects; each; each = each->next) {
        typed->has_input |= each->descriptor == 0;
        typed->has_output |= each->descriptor == 1;
    }
    for (const struct shell_body *body = command->substitutions; body; body = body->next) {
        struct typed around = *typed;
        around.has_output = true;
        add_list(listing, body->first, &around);
    }
    struct typed *added = command->kind == SHELL_SIMPLE || command->kind == SHELL_FOR
                              ? arena_allocate(listing->arena, sizeof *added)
                              : NULL;
    if (added) {
        *added = *typed;
        added->words = command->words;
        if (command->kind == SHELL_SIMPLE)
            skip_wrappers(added);
        added->name =
            added->words && command->kind == SHELL_SIMPLE ? path_base(added->words->text) : "";
        *listing->end = added;
        listing->end = &added->next;
        listing->count++;
        if (text_among(added->name, "cd pushd popd"))
            typed->moved_by = added;
        add_inner_script(listing, added);
    }
    for (const struct shell_body *body = command->bodies; body; body = body->next)
        add_list(listing, body->first, typed);
}

/* The command that ends the `a && b | c` that this one is part of. */
static const struct shell_command *last_of_job(const struct shell_command *command) {
    while (command->next && command->link != SHELL_THEN && command->link != SHELL_BACKGROUND)
        command = command->next;
    return command;
}

static void add_list(struct listing *listing, const struct shell_command *first,
                     struct typed *around) {
    bool is_piped = false;
    for (const struct shell_command *command = first; command && listing->count < MAX_COMMANDS;
         command = command->next) {
        const struct shell_command *last = last_of_job(command);
        struct typed typed = {
            .command = command,
            .moved_by = around->moved_by,
            .has_time_limit = around->has_time_limit,
            .has_input = around->has_input || is_piped,
            .has_output = around->has_output || command->link == SHELL_PIPE,
            .job = last->link == SHELL_BACKGROUND ? last : around->job,
        };
        add_command(listing, &typed);
        if (command->kind != SHELL_SUBSHELL && !typed.job)
            around->moved_by = typed.moved_by;
        is_piped = command->link == SHELL_PIPE;
    }
}
/* NOLINTEND(misc-no-recursion) */

const struct typed *typed_commands(struct arena *arena, struct span line) {
    struct listing listing = {.arena = arena};
    listing.end = &listing.first;
    struct shell_script script = shell_parse(arena, line, 0);
    if (script.status == SHELL_NOT_FOLLOWED)
        script = shell_split(arena, line);
    add_list(&listing, script.first, &(struct typed){0});
    return listing.first;
}

const struct typed *typed_find(const struct typed *commands, const char *names) {
    while (commands && !(*commands->name && text_among(commands->name, names)))
        commands = commands->next;
    return commands;
}

static const struct shell_word *arguments_of(const struct typed *command) {
    return command->words ? command->words->next : NULL;
}

const struct shell_word *typed_argument(const struct typed *command, const char *words) {
    const struct shell_word *word = arguments_of(command);
    while (word && !(*word->text && text_among(word->text, words)))
        word = word->next;
    return word;
}

bool typed_has_letter(const struct typed *command, const char *letters) {
    for (const struct shell_word *word = arguments_of(command); word; word = word->next)
        if (word->text[0] == '-' && word->text[1] != '-' && strpbrk(word->text, letters))
            return true;
    return false;
}

const char *typed_verb(const struct typed *command) {
    for (const struct shell_word *word = arguments_of(command); word; word = word->next) {
        if (word->text[0] != '-')
            return word->text;
        if (word->next && text_is(command->name, "git") && text_among(word->text, "-c -C"))
            word = word->next;
    }
    return "";
}

const char *typed_script(const struct typed *command) {
    bool interprets = text_among(command->name, shells) || python_is_name(span_of(command->name)) ||
                      text_among(command->name, ". source node ruby perl");
    if (!interprets)
        return *command->name && strchr(command->words->text, '/') ? command->words->text : NULL;
    const struct shell_word *word = arguments_of(command);
    for (; word && word->text[0] == '-'; word = word->next)
        if (text_among(word->text, "- -m -p") || span_ends(span_of(word->text), "c") ||
            (text_is(word->text, "-e") && !text_among(command->name, shells)))
            return NULL;
    return shell_literal(word);
}
