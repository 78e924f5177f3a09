/* Constructs of bash that another shell lacks, or reads in another way. */
#include "env_probe/check/rules/syntax.h"

#include <string.h>

#include "env_probe/check/rules/arguments.h"
#include "env_probe/read/files.h"
#include "env_probe/read/variables.h"

enum { MAX_SOURCED_BYTES = 16 * 1024 };

/*
 * test_check_syntax.py runs every row on the real shells. Those for bash 3.2 are from the NEWS
 * file of bash, which lists them as new in 4.0, 4.1 or 4.4.
 */
/* clang-format off */
static const struct construct {
    enum shell_construct construct;
    struct syntax_row syntax;
    rewriter *rewrite;
} constructs[] = {
    {SHELL_DOUBLE_BRACKETS, {IN_DASH, FAILS_WHEN_RUN, "[[ ]]", NULL,
        "use [ ] with = and quoted variables, or case for a pattern"}, rewrite_double_brackets},
    {SHELL_ARITHMETIC_COMMAND, {IN_PLAIN, FAILS_WHEN_RUN, "(( ))", NULL,
        "use i=$((i + 1)), or [ \"$i\" -lt 3 ]"}, NULL},
    {SHELL_ARITHMETIC_FOR, {IN_PLAIN | IN_MKSH, FAILS_WHEN_READ, "for (( ))", NULL,
        "use for with $(seq FIRST LAST), or while [ ]"}, NULL},
    {SHELL_FUNCTION_KEYWORD, {IN_DASH, FAILS_WHEN_READ, "function", "has no keyword function",
        "use name() { ...; }"}, NULL},
    {SHELL_FUNCTION_NAME, {IN_DASH | IN_KSH, FAILS_WHEN_READ, "a-b()", "refuses this function name",
        "use only letters, digits and _"}, NULL},
    {SHELL_SELECT, {IN_PLAIN, FAILS_WHEN_READ, "select", NULL, "use read and case"}, NULL},
    {SHELL_TIMED_COMPOUND, {IN_PLAIN, FAILS_WHEN_READ, "time ( )", "has no keyword time",
        "compare date +%s before and after"}, NULL},
    {SHELL_CASE_FALL_THROUGH, {IN_PLAIN | IN_OLD_BASH, FAILS_WHEN_READ, ";&", NULL,
        "end the branch with ;; and repeat the commands"}, NULL},
    {SHELL_CASE_CONTINUE, {IN_PLAIN | IN_OLD_BASH | IN_ZSH | IN_KSH, FAILS_WHEN_READ, ";;&", NULL,
        "use a second case"}, NULL},
    {SHELL_ARRAY, {IN_PLAIN, FAILS_WHEN_READ, "arrays", NULL,
        "use set -- a b and \"$@\", or for x in a b"}, NULL},
    {SHELL_ELEMENT_ASSIGNMENT, {IN_PLAIN, FAILS_WHEN_RUN, "arrays", NULL,
        "use set -- a b and \"$@\", or for x in a b"}, NULL},
    {SHELL_SUBSCRIPT, {IN_PLAIN, FAILS_WHEN_RUN, "arrays", NULL,
        "use set -- a b and \"$@\", or for x in a b"}, NULL},
    {SHELL_APPEND, {IN_PLAIN, FAILS_WHEN_RUN, "+=", NULL, "use x=\"$x more\""}, NULL},
    {SHELL_PROCESS_SUBSTITUTION, {IN_DASH | IN_MKSH | IF_UNSUPPORTED, FAILS_WHEN_READ, "<()", NULL,
        "use a pipe or a temporary file"}, NULL},
    {SHELL_HERE_STRING, {IN_DASH | IF_UNSUPPORTED, FAILS_WHEN_READ, "<<<", NULL,
        "use printf '%s\\n' \"$x\" | command, or a heredoc"}, NULL},
    {SHELL_BOTH_OUTPUTS, {IN_DASH, FAILS_SILENTLY, "&>",
        "runs the command in the background, and redirects nothing",
        "use >file 2>&1"}, rewrite_both_outputs},
    {SHELL_APPEND_BOTH, {IN_DASH, FAILS_SILENTLY, "&>>",
        "runs the command in the background, and redirects nothing",
        "use >>file 2>&1"}, rewrite_both_outputs},
    {SHELL_APPEND_BOTH, {IN_ASH | IN_KSH | IN_OLD_BASH, FAILS_WHEN_READ, "&>>", NULL,
        "use >>file 2>&1"}, rewrite_both_outputs},
    {SHELL_DUPLICATE_TO_FILE, {IN_DASH | IN_KORN, FAILS_WHEN_RUN, ">&file", NULL,
        "use >file 2>&1"}, rewrite_both_outputs},
    {SHELL_PIPE_BOTH, {IN_PLAIN | IN_OLD_BASH, FAILS_WHEN_READ, "|&", NULL,
        "use 2>&1 |"}, NULL},
    {SHELL_NAMED_DESCRIPTOR, {IN_PLAIN | IN_MKSH | IN_OLD_BASH, FAILS_WHEN_RUN, "{name}>", NULL,
        "use a number from 3 to 9"}, NULL},
    {SHELL_HIGH_DESCRIPTOR, {IN_DASH | IN_ZSH | IN_KORN, FAILS_WHEN_RUN, "10>",
        "reads only one digit as a descriptor", "use a number from 3 to 9"}, NULL},
    {SHELL_ANSI_QUOTES, {IF_UNSUPPORTED, FAILS_SILENTLY, "$'...'", "keeps the $ and the backslashes",
        "use \"$(printf '\\t')\"; for a newline, put one between quotes"}, NULL},
    {SHELL_EXTENDED_GLOB, {IN_PLAIN, FAILS_WHEN_READ, "!(pattern)",
        "has no extended globs", "use find, or grep -v"}, NULL},
    {SHELL_EXTENDED_GLOB, {IN_ANY_BASH, FAILS_WHEN_RUN, "!(pattern)",
        "has extended globs turned off", "use find, or grep -v"}, NULL},
    {SHELL_SUBSTRING, {IN_DASH, FAILS_WHEN_RUN, "${x:1:2}", NULL,
        "use printf %s \"$x\" | cut -c, which counts from 1"}, NULL},
    {SHELL_REPLACEMENT, {IN_DASH, FAILS_WHEN_RUN, "${x/a/b}", NULL,
        "use ${x%a}b or ${x#a}, or printf %s \"$x\" | sed s/a/b/"}, NULL},
    {SHELL_CASE_CHANGE, {IN_PLAIN | IN_OLD_BASH | IN_ZSH | IN_KORN, FAILS_WHEN_RUN, "${x^^}",
        "has no ${x^^} or ${x,,}", "use printf %s \"$x\" | tr a-z A-Z"}, NULL},
    {SHELL_INDIRECTION, {IN_PLAIN | IN_ZSH, FAILS_WHEN_RUN, "${!x}", NULL,
        "use eval \"value=\\$$x\""}, NULL},
    {SHELL_TRANSFORMATION, {IN_PLAIN | IN_OLD_BASH | IN_ZSH | IN_KSH, FAILS_WHEN_RUN, "${x@Q}", NULL,
        "use sed or tr"}, NULL},
    {SHELL_FILE_CONTENTS, {IN_PLAIN, FAILS_SILENTLY, "$(<file)", "expands it to nothing",
        "use $(cat file)"}, NULL},
    {SHELL_POWER, {IN_DASH | IN_MKSH, FAILS_WHEN_RUN, "**", "has no ** in arithmetic",
        "use awk 'BEGIN { print 2^10 }'"}, NULL},
    {SHELL_INCREMENT, {IN_DASH, FAILS_WHEN_RUN, "++", "has no ++ or -- in arithmetic",
        "use i=$((i + 1))"}, NULL},
    {SHELL_NUMBER_BASE, {IN_DASH, FAILS_WHEN_RUN, "16#ff", "has no base#number in arithmetic",
        "use 0xff; drop a leading zero with ${x#0}"}, NULL},
};

