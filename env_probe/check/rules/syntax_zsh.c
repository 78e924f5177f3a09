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
    [EQUALS] = {IN_ZSH, FAILS_WHEN_RUN, "==", "takes a word that starts with = for a program's name", NULL},
    [NO_MATCH] = {IN_ZSH, FAILS_WHEN_RUN, "* ? [ ]", "stops at a glob that matches no file",
        "quote the word, or use find"},
    [STATUS] = {IN_ZSH, FAILS_WHEN_RUN, "status=", "keeps status read-only", "use another name, such as my_status"},
    [ELEMENT_ZERO] = {IN_ZSH, FAILS_SILENTLY, "${a[0]}", "counts elements from 1", "use ${a[1]}"},
    [NO_SPLITTING] = {IN_ZSH, FAILS_SILENTLY, "$words", "does not split a variable at its spaces",
        NULL},
    [MODIFIER] = {IN_ZSH, FAILS_SILENTLY, "$name:x", "reads a letter after $name: as a modifier", NULL},
};
/* clang-format on */

/* Only the output shows whether this one did harm, so `check` never reports it. */
static const struct syntax_row tied_path = {
    IN_ZSH, FAILS_WHEN_RUN, "path", "ties this variable to PATH, so programs are no longer found",
    "use another name, such as my_path"};

static const char *in_quotes(const struct step *step, const struct shell_word *word) {
    bool is_plain = !(word->traits & (SHELL_EXPANDS | SHELL_BRACES | SHELL_TILDE));
    return is_plain ? shell_word(step->probe, word->text) : NULL;
}

static const char *fix_by_quotes(const struct step *step, const struct shell_word *word) {
    const char *quoted = in_quotes(step, word);
    return quoted ? arena_format(&step->probe->arena, "quote it: %s", quoted)
                  : "put it in double quotes";
}

/* Whether the word is no file's name, or one whose brackets are its own, as in app/[id]. */
static bool is_no_glob(const struct argument *argument) {
    const char *text = argument->word->text;
    return argument->is_pattern || *text == '-' || strstr(text, "://") || !strpbrk(text, "*?");
}

static bool other_glob_matches(const struct step *step, const struct shell_word *word) {
    for (const struct shell_word *other = step->words; other; other = other->next)
        if (other != word && other->traits & SHELL_GLOB && match_glob(step, other) == GLOB_MATCHES)
            return true;
    return false;
}

/* NULL where zsh's message says it all, as after a lone `ls *.bak`, or where the line asked. */
static const char *fix_for_glob(const struct step *step, const struct argument *argument) {
    const struct shell_word *word = argument->word;
    if (is_no_glob(argument))
        return fix_by_quotes(step, word);
    if (step->guarded && step->discards_errors)
        return NULL;
    /* Once it is quoted, git would match it in every folder. Without it, mv has another target. */
    bool is_harmless = step_is(step, ONLY_READS) || text_is(step->name, "rm");
    if (step->command->kind == SHELL_FOR || (is_harmless && other_glob_matches(step, word)))
        return arena_format(&step->probe->arena, "let it match none: %s(N)",
                            span_copy(&step->probe->arena, word->source));
    const struct step *first = step->line->programs;
    bool is_alone = first && !first->next_program;
    return is_harmless && !(is_alone && step_is(step, TAKES_FILES)) ? fix_by_quotes(step, word)
                                                                    : NULL;
}

/* A URL, a query, mysql's -pPASSWORD, or a value that is no pattern for files, as x=*.md is. */
static bool may_hold_secret(const char *word) {
    const char *value = strpbrk(word, "=:");
    return span_starts(span_of(word), "-p") || strstr(word, "://") ||
           (value && (strchr(word, '?') || !(strstr(value, "*.") || strstr(word, "clude"))));
}

