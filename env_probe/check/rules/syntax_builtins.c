/* Built-in commands of bash that another shell lacks, or whose options differ there. */
#include "env_probe/check/rules/syntax.h"

#include <string.h>

#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"

/* test_check_syntax.py runs every row on the real shells. For bash 3.2, see bash's NEWS file. */
/* clang-format off */
static const struct {
    const char *names;
    const char *fix;
} absent_builtins[] = {
    {"source", "use . with a path, as in . ./file"},
    {"declare typeset", "use a plain x=value, or export or readonly"},
    {"local", "use typeset"},
    {"let", "use x=$((x + 1))"},
    {"pushd popd", "use (cd dir && command)"},
    {"shopt", "leave it out, and use find for ** and hidden files"},
    {"mapfile readarray", "use while IFS= read -r line"},
    {"disown", "leave it out, and start the job with nohup"},
    {"builtin", "use command"},
    {"compgen", "use ls or command -v"},
    {"time", "compare date +%s before and after"},
};

/* Each `word` is a built-in and one option of it. */
static const struct syntax_row options[] = {
    {IN_PLAIN | IN_ZSH, FAILS_WHEN_RUN, "read -a", NULL, "use read -r first rest"},
    {IN_DASH | IN_ZSH, FAILS_WHEN_RUN, "read -n", NULL, "use head -c"},
    {IN_DASH, FAILS_WHEN_RUN, "read -d", NULL, "use xargs -0, or find -exec"},
    {IN_DASH, FAILS_WHEN_RUN, "read -t", NULL, "use timeout 1 head -n 1"},
    {IN_DASH, FAILS_WHEN_RUN, "read -s", NULL, "leave out the -s"},
    {IN_PLAIN, FAILS_WHEN_RUN, "printf -v", NULL, "use x=$(printf ...)"},
    {IN_PLAIN | IN_ZSH | IN_KORN, FAILS_WHEN_RUN, "export -f", "cannot export a function",
        "put the function in a script"},
    {IN_PLAIN, FAILS_WHEN_RUN, "local -a", NULL, "use set -- a b and \"$@\""},
    {IN_DASH | IN_ZSH | IN_MKSH, FAILS_WHEN_RUN, "type -t", NULL, "use command -v"},
    {IN_DASH | IN_ZSH | IN_MKSH, FAILS_WHEN_RUN, "type -P", NULL, "use command -v"},
    {IN_DASH | IN_ZSH | IN_KORN | IN_OLD_BASH, FAILS_WHEN_RUN, "wait -n", NULL, "use wait $pid"},
    {IN_OLD_BASH, FAILS_WHEN_RUN, "declare -A", NULL, "use case, or awk"},
    {IN_OLD_BASH, FAILS_WHEN_RUN, "declare -n", NULL, "use ${!name}"},
    {IN_OLD_BASH, FAILS_WHEN_RUN, "local -A", NULL, "use case, or awk"},
};

enum {
    ECHO_E, ECHO_N, DOUBLE_EQUALS, TEST_V, PIPEFAIL, GLOBSTAR, TRAP_ERR, SIGNAL_PREFIX,
    PRINTF_Q, PRINTF_HEX, BARE_READ, BARE_DOT,
};
static const struct syntax_row usages[] = {
    [ECHO_E] = {IN_DASH | IN_BASH_3_AS_SH, FAILS_SILENTLY, "echo -e", "prints the -e", "use printf"},
    [ECHO_N] = {IN_BASH_3_AS_SH, FAILS_SILENTLY, "echo -n", "prints the -n", "use printf"},
    [DOUBLE_EQUALS] = {IN_DASH, FAILS_WHEN_RUN, "==", "has no == in [ ]", "use ="},
    [TEST_V] = {IN_PLAIN | IN_OLD_BASH, FAILS_WHEN_RUN, "[ -v ]", NULL, "use [ -n \"${x+set}\" ]"},
    [PIPEFAIL] = {IF_UNSUPPORTED, FAILS_WHEN_RUN, "pipefail", NULL,
        "leave out -o pipefail; to see a failure, write to a file in place of the pipe"},
    [GLOBSTAR] = {IN_OLD_BASH, FAILS_WHEN_RUN, "globstar", NULL, "use find"},
    [TRAP_ERR] = {IN_DASH, FAILS_WHEN_RUN, "trap ERR", NULL, "use set -e, and test $? in an EXIT trap"},
    [SIGNAL_PREFIX] = {IN_DASH, FAILS_WHEN_RUN, "SIGTERM", "knows signals only without SIG",
        "use TERM, INT and so on"},
    [PRINTF_Q] = {IN_PLAIN, FAILS_WHEN_RUN, "printf %q", NULL, "use %s between single quotes"},
    [PRINTF_HEX] = {IN_DASH, FAILS_SILENTLY, "printf \\x", "prints \\x41 as it is",
        "use octal, as in \\101"},
    [BARE_READ] = {IN_DASH, FAILS_WHEN_RUN, "read", "needs a variable to read into", "use read -r line"},
    [BARE_DOT] = {IN_PLAIN | IN_ZSH | IN_KORN, FAILS_WHEN_RUN, ". file", "looks for the file only on PATH",
        "use . ./file"},
};
/* clang-format on */