enum { BRACE_LIST, BRACE_RANGE, UNESCAPED_DOLLAR };
static const struct syntax_row word_rows[] = {
    [BRACE_LIST] = {IN_PLAIN, FAILS_SILENTLY, "{a,b}", "keeps the braces", "write each word out"},
    [BRACE_RANGE] = {IN_PLAIN | IN_MKSH, FAILS_SILENTLY, "{1..3}", "keeps the braces",
        "write each word out, or use seq"},
    [UNESCAPED_DOLLAR] = {IN_PLAIN, FAILS_WHEN_RUN, "${ }", "expands it even between double quotes",
        "put a backslash before the $"},
};

/* Variables that bash sets by itself. */
static const struct syntax_row variables[] = {
    {IN_DASH, FAILS_SILENTLY, "$RANDOM", "leaves it empty", "use od -An -N2 -tu2 /dev/urandom"},
    {IN_PLAIN, FAILS_SILENTLY, "$SECONDS", "leaves it empty", "use date +%s"},
    {IN_PLAIN | IN_KORN, FAILS_SILENTLY, "$UID", "leaves it empty", "use $(id -u)"},
    {IN_PLAIN | IN_KORN, FAILS_SILENTLY, "$EUID", "leaves it empty", "use $(id -u)"},
    {IN_DASH | IN_ZSH | IN_KORN, FAILS_SILENTLY, "$HOSTNAME", "leaves it empty", "use $(uname -n)"},
    {IN_PLAIN | IN_KORN, FAILS_SILENTLY, "$OSTYPE", "leaves it empty", "use $(uname -s)"},
    {IN_PLAIN | IN_ZSH | IN_KSH, FAILS_SILENTLY, "$PIPESTATUS", "leaves it empty",
        "run the command with >file, keep its $?, then read the file"},
    {IN_ASH | IN_ZSH | IN_KORN, FAILS_SILENTLY, "$BASH_REMATCH", "leaves it empty", "use sed or expr"},
};
/* clang-format on */

