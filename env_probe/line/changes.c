/*
 * Keeps track of what the commands so far may have changed. A command may have changed any file and
 * installed anything, unless its row in programs.c says that it cannot.
 */
#include "env_probe/line/walker.h"

#include <string.h>

enum { MAX_VARIABLES = 128 };

static const char directory_commands[] = "cd chdir popd pushd";
/* These change what a name runs, in ways that we do not follow. */
static const char naming_commands[] = "alias autoload deactivate enable hash module nvm zmodload";
static const char option_commands[] = "emulate set setopt shopt unsetopt";
static const char variable_commands[] =
    "declare export let local mapfile read readarray readonly typeset unset";

static const struct variable *find_variable(const struct variable *each, struct span name) {
    while (each && (each->name.length != name.length ||
                    memcmp(each->name.start, name.start, name.length) != 0))
        each = each->earlier;
    return each;
}

bool step_has_set(const struct step *step, const char *names) {
    for (const struct variable *each = step->variables; each; each = each->earlier) {
        struct span name = each->name;
        const char *underscore = span_find(name, "_");
        if (span_among(name, names) ||
            (underscore &&
             span_among((struct span){name.start, (size_t)(underscore - name.start) + 1}, names)))
            return true;
    }
    return false;
}

bool step_may_have_set(const struct step *step, const char *names) {
    return step->changed & CHANGED_VARIABLES || step_has_set(step, names);
}

const char *step_value_of(const struct step *step, struct span name) {
    const struct variable *variable = find_variable(step->variables, name);
    return variable && !(step->changed & CHANGED_VARIABLES) ? variable->value : NULL;
}

bool step_files_may_differ(const struct step *step) {
    return !step->line->has_run && step->changed & CHANGED_FILES;
}

static void note_unseen_script(struct walker *walker) {
    walker->changed |=
        CHANGED_PATH | CHANGED_INSTALLED | CHANGED_VARIABLES | CHANGED_FILES | CHANGED_OPTIONS;
    walker->state.activation = NULL;
}

void note_anything_changed(struct walker *walker) {
    note_unseen_script(walker);
    walker->line->is_complete = false;
}

static void note_variable(struct walker *walker, struct span name, const char *value) {
    const struct variable *old = find_variable(walker->variables, name);
    bool is_computed = span_find(name, SHELL_UNKNOWN_PART);
    if (is_computed || span_is_any_case(name, "PATH")) {
        walker->changed |= CHANGED_PATH;
        walker->state.activation = NULL;
    }
    if (old && !old->value)
        return;
    struct variable *variable = is_computed || walker->variable_count == MAX_VARIABLES
                                    ? NULL
                                    : arena_allocate(&walker->line->probe->arena, sizeof *variable);
    if (!variable) {
        walker->changed |= CHANGED_VARIABLES;
        return;
    }
    *variable = (struct variable){name, old ? NULL : value, walker->variables};
    walker->variables = variable;
    walker->variable_count++;
}

void note_assignment(struct walker *walker, const struct shell_word *word) {
    struct span name = {word->text, strcspn(word->text, "[+=")};
    bool is_known = word->text[name.length] == '=' && shell_literal(word);
    note_variable(walker, name, is_known ? word->text + name.length + 1 : NULL);
}

void note_side_effects(struct walker *walker, const struct shell_command *command) {
    for (const struct shell_redirect *each = command->redirects; each; each = each->next)
        if (strchr(each->symbol, '>') && !span_starts(span_of(each->target->text), "/dev/") &&
            !(text_is(each->symbol, ">&") && text_among(each->target->text, "1 2 -")))
            walker->changed |= CHANGED_FILES;
    for (const struct shell_mark *mark = command->marks; mark; mark = mark->next) {
        const char *end = mark->source.start + mark->source.length;
        if (mark->construct == SHELL_VARIABLE && mark->source.start[-1] == '{' &&
            strchr(":=", *end)) /* ${x:=1} */
            note_variable(walker, mark->source, NULL);
    }
}

/* `set -eu` and `set -o pipefail` do not change how a word is read. */
static bool is_plain_option(const struct step *step, const char *option) {
    return text_is(step->typed, "set") && (text_among(option, "errexit nounset pipefail xtrace") ||
                                           !option[strspn(option, "-+euxvo")]);
}

/* Returns false if the step is not about the shell's own state. */
static bool note_shell_state(struct walker *walker, const struct step *step) {
    const struct shell_word *word = step->words->next;
    if (text_among(step->typed, ". source")) {
        note_unseen_script(walker);
        note_sourced_script(walker, step);
    } else if (text_among(step->typed, "builtin eval")) {
        note_anything_changed(walker);
        walker->state.directory = NULL;
    } else if (text_among(step->typed, directory_commands)) {
        note_cd(walker, step);
    } else if (text_among(step->typed, naming_commands) ||
               (word && text_is(word->text, "activate"))) {
        note_unseen_script(walker);
    } else if (text_among(step->typed, option_commands)) {
        for (; word; word = word->next)
            walker->changed |= is_plain_option(step, word->text) ? 0 : CHANGED_OPTIONS;
    } else if (text_among(step->typed, variable_commands)) {
        for (; word; word = word->next)
            note_assignment(walker, word);
    } else {
        return false;
    }
    return true;
}

/* Once the line has run, the output tells more than this search of PATH would. */
static bool will_not_start(const struct step *step) {
    return !step->line->has_run && !step->runner && !(step->changed & CHANGED_INSTALLED) &&
           step_program(step).state == PROGRAM_MISSING;
}

void note_changes(struct walker *walker, const struct step *step) {
    if (!note_shell_state(walker, step) && !step_is(step, ONLY_READS) && !will_not_start(step))
        walker->changed |=
            CHANGED_FILES | (step_is(step, INSTALLS_NOTHING) ? 0 : CHANGED_INSTALLED);
}
