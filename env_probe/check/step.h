/*
 * What a judge is given and what it may ask. The walker shows each judge every simple command that
 * the line may run. A judge reports only what is certain: a false alarm is worse than a miss.
 */
#pragma once

#include "env_probe/check/check.h"
#include "env_probe/detect/program/program.h"
#include "env_probe/parse/shell.h"

/* What the earlier parts of the line, or the command's own wrappers, may have changed. */
enum change {
    CHANGED_PATH = 1 << 0,      /* What a name runs: PATH, an alias, `.` or eval. */
    CHANGED_INSTALLED = 1 << 1, /* Which programs and modules are installed. */
    CHANGED_VARIABLES = 1 << 2, /* Any variable. For a given one, ask step_may_have_set. */
    CHANGED_FILES = 1 << 3,     /* Any file. For a given one, ask step_may_have_written. */
    CHANGED_OPTIONS = 1 << 4,   /* The shell's own options. */
};

/* One simple command. `sudo timeout 5 ls` makes three steps: sudo, timeout and ls. */
struct step {
    struct probe *probe;
    struct check *check;
    const struct shell_command *command;
    const struct known_shell *shell; /* The one that reads the command. */

    /*
     * The program's word, then its arguments. Ask shell_literal for each one's text; one with the
     * trait SHELL_SPLITS may be any number of arguments.
     */
    const struct shell_word *words;
    const char *typed; /* The first word's text, such as "sed" or ".venv/bin/python". */
    const char *name;  /* The same without its folder. */

    const char *directory; /* Where it runs, in the workspace and free of links; else NULL. */

    /* Its heredoc or here-string; the start is NULL if it has none. */
    struct span input;
    bool input_expands; /* The shell will first replace a $, ` or \ in it. */

    unsigned changed;
    const char *wrapper; /* The program that starts it, such as "xargs"; NULL for the shell. */
    bool is_builtin;
    bool as_other_user;  /* Behind sudo or doas. */
    bool more_arguments; /* xargs adds some. */
    bool guarded;        /* The line expects that it may fail, as in `x || y`. */
    bool hushed;         /* Its error output is thrown away. */
    bool unsure;         /* It is in a branch that may not be taken. */
};

/* Replaces `old`, a span of the line such as a word's source. An empty one inserts. */
struct edit {
    struct span old;
    const char *text;
};

/*
 * Reports a problem, with the edit that is sure to mend it or else NULL. This call drops the
 * problems of a guarded step, and holds back those of an unsure one, so a judge need not look at
 * either flag. Set finding.unsure if step->changed leaves a doubt that the output could settle.
 */
void step_report(const struct step *step, struct finding finding, const struct edit *edit);
/* Says that a part of the step could not be judged. */
void step_incomplete(const struct step *step);
/*
 * Call this before each look at the machine that a hostile line could repeat without end, such as
 * reading a script. Once it gives false the answer is incomplete, and the judge must give up.
 */
bool step_may_look(const struct step *step);

/*
 * What the step's first word runs. It is PROGRAM_UNKNOWN for a built-in, after CHANGED_PATH, and
 * for a path other than the one that PATH gives. Of a path in the workspace, ask step_find_file.
 */
struct program step_program(const struct step *step);
/* The same for any bare name. */
struct program step_look_up(const struct step *step, const char *name);

/* Whether the line may have set or unset a variable by the time that the step runs. */
bool step_may_have_set(const struct step *step, const char *variable);
/* The same for any variable whose name starts so. */
bool step_may_have_set_any(const struct step *step, const char *prefix);
/* Whether it may have made or changed a file whose name contains `name`, such as a module's. */
bool step_may_have_written(const struct step *step, const char *name);

enum file_place {
    FILE_INSIDE,    /* It exists in the workspace. */
    FILE_ABSENT,    /* It would be in the workspace, and is not there. */
    FILE_LINKS_OUT, /* It is a link in the workspace that leads out, as a venv's python does. */
    FILE_UNKNOWN,   /* It is outside, the line may have written it, or we could not look. */
};
/*
 * Finds a file that the step names, without ever looking outside the workspace: `check` needs no
 * permission, so it must not tell what exists there. `path` is for probe->real, and has no link
 * but the last name of FILE_LINKS_OUT.
 */
enum file_place step_find_file(const struct step *step, const char *name, const char **path);

/* The judges, each in its own file. */
void judge_syntax(const struct step *step);
void judge_program(const struct step *step);
void judge_modules(const struct step *step);
void judge_options(const struct step *step);
void judge_installs(const struct step *step);