static struct finding finding_of(const struct step *step, const struct syntax_row *row) {
    const char *why =
        row->why ? arena_format(&step->probe->arena, "%s %s", step->shell->name, row->why)
                 : arena_format(&step->probe->arena, "%s has no %s", step->shell->name, row->word);
    return (struct finding){.kind = FINDING_SYNTAX,
                            .word = row->word,
                            .why = why,
                            .fix = row->fix,
                            .silent = row->failure == FAILS_SILENTLY};
}

void report_syntax(const struct step *step, const struct syntax_row *row, const struct edit *edit) {
    struct step exposed = *step;
    /* `[[ -f a ]] || b` does not expect [[ itself to fail, unless it discards the error too. */
    exposed.guarded &= step->discards_errors && row->failure == FAILS_WHEN_RUN;
    step_report(&exposed, finding_of(step, row), edit);
}

void report_if_shown(const struct step *step, const struct syntax_row *row, const char *sign) {
    struct step exposed = *step;
    struct finding finding = finding_of(step, row);
    exposed.guarded = finding.silent = false;
    finding.unsure = true;
    texts_add(&step->probe->arena, &finding.names, sign);
    if (step->line->has_run)
        step_report(&exposed, finding, NULL);
}

bool is_unsupported(const struct known_shell *shell, const struct syntax_row *row) {
    return row->families & shell->family ||
           (row->families & IF_UNSUPPORTED && texts_has(&shell->unsupported, row->word));
}

/* The cases in which a construct that the shell lacks does no harm, or may not. */
static bool is_excused(const struct step *step, const struct shell_mark *mark) {
    struct span source = mark->source;
    switch (mark->construct) {
    case SHELL_EXTENDED_GLOB:
        return step->shell->family & IN_ANY_BASH &&
               (step->changed & CHANGED_OPTIONS || variable_get(step->probe, "BASHOPTS"));
    case SHELL_ARITHMETIC_COMMAND: /* ((echo a)) is two subshells to a plain shell. */
        return span_is_word((struct span){source.start + 2, source.length - 4},
                            span_find(source, " ") ? " ./-" : "") &&
               text_is_letter(source.start[2]);
    case SHELL_HIGH_DESCRIPTOR: /* In `echo 10>f` the number may be meant as an argument. */
        return mark->command->words && !text_is(mark->command->words->text, "exec");
    case SHELL_DUPLICATE_TO_FILE: /* >&p writes to a co-process. */
        return step->shell->family & IN_KORN && span_ends(source, "&p");
    case SHELL_SUBSCRIPT: /* It has a row of its own, with a better fix. */
        return span_starts(source, "${PIPESTATUS[");
    default:
        return false;
    }
}

/* The variable of an expansion such as ${name:1} or ${#name[@]}; else "". */
static const char *variable_of(struct arena *arena, struct span source) {
    if (!span_starts(source, "${"))
        return "";
    struct span name = {source.start + 2 + strspn(source.start + 2, "#!"), 0};
    while (span_is_word((struct span){name.start + name.length, 1}, "_") && name.length < 40)
        name.length++;
    return span_copy(arena, name);
}

/* A row's fix calls the variable x. This gives it the name that the command uses. */
static const char *with_variable(struct arena *arena, const char *fix, const char *name) {
    const char *named = "";
    for (const char *at = fix; *name && (at = strchr(at, 'x')); at++)
        if (at > fix && strchr("${", at[-1])) {
            named = arena_format(arena, "%s%.*s%s", named, (int)(at - fix), fix, name);
            fix = at + 1;
        }
    return arena_format(arena, "%s%s", named, fix);
}

