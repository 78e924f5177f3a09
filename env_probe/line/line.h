/*
 * What a command line does: its steps, in the order in which the shell meets them. `check` and the
 * hints both read these. Nothing is judged here, and nothing is run.
 */
#pragma once

#include "env_probe/detect/program/program.h"
#include "env_probe/line/known_shell.h"
#include "env_probe/line/programs.h"
#include "env_probe/parse/shell.h"
#include "env_probe/read/host.h"

/* What the earlier parts of the line, or the command's own wrappers, may have changed. */
enum change {
    CHANGED_PATH = 1 << 0,      /* What a name runs: PATH, an alias, `.` or eval. */
    CHANGED_INSTALLED = 1 << 1, /* Which programs and modules are installed. */
    CHANGED_VARIABLES = 1 << 2, /* Any variable. For a given one, ask step_may_have_set. */
    CHANGED_FILES = 1 << 3,     /* Any file. Ask step_files_may_differ. */
    CHANGED_OPTIONS = 1 << 4,   /* The shell's own options. */
    CHANGED_DIRECTORY = 1 << 5,
};

/*
 * One command of any kind, or the start of a script. A wrapper's command is a step too, so
 * `sudo timeout 5 ls` makes three: sudo, timeout and ls.
 */
struct step {
    struct step *next;         /* In line->steps. */
    struct step *next_program; /* In line->programs. */
    struct probe *probe;
    struct line *line;
    const struct known_shell *shell;   /* The one that reads the command. */
    const struct shell_script *script; /* Only at the start of one. It then has no command. */
    const struct shell_command *command;

    /*
     * The program's word, then its arguments. Ask shell_literal for each one's text; one with the
     * trait SHELL_SPLITS may be any number of arguments.
     */
    const struct shell_word *words;
    const char *typed; /* Such as "sed" or ".venv/bin/python". NULL if it starts no program. */
    const char *name;  /* The same without its folder. */
    const struct program_row *row; /* Never NULL. Ask step_is. */

    const char *workspace; /* Where the line starts, free of links; NULL if that is unknown. */
    const char *directory; /* Where the step runs, free of links; NULL if that is unknown. */
    const struct variable *variables; /* Those that the line has set, the last first. */
    const struct step *activation;    /* The `. .venv/bin/activate` that holds for it; or NULL. */
    unsigned changed;

    /* Its heredoc or here-string; the start is NULL if it has none. */
    struct span input;
    const char *wrapper; /* The program that starts it, such as "xargs"; NULL for the shell. */
    const char *runner;  /* It runs in an environment that this chooses, as after `uv run`. */
    const struct shell_word *time_limit; /* The duration of a `timeout` around it; or NULL. */
    const struct shell_command *job;  /* If it was started with &: the last command of that job. */
    const struct shell_command *loop; /* The innermost `while` or `until` around it; or NULL. */

    bool input_expands; /* The shell will first replace a $, ` or \ in `input`. */
    bool has_input;     /* A pipe or a redirection feeds it. */
    bool has_output;    /* Its output goes to a pipe, a file or a substitution. */
    bool is_builtin;
    bool is_computed;     /* The shell expands the program's word, so `typed` is not its path. */
    bool is_in_prose;     /* It stands between backquotes in a quoted sentence. */
    bool as_other_user;   /* Behind sudo or doas. */
    bool more_arguments;  /* xargs or find adds some. */
    bool guarded;         /* The line expects that it may fail, as in `x || y`. */
    bool discards_errors; /* Its standard error goes to /dev/null. */
    bool unsure;          /* It may never run, and the line may succeed without it. */
};

struct line {
    struct probe *probe;
    struct span text;
    bool has_run;          /* Then the files that it writes are there to be read. */
    enum host_shell given; /* Whether the host gives it a shell. */
    struct step whole;     /* Stands for all of it, in the host's shell. It has no command. */

    struct step *steps;
    /* The first 100 steps that do the work: no wrapper, and no shell whose script was walked. */
    struct step *programs;
    /* The steps are only what a POSIX shell would make of it, or its words as one command. */
    bool is_guess;
    bool is_complete;  /* Every part could be followed, and judged. */
    const char *limit; /* Names the limit of depth that it is past, or NULL. */
    void *reader;      /* For whoever reads the steps. `check` keeps its findings here. */

    /* places.c keeps these. */
    const char *given_workspace; /* As the host spells it. */
    const char *top;
    struct looked_up *looked_up;
    size_t lookups;
};

/* NULL when out of memory. */
struct line *line_read(struct probe *probe, struct span text, bool has_run);

/* ---- The words of a step that starts a program ---- */

/* Whether it has any of the traits of programs.h, with the arguments that it has. */
bool step_is(const struct step *step, unsigned traits);
/* Its first argument that is one of the space-separated words, or NULL. */
const struct shell_word *step_argument(const struct step *step, const char *words);
/* Whether it has a short option with one of these letters, alone or in a group. */
bool step_has_letter(const struct step *step, const char *letters);
/* Its first argument that is no option, such as git's "commit"; or "". */
const char *step_verb(const struct step *step);
/* The script that it runs, as typed: `./a.sh`, `sh a.sh` or `python3 a.py`. Else NULL. */
const char *step_script(const struct step *step);
/* The first of the programs from `first` on that has one of these names, or NULL. */
const struct step *step_named(const struct step *first, const char *names);

/* ---- What the line has done before a step ---- */

/* Whether the line may have set or unset a variable. A name that ends in _ stands for a prefix. */
bool step_may_have_set(const struct step *step, const char *names);
/* Whether it is seen to do so. */
bool step_has_set(const struct step *step, const char *names);
/* The text that the line has given a variable, if it has set it just once; else NULL. */
const char *step_value_of(const struct step *step, struct span name);
/* Whether the step may meet other files than we see now, as the line has yet to write them. */
bool step_files_may_differ(const struct step *step);

/* ---- What a step finds on this machine ---- */

/* Says that a part of the step could not be followed or judged. */
void step_incomplete(const struct step *step);
/*
 * Call this before each file lookup that a hostile line could repeat without end, such as reading a
 * script. Once it gives false the answer is incomplete, and the caller must give up.
 */
bool step_spend_lookup(const struct step *step);

/*
 * What the step's first word runs. It is PROGRAM_UNKNOWN for a built-in, after CHANGED_PATH, and
 * for a path other than the one that PATH gives. Of a path in the workspace, ask step_find_file.
 */
struct program step_program(const struct step *step);
/* The same for any bare name. */
struct program step_look_up(const struct step *step, const char *name);

enum file_place {
    FILE_INSIDE,    /* It exists in the workspace. */
    FILE_ABSENT,    /* It would be in the workspace, and is not there. */
    FILE_LINKS_OUT, /* It is a link in the workspace that leads out, as a venv's python does. */
    FILE_UNKNOWN,   /* It is outside, the line may have written it, or it could not be read. */
};
/*
 * Finds a file that the step names. It looks at nothing outside the workspace or, once the line has
 * run, outside its repository. `path` is for probe->real, and has no link but the last name of
 * FILE_LINKS_OUT.
 */
enum file_place step_find_file(const struct step *step, const char *name, const char **path);