static void judge_glob(const struct step *step, const struct argument *argument) {
    const struct shell_word *word = argument->word;
    /* Parentheses may hold a qualifier such as (N), which allows no match. */
    if (strchr(word->text, '('))
        return;
    if (step->line->has_run) {
        /* zsh names the word, in which a variable may stand for any text. */
        const char *unknown = strrchr(word->text, *SHELL_UNKNOWN_PART);
        struct syntax_row row = zsh_rows[NO_MATCH];
        bool is_secret = may_hold_secret(word->text);
        row.word = is_secret ? arena_format(&step->probe->arena, "%.1s",
                                            word->text + strcspn(word->text, "?*["))
                             : span_copy(&step->probe->arena, word->source);
        row.fix =
            is_secret ? "put the word that has it in double quotes" : fix_for_glob(step, argument);
        report_if_shown(step, &row,
                        unknown ? unknown + 1
                                : arena_format(&step->probe->arena, "found: %s", word->text));
        return;
    }
    enum glob_result result = step->guarded ? GLOB_MATCHES : match_glob(step, word);
    if (result == GLOB_UNKNOWN)
        step_forbid_rewrite(step);
    if (result == GLOB_MATCHES_NOTHING)
        report_syntax(
            step, &zsh_rows[NO_MATCH],
            &(struct edit){word->source, is_no_glob(argument) ? in_quotes(step, word) : NULL});
}

static void judge_equals(const struct step *step, const struct shell_word *word) {
    struct syntax_row row = zsh_rows[EQUALS];
    bool is_operator = span_is(word->source, "==") && text_among(step->typed, "[ test");
    row.word = step->line->has_run ? word->text : row.word;
    row.fix = is_operator ? "use =" : fix_by_quotes(step, word);
    report_syntax(step, &row,
                  &(struct edit){word->source, is_operator ? "=" : in_quotes(step, word)});
}

/* Reports a row whose fix is to write ${name}, with a flag before the name, for $name. */
static void report_variable(const struct step *step, struct syntax_row row, struct span name,
                            const char *flag) {
    struct arena *arena = &step->probe->arena;
    const char *braced = arena_format(arena, "${%s%.*s}", flag, (int)name.length, name.start);
    row.fix = arena_format(arena, "use %.60s", braced);
    report_syntax(step, &row, &(struct edit){{name.start - 1, name.length + 1}, braced});
}

/* As an argument, the one word may be meant. The program's complaint then shows that it was not. */
static void judge_splitting(const struct step *step, const struct shell_word *word) {
    struct span name = span_from(word->source, 1);
    const char *value = word->source.start[0] == '$' ? step_value_of(step, name) : NULL;
    if (!value || !span_find(span_trim(span_of(value)), " "))
        return;
    struct syntax_row row = zsh_rows[NO_SPLITTING];
    row.fix = arena_format(&step->probe->arena, "use ${=%.*s}", (int)name.length, name.start);
    if (step->command->kind == SHELL_FOR || word == step->words)
        report_variable(step, row, name, "=");
    else
        report_if_shown(step, &row, *value == '-' ? "' '" : value);
}

static void judge_special_names(const struct step *step) {
    for (const struct shell_word *word = step->command->assignments; word; word = word->next)
        if (span_starts(word->source, "status="))
            report_syntax(step, &zsh_rows[STATUS], NULL);
    for (const struct shell_word *word = step->words; word; word = word->next)
        if (text_is(word->text, "status") || span_starts(word->source, "status="))
            report_if_shown(step, &zsh_rows[STATUS], "read-only variable: status");
    if (step->line->has_run && step->typed && !step->is_builtin && step_has_set(step, "path") &&
        step_spend_lookup(step) && program_find(step->probe, step->name).state == PROGRAM_FOUND)
        report_if_shown(step, &tied_path,
                        arena_format(&step->probe->arena, "not found: %s", step->name));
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
    judge_special_names(step);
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
        if (span_starts(word->source, "=="))
            judge_equals(step, word);
        else if (word->traits & SHELL_GLOB && !declares)
            judge_glob(step, &argument);
        else
            judge_splitting(step, word);
    }
}