static void judge_mark(const struct step *step, const struct shell_mark *mark, bool when_read) {
    struct arena *arena = &step->probe->arena;
    for (const struct construct *row = constructs; row < constructs + COUNT_OF(constructs); row++) {
        if (row->construct != mark->construct ||
            (row->syntax.failure == FAILS_WHEN_READ) != when_read ||
            !is_unsupported(step->shell, &row->syntax) || is_excused(step, mark))
            continue;
        const char *name = variable_of(arena, mark->source);
        /* With no such array in the line, the text is meant for another language. */
        bool is_foreign = mark->construct == SHELL_SUBSCRIPT && !step_may_have_set(step, name) &&
                          !span_starts(span_of(name), "BASH");
        struct syntax_row syntax = is_foreign ? word_rows[UNESCAPED_DOLLAR] : row->syntax;
        syntax.fix = with_variable(arena, syntax.fix, name);
        bool may_rewrite = row->rewrite && mark->source.length <= MAX_REWRITE_BYTES;
        report_syntax(step, &syntax,
                      &(struct edit){mark->source, may_rewrite ? row->rewrite(arena, mark) : NULL});
    }
}

bool may_source(const struct step *step, const struct shell_word *file) {
    const char *name = shell_literal(file), *path = NULL;
    enum file_place place = name ? step_find_file(step, name, &path) : FILE_ABSENT;
    struct span text;
    /* A venv's script suits every shell, also if the line has yet to make it. */
    if (place == FILE_UNKNOWN)
        return span_ends(span_of(name), "/bin/activate");
    if (place != FILE_INSIDE ||
        file_start(step->probe->real, path, MAX_SOURCED_BYTES, &text) != 0 ||
        text.length == MAX_SOURCED_BYTES)
        return false;
    struct shell_script script = shell_parse(&step->probe->arena, text, SHELL_MAX_DEPTH / 2);
    /* A script that asks which shell reads it, as a venv's does, keeps to what each one has. */
    bool adapts = span_find(text, "BASH_VERSION") || span_find(text, "${BASH");
    for (const struct shell_mark *mark = script.marks; mark; mark = mark->next_in_script)
        for (const struct construct *row = constructs; row < constructs + COUNT_OF(constructs);
             row++)
            if (row->construct == mark->construct && is_unsupported(step->shell, &row->syntax) &&
                (!adapts || row->syntax.failure == FAILS_WHEN_READ))
                return false;
    return script.status == SHELL_PARSED &&
           (adapts || (!span_find(text, "declare ") && !span_find(text, "echo -e")));
}

static void judge_variable(const struct step *step, const struct shell_mark *mark) {
    for (const struct syntax_row *row = variables; row < variables + COUNT_OF(variables); row++) {
        const char *name = row->word + 1;
        if (!(row->families & step->shell->family) || !span_is(mark->source, name) ||
            step_may_have_set(step, name) || variable_get(step->probe, name))
            continue;
        const struct shell_word *first = mark->command->words;
        bool asks_if_set = first && first->next && text_among(first->text, "[ test") &&
                           text_among(first->next->text, "-n -z");
        const char *after =
            mark->source.start[-1] == '{' ? mark->source.start + mark->source.length : "}";
        struct syntax_row syntax = *row;
        if (*after == '[' && step->shell->family & IN_PLAIN)
            syntax = (struct syntax_row){0, FAILS_WHEN_RUN, row->word, NULL, row->fix};
        if (!asks_if_set && !strchr(":=", *after)) /* ${x:=1} sets it. */
            report_syntax(step, &syntax, NULL);
    }
}

static void judge_words(const struct step *step) {
    for (struct argument argument = {0}; next_argument(step->command, &argument);) {
        const struct shell_word *word = argument.word;
        /* Builds of dash differ on whether ^ negates a set. */
        if (word->traits & SHELL_GLOB && strstr(word->text, "[^"))
            step_forbid_rewrite(step);
        struct syntax_row syntax =
            word_rows[span_find(word->source, ",") ? BRACE_LIST : BRACE_RANGE];
        if (!(syntax.families & step->shell->family) || !means_braces(&argument))
            continue;
        const char *words = rewrite_braces(step, word);
        if (words && strlen(words) <= 80 && !strchr(words, '{'))
            syntax.fix = arena_format(&step->probe->arena, "use %s", words);
        report_syntax(step, &syntax, &(struct edit){word->source, words});
    }
}

void judge_script_syntax(const struct step *step, const struct shell_script *script) {
    for (const struct shell_mark *mark = script->marks; mark; mark = mark->next_in_script)
        judge_mark(step, mark, true);
}

void judge_command_syntax(const struct step *step) {
    for (const struct shell_mark *mark = step->command->marks; mark; mark = mark->next)
        if (mark->construct == SHELL_VARIABLE)
            judge_variable(step, mark);
        else
            judge_mark(step, mark, false);
    judge_words(step);
    if (step->shell->family == IN_ZSH) {
        struct step doubted = *step; /* zsh has an option against each of its traps. */
        doubted.unsure |= (step->changed & CHANGED_OPTIONS) != 0;
        judge_zsh_words(&doubted);
    }
}
