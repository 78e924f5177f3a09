/*
 * What a rule is given, and what it may ask. The walker shows each rule every simple command of the
 * line. A rule reports only what is certain: a false alarm is worse than a miss.
 */
#pragma once

#include "env_probe/check/check.h"
#include "env_probe/line/known_shell.h"
#include "env_probe/cure/cure.h"
#include "env_probe/parse/shell.h"

enum { MAX_REWRITE_BYTES = 200 };

/* What the earlier parts of the line, or the command's own wrappers, may have changed. */
enum change {
    CHANGED_PATH = 1 << 0,      /* What a name runs: PATH, an alias, `.` or eval. */
    CHANGED_INSTALLED = 1 << 1, /* Which programs and modules are installed. */
    CHANGED_VARIABLES = 1 << 2, /* Any variable. For a given one, ask step_may_have_set. */
    CHANGED_FILES = 1 << 3,     /* Any file. Ask step_files_may_differ. */
    CHANGED_OPTIONS = 1 << 4,   /* The shell's own options. */
};

/* One simple command. `sudo timeout 5 ls` makes three steps: sudo, timeout and ls. */
struct step {
    struct probe *probe;
    struct pass *pass; /* The walker's own state. */
    const struct shell_command *command;
    const struct known_shell *shell; /* The one that reads the command. */

    /*
     * The program's word, then its arguments. Ask shell_literal for each one's text; one with the
     * trait SHELL_SPLITS may be any number of arguments.
     */
    const struct shell_word *words;
    const char *typed; /* The first word's text, such as "sed" or ".venv/bin/python". */
    const char *name;  /* The same without its folder. */

    const char *workspace; /* Where the line starts, free of links; NULL if that is unknown. */
    const char *directory; /* Where the step runs, if that is in the workspace; else NULL. */

    /* Its heredoc or here-string; the start is NULL if it has none. */
    struct span input;
    bool input_expands; /* The shell will first replace a $, ` or \ in it. */

    unsigned changed;
    const char *wrapper; /* The program that starts it, such as "xargs"; NULL for the shell. */
    bool is_builtin;
    bool as_other_user;   /* Behind sudo or doas. */
    bool more_arguments;  /* xargs or find adds some. */
    bool guarded;         /* The line expects that it may fail, as in `x || y`. */
    bool discards_errors; /* Its standard error goes to /dev/null. */
    bool unsure;          /* It may never run, and the line may succeed without it. */
};

/* Replaces `old`, a span of the line such as a word's source. An empty one inserts. */
struct edit {
    struct span old;
    const char *text;
};

/*
 * Reports a problem, with the edit that is sure to correct it or else NULL. This call drops the
 * problems of a guarded step, and holds back those of an unsure one, so a rule need not test either
 * flag. Set finding.unsure if an earlier command may have removed the cause.
 */
void step_report(const struct step *step, struct finding finding, const struct edit *edit);
/* Says that a part of the step could not be judged. */
void step_incomplete(const struct step *step);
/* Says that the step may not do what was meant, so that no rewrite of the line is safe. */
void step_forbid_rewrite(const struct step *step);
/*
 * Call this before each file lookup that a hostile line could repeat without end, such as reading a
 * script. Once it gives false the answer is incomplete, and the rule must give up.
 */
bool step_spend_lookup(const struct step *step);

/*
 * What the step's first word runs. It is PROGRAM_UNKNOWN for a built-in, after CHANGED_PATH, and
 * for a path other than the one that PATH gives. Of a path in the workspace, ask step_find_file.
 */
struct program step_program(const struct step *step);
/* The same for any bare name. */
struct program step_look_up(const struct step *step, const char *name);

/* The step as a cure needs it. False if the line has asked too often: a cure reads many files. */
bool step_site(const struct step *step, struct site *site);

/* Whether the line may have set or unset a variable. A name that ends in _ stands for a prefix. */
bool step_may_have_set(const struct step *step, const char *names);
/* The text that the line has given a variable, if it has set it just once; else NULL. */
const char *step_value_of(const struct step *step, struct span name);
/* Whether the step may meet other files than we see now, as the line has yet to write them. */
bool step_files_may_differ(const struct step *step);

enum file_place {
    FILE_INSIDE,    /* It exists in the workspace. */
    FILE_ABSENT,    /* It would be in the workspace, and is not there. */
    FILE_LINKS_OUT, /* It is a link in the workspace that leads out, as a venv's python does. */
    FILE_UNKNOWN,   /* It is outside, the line may have written it, or it could not be read. */
};
/*
 * Finds a file that the step names, and looks at nothing outside the workspace. `path` is for
 * probe->real, and has no link but the last name of FILE_LINKS_OUT.
 */
enum file_place step_find_file(const struct step *step, const char *name, const char **path);
