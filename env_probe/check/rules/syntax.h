/* What the judges of syntax share. */
#pragma once

#include "env_probe/check/flow/pass.h"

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
struct lack {
    unsigned families;
    enum failure failure;
    const char *word;
    const char *why; /* Follows the shell's name. NULL for "has no <word>". */
    const char *fix;
};

/* syntax.c */
bool is_lacking(const struct known_shell *shell, const struct lack *lack);
void report_lack(const struct step *step, const struct lack *lack, const struct edit *edit);

/* Whether `.` may read the file: it is not known to be absent, or to need what this shell lacks. */
bool may_source(const struct step *step, const struct shell_word *file);

/* syntax_builtins.c. Whether the step names a built-in of bash that this shell does not have. */
bool lacks_builtin(const struct step *step);

/* syntax_zsh.c */
void judge_zsh_words(const struct step *step);

/* mend.c. Each gives the portable spelling of a span of the line, or NULL if it is not sure. */
typedef const char *mender(struct arena *arena, const struct shell_mark *mark);
mender mend_double_brackets, mend_function, mend_both_outputs, mend_pipe_both, mend_file_contents;
const char *mend_braces(struct arena *arena, struct span word);
