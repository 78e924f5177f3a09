/* The simple commands of a line that has run, as a flat list. Nothing is judged here. */
#pragma once

#include "env_probe/parse/shell.h"
#include "env_probe/read/probe.h"

struct typed {
    struct typed *next;
    const struct shell_command *command;
    /* The program's word and its arguments, after any wrapper such as `timeout 5` or `uv run`. */
    const struct shell_word *words;
    const char *name;    /* The program, without its folder. "" for a loop's words or `x=1`. */
    const char *wrapper; /* The last one, such as "sudo" or "uv"; or NULL. */
    bool has_time_limit;

    struct typed *moved_by; /* The last `cd` before it that still holds, or NULL. */
    bool has_input;         /* A pipe or a redirection feeds it. */
    bool has_output;        /* Its output goes to a pipe, a file or a substitution. */
    /* If it is part of a job that was started with &, that job's last command; else NULL. */
    const struct shell_command *job;
};

/* At most 100 commands. A line that cannot be parsed is read as one. */
const struct typed *typed_commands(struct arena *arena, struct span line);

/* The first command with one of these space-separated names, or NULL. */
const struct typed *typed_find(const struct typed *commands, const char *names);
/* Its first argument that is one of the space-separated words, or NULL. */
const struct shell_word *typed_argument(const struct typed *command, const char *words);
/* Whether it has a short option with one of these letters, alone or in a group. */
bool typed_has_letter(const struct typed *command, const char *letters);
/* Its first argument that is no option, such as git's "commit"; or "". */
const char *typed_verb(const struct typed *command);
/* The script that it runs, as typed: `./a.sh`, `sh a.sh` or `python3 a.py`. Else NULL. */
const char *typed_script(const struct typed *command);
