/* Words that bash leaves alone, and that zsh reads in a way of its own. */
#include "env_probe/check/rules/syntax.h"

#include <string.h>

#include "env_probe/check/rules/arguments.h"

/* test_check_syntax.py runs every row on the real shell. */
/* clang-format off */
enum {
    EQUALS, NO_MATCH, STATUS, ELEMENT_ZERO, NO_SPLITTING, MODIFIER,
};
static const struct syntax_row zsh_rows[] = {
    [EQUALS] = {IN_ZSH, FAILS_WHEN_RUN, "==", "takes a word that starts with = for a program's name",
        "quote it; in [ ], use ="},
    [NO_MATCH] = {IN_ZSH, FAILS_WHEN_RUN, "* ? [ ]", "stops at a glob that matches no file",
        "quote the word, or use find"},
    [STATUS] = {IN_ZSH, FAILS_WHEN_RUN, "status=", "keeps status read-only", "use another name"},
    [ELEMENT_ZERO] = {IN_ZSH, FAILS_SILENTLY, "${a[0]}", "counts elements from 1", "use ${a[1]}"},
    [NO_SPLITTING] = {IN_ZSH, FAILS_SILENTLY, "$words", "does not split a variable at its spaces",
        NULL},
    [MODIFIER] = {IN_ZSH, FAILS_SILENTLY, "$name:x", "reads a letter after $name: as a modifier", NULL},
};
/* clang-format on */

static const char *in_quotes(const struct step *step, const struct shell_word *word) {
    bool is_plain = !(word->traits & ~(unsigned)(SHELL_GLOB | SHELL_ASSIGNS));
    return is_plain ? shell_word(step->probe, word->text) : NULL;
}

static void judge_glob(const struct step *step, const struct argument *argument) {
    const struct shell_word *word = argument->word;
    /* Parentheses may hold a qualifier such as (N), which allows no match. */
    if (step->guarded || strchr(word->text, '('))
        return;
    enum glob_result result = match_glob(step, word);
    if (result == GLOB_UNKNOWN)
        step_forbid_rewrite(step);
    if (result != GLOB_MATCHES_NOTHING)
        return;
    bool is_no_file = argument->is_pattern || word->text[0] == '-' || strstr(word->text, "://") ||
                      !strpbrk(word->text, "*?");
    report_syntax(step, &zsh_rows[NO_MATCH],
                  &(struct edit){word->source, is_no_file ? in_quotes(step, word) : NULL});
}

/* Reports a row whose fix is to write ${name}, with a flag before the name, for $name. */
static void report_variable(const struct step *step, struct syntax_row row, struct span name,
                            const char *flag) {
    struct arena *arena = &step->probe->arena;
    const char *braced = arena_format(arena, "${%s%.*s}", flag, (int)name.length, name.start);
    row.fix = arena_format(arena, "use %.60s", braced);
    report_syntax(step, &row, &(struct edit){{name.start - 1, name.length + 1}, braced});
}

static void judge_splitting(const struct step *step, const struct shell_word *word) {
    struct span name = span_from(word->source, 1);
    const char *value = word->source.start[0] == '$' ? step_value_of(step, name) : NULL;
    if (value && span_find(span_trim(span_of(value)), " "))
        report_variable(step, zsh_rows[NO_SPLITTING], name, "=");
}

/* $file:t is meant as a modifier. In $image:latest the letter starts a word, so it is not. */
static void judge_modifier(const struct step *step, struct span name) {
    const char *after = name.start + name.length;
    struct span command = step->command->source;
    uintptr_t offset = (uintptr_t)after - (uintptr_t)command.start;
    if (offset < command.length && command.length - offset >= 3 && name.start[-1] == '$' &&
        after[0] == ':' && after[1] && strchr("aAcehlPqQrstu", after[1]) &&
        text_is_letter(after[2]))
        report_variable(step, zsh_rows[MODIFIER], name, "");
}

void judge_zsh_words(const struct step *step) {
    const struct shell_command *command = step->command;
    const char *name = command->words ? command->words->text : NULL;
    for (const struct shell_word *word = command->assignments; word; word = word->next)
        if (span_starts(word->source, "status="))
            report_syntax(step, &zsh_rows[STATUS], NULL);
    for (const struct shell_mark *mark = command->marks; mark; mark = mark->next)
        if (mark->construct == SHELL_SUBSCRIPT && span_find(mark->source, "[0]}") &&
            !span_find(mark->source, "BASH") && !span_find(mark->source, "PIPESTATUS") &&
            !step_may_have_set(step, "-A")) /* As in `typeset -A`, whose keys are any text. */
            report_syntax(step, &zsh_rows[ELEMENT_ZERO], NULL);
        else if (mark->construct == SHELL_VARIABLE)
            judge_modifier(step, mark->source);
    if ((command->kind != SHELL_SIMPLE && command->kind != SHELL_FOR) || text_is(name, "noglob"))
        return;
    bool declares = text_among(name, "export local declare typeset readonly");
    for (struct argument argument = {0}; next_argument(command, &argument);) {
        const struct shell_word *word = argument.word;
        bool is_operator = span_is(word->source, "==") && text_among(name, "[ test");
        if (span_starts(word->source, "=="))
            report_syntax(step, &zsh_rows[EQUALS],
                          &(struct edit){word->source, is_operator ? "=" : in_quotes(step, word)});
        else if (word->traits & SHELL_GLOB && !declares)
            judge_glob(step, &argument);
        else if (command->kind == SHELL_FOR || word == command->words)
            judge_splitting(step, word);
    }
}