static void report_if_unsupported(const struct step *step, const struct syntax_row *row,
                                  const struct edit *edit) {
    if (is_unsupported(step->shell, row))
        report_syntax(step, row, edit);
}

static const char *fix_for_absent(const struct step *step) {
    if (step->is_builtin || step->wrapper || step->shell->family == IN_NO_SHELL)
        return NULL;
    for (size_t i = 0; i < COUNT_OF(absent_builtins); i++)
        if (text_among(step->typed, absent_builtins[i].names))
            return text_is(step->typed, "time") && step_program(step).state != PROGRAM_MISSING
                       ? NULL
                       : absent_builtins[i].fix;
    return NULL;
}

bool lacks_builtin(const struct step *step) {
    return fix_for_absent(step);
}

static void judge_absent(const struct step *step, const char *fix) {
    /* `source x || . x` expects the failure. */
    if (step->command->link == SHELL_OR &&
        text_among(shell_literal(step->command->next->words), ". true :"))
        return;
    const struct shell_word *file = step->words->next;
    /* dash's `.` passes no arguments on, and keeps an assignment that stands before it. */
    bool is_dot = text_is(step->typed, "source") && file && !file->next &&
                  !step->command->assignments && may_source(step, file);
    report_syntax(step, &(struct syntax_row){0, FAILS_WHEN_RUN, step->typed, NULL, fix},
                  &(struct edit){step->words->source, is_dot ? "." : NULL});
}

static void judge_builtin_options(const struct step *step) {
    size_t length = strlen(step->typed);
    for (const struct syntax_row *row = options; row < options + COUNT_OF(options); row++) {
        if (strncmp(row->word, step->typed, length) != 0 || row->word[length] != ' ')
            continue;
        for (const struct shell_word *word = step->words->next;
             word && word->text[0] == '-' && span_is_word(span_of(word->text + 1), "");
             word = word->next)
            if (strchr(word->text, row->word[length + 2]))
                report_if_unsupported(step, row, NULL);
    }
}

/* printf's %b lacks some of the escapes of bash's echo, such as \x41 and \e. */
static bool has_only_posix_escapes(const char *text) {
    for (; (text = strchr(text, '\\')); text += 2)
        if (!text[1] || !strchr("0\\abcfnrtv", text[1]))
            return false;
    return true;
}

static void judge_echo(const struct step *step, const struct shell_word *option) {
    const char *letters = option->text;
    if ((text_is(letters, "-n") && option->next && text_is(option->next->text, "-e")) ||
        (span_is(option->source, "-e") && !option->next)) {
        report_if_unsupported(step, &usages[ECHO_E], NULL);
    } else if (text_among(letters, "-e -ne -en -n") && option->next) {
        const struct shell_word *text = option->next;
        const char *start = step->words->source.start;
        struct span both = {start, (size_t)(option->source.start - start) + option->source.length};
        bool is_sure = !text->next && shell_literal(text) && text->text[0] != '-' &&
                       span_is_word(both, " -") && has_only_posix_escapes(text->text);
        const char *rewritten = text_is(letters, "-e")   ? "printf '%b\\n'"
                                : text_is(letters, "-n") ? "printf %s"
                                                         : "printf %b";
        report_if_unsupported(step, text_is(letters, "-n") ? &usages[ECHO_N] : &usages[ECHO_E],
                              &(struct edit){both, is_sure ? rewritten : NULL});
    }
    /* dash's echo reads escapes that bash's prints as they are. */
    for (const struct shell_word *word = option; word && !text_among(letters, "-e -ne -en");
         word = word->next)
        if (step->shell->family & usages[ECHO_E].families && strchr(word->text, '\\'))
            step_forbid_rewrite(step);
}

