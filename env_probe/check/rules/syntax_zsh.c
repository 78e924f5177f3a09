/* Words that bash leaves alone, and that zsh reads in a way of its own. */
#include "env_probe/check/rules/syntax.h"

#include <string.h>

/* test_check_syntax.py runs every row on the real shell. */
/* clang-format off */
static const struct lack
    equals = {IN_ZSH, FAILS_WHEN_RUN, "==", "takes a word that starts with = for a program's name",
        "quote it; in [ ], use ="},
    no_match = {IN_ZSH, FAILS_WHEN_RUN, "* ? [ ]", "stops at a glob that matches no file",
        "quote the word, or use find"},
    status = {IN_ZSH, FAILS_WHEN_RUN, "status=", "keeps status read-only", "use another name"},
    path = {IN_ZSH, FAILS_WHEN_RUN, "for path", "ties path to PATH, so programs are no longer found",
        "use another name"},
    element_zero = {IN_ZSH, FAILS_SILENTLY, "${a[0]}", "counts elements from 1", "use ${a[1]}"},
    no_splitting = {IN_ZSH, FAILS_SILENTLY, "$words", "does not split a variable at its spaces",
        "use ${=words}, or an array"};
/* clang-format on */

static const char *in_quotes(const struct step *step, const struct shell_word *word) {
    bool is_plain = !(word->traits & ~(unsigned)(SHELL_GLOB | SHELL_ASSIGNS));
    return is_plain ? arena_format(&step->probe->arena, "'%s'", word->text) : NULL;
}

static void judge_glob(const struct step *step, const struct argument *argument) {
    const struct shell_word *word = argument->word;
    /* Parentheses may hold a qualifier such as (N), which allows no match. */
    if (step->guarded || step->check->time != CHECK_BEFORE_RUN || strchr(word->text, '(') ||
        match_glob(step, word) != GLOB_MATCHES_NOTHING)
        return;
    bool is_no_file = argument->is_pattern || word->text[0] == '-' || strstr(word->text, "://") ||
                      !strpbrk(word->text, "*?");
    report_lack(step, &no_match,
                &(struct edit){word->source, is_no_file ? in_quotes(step, word) : NULL});
}

/* Whether the word is an unquoted $name, which the line sets just once, to plain words. */
static bool holds_several_words(const struct step *step, const struct shell_word *word) {
    struct span name = span_from(word->source, 1);
    if (word->source.start[0] != '$' || !span_is_word(name, "_") || !step_may_look(step))
        return false;
    const char *assignment =
        arena_format(&step->probe->arena, "%.*s=", (int)name.length, name.start);
    struct span line = step->check->line;
    const char *at = *assignment ? span_find(line, assignment) : NULL;
    if (!at || at > word->source.start || (at > line.start && !strchr(" ;\n", at[-1])))
        return false;
    struct span rest = span_from(line, (size_t)(at - line.start) + name.length + 1), value;
    if (span_find(rest, assignment) || !(span_starts(rest, "'") || span_starts(rest, "\"")))
        return false;
    char quote = rest.start[0];
    rest = span_from(rest, 1);
    return span_next(&rest, quote, &value) && span_is_word(value, " ._-/") &&
           span_find(span_trim(value), " ");
}

static bool starts_program(const struct step *step, const struct shell_command *command) {
    const char *name =
        command && command->kind == SHELL_SIMPLE ? shell_literal(command->words) : NULL;
    return name && !known_shell_has_builtin(step->shell, name) && !step->check->function_count &&
           !strchr(name, '/') && !span_find(step->command->source, "bin");
}

void judge_zsh_words(const struct step *step) {
    const struct shell_command *command = step->command;
    const char *name = command->words ? command->words->text : NULL;
    for (const struct shell_word *word = command->assignments; word; word = word->next)
        if (span_starts(word->source, "status="))
            report_lack(step, &status, NULL);
    for (const struct shell_mark *mark = command->marks; mark; mark = mark->next)
        if (mark->construct == SHELL_SUBSCRIPT && span_find(mark->source, "[0]}") &&
            !span_find(mark->source, "BASH") && !span_find(mark->source, "PIPESTATUS") &&
            step_may_look(step) && !span_find(step->check->line, " -A"))
            report_lack(step, &element_zero, NULL);
    if (command->kind == SHELL_FOR && text_among(name, "path") &&
        starts_program(step, command->bodies->first))
        report_lack(step, &path, NULL);
    if ((command->kind != SHELL_SIMPLE && command->kind != SHELL_FOR) || text_among(name, "noglob"))
        return;
    bool declares = text_among(name, "export local declare typeset readonly");
    for (struct argument argument = {0}; next_argument(command, &argument);) {
        const struct shell_word *word = argument.word;
        bool is_operator = span_is(word->source, "==") && text_among(name, "[ test");
        if (span_starts(word->source, "=="))
            report_lack(step, &equals,
                        &(struct edit){word->source, is_operator ? "=" : in_quotes(step, word)});
        else if (word->traits & SHELL_GLOB && !declares)
            judge_glob(step, &argument);
        else if ((command->kind == SHELL_FOR || word == command->words) &&
                 holds_several_words(step, word))
            report_lack(step, &no_splitting, NULL);
    }
}
