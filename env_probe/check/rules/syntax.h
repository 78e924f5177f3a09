/* What the rules of syntax share. */
#pragma once

#include "env_probe/check/rules/rules.h"

enum {
    IN_PLAIN = IN_DASH | IN_ASH,
    IN_KORN = IN_KSH | IN_MKSH,
    IF_UNSUPPORTED = 1 << 15, /* Also where detection lists the word for this version of a shell. */
};

enum failure {
    FAILS_WHEN_READ, /* The shell refuses the script, whatever would have run. */
    FAILS_WHEN_RUN,
    FAILS_SILENTLY,
};

/* One thing that some shells lack or do differently. */
struct syntax_row {
    unsigned families;
    enum failure failure;
    const char *word;
    const char *why; /* Follows the shell's name. NULL for "has no <word>". */
    const char *fix;
};

/* syntax.c */
bool is_unsupported(const struct known_shell *shell, const struct syntax_row *row);
void report_syntax(const struct step *step, const struct syntax_row *row, const struct edit *edit);

/* For a line that has run: the row counts only if a message of the output holds `sign`. */
void report_if_shown(const struct step *step, const struct syntax_row *row, const char *sign);

/* Whether `.` can read the file: it is in the workspace, and in a syntax that this shell has. */
bool may_source(const struct step *step, const struct shell_word *file);

/* syntax_builtins.c. Whether the step names a built-in of bash that this shell does not have. */
bool lacks_builtin(const struct step *step);

/* syntax_zsh.c */
void judge_zsh_words(const struct step *step);

/* syntax_rewrites.c. Each gives the portable spelling of a part of the line, or NULL if unsure. */
typedef const char *rewriter(struct arena *arena, const struct shell_mark *mark);
rewriter rewrite_double_brackets, rewrite_both_outputs;
const char *rewrite_braces(const struct step *step, const struct shell_word *word);