static void judge_test(const struct step *step, const struct shell_word *first) {
    if (text_is(first->text, "-v") && first->next && !text_among(first->next->text, "] = != =="))
        report_if_unsupported(step, &usages[TEST_V], NULL);
    for (const struct shell_word *left = first; left->next && left->next->next; left = left->next)
        if (text_is(left->next->text, "==") && !text_among(left->text, "= != -n -z") &&
            !text_among(left->next->next->text, "] = !="))
            report_if_unsupported(step, &usages[DOUBLE_EQUALS],
                                  &(struct edit){left->next->source, "="});
}

static void judge_printf(const struct step *step, const struct shell_word *format) {
    for (const char *at = format->text; *at && at[1]; at++) {
        if (at[0] == '%' && at[1] == 'q')
            report_if_unsupported(step, &usages[PRINTF_Q], NULL);
        /* A dash with $'...' has \x as well. */
        if (at[0] == '\\' && at[1] == 'x' && at[2] && strchr("0123456789abcdefABCDEF", at[2]) &&
            texts_has(&step->shell->unsupported, "$'...'"))
            report_if_unsupported(step, &usages[PRINTF_HEX], NULL);
        at += at[0] == at[1] && strchr("%\\", at[0]);
    }
}

static void judge_signals(const struct step *step, const struct shell_word *first) {
    bool is_trap = text_is(step->typed, "trap");
    for (const struct shell_word *word = is_trap ? first->next : first; word; word = word->next) {
        size_t dash = !is_trap && word->text[0] == '-';
        if (is_trap && text_is(word->text, "ERR"))
            report_if_unsupported(step, &usages[TRAP_ERR], NULL);
        else if (span_starts(span_from(word->source, dash), "SIG"))
            report_if_unsupported(step, &usages[SIGNAL_PREFIX],
                                  &(struct edit){{word->source.start + dash, 3}, ""});
    }
}

/* `.` takes a file from PATH whether or not it is executable. */
static bool may_be_on_search_path(const struct step *step, const char *name) {
    struct probe *probe = step->probe;
    const char *path = variable_get(probe, "PATH");
    if (!path || step->changed & CHANGED_PATH || !step_spend_lookup(step))
        return true;
    struct span folder;
    struct sys_file file;
    for (struct span rest = span_of(path); span_next(&rest, ':', &folder);)
        if (!span_starts(folder, "/") ||
            !file_is_absent(file_stat(
                probe->system, path_in(probe, span_copy(&probe->arena, folder), name), &file)))
            return true;
    return false;
}

static void judge_dot(const struct step *step, const struct shell_word *file) {
    const char *name = shell_literal(file), *path = NULL;
    if (name && is_unsupported(step->shell, &usages[BARE_DOT]) && !strchr(name, '/') &&
        !may_be_on_search_path(step, name))
        report_syntax(
            step, &usages[BARE_DOT],
            &(struct edit){{file->source.start, 0},
                           step_find_file(step, name, &path) != FILE_ABSENT ? "./" : NULL});
}

void judge_builtins(const struct step *step) {
    const char *fix = fix_for_absent(step);
    if (fix)
        judge_absent(step, fix);
    if (!step->is_builtin)
        return;
    judge_builtin_options(step);
    const struct shell_word *first = step->words->next;
    if (text_is(step->typed, "read") && (!first || (text_is(first->text, "-r") && !first->next)))
        report_if_unsupported(step, &usages[BARE_READ], NULL);
    if (!first)
        return;
    if (text_is(step->typed, "echo"))
        judge_echo(step, first);
    else if (text_among(step->typed, "[ test"))
        judge_test(step, first);
    else if (text_is(step->typed, "printf"))
        judge_printf(step, first);
    else if (text_among(step->typed, "trap kill"))
        judge_signals(step, first);
    else if (text_is(step->typed, "."))
        judge_dot(step, first);
    for (const struct shell_word *word = first; word->next; word = word->next)
        if (text_is(step->typed, "set") && text_is(word->next->text, "pipefail") &&
            strchr("-+", word->text[0]) && strchr(word->text, 'o'))
            report_if_unsupported(step, &usages[PIPEFAIL], NULL);
        else if (text_is(step->typed, "shopt") && text_is(word->next->text, "globstar"))
            report_if_unsupported(step, &usages[GLOBSTAR], NULL);
}
