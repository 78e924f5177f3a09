/* Judges a command line against this machine. Nothing is run. */
#pragma once

#include "env_probe/line/line.h"

enum finding_kind {
    FINDING_PROGRAM,
    FINDING_MODULE,
    FINDING_SYNTAX,
    FINDING_NO_SHELL,
    FINDING_OPTION,
    FINDING_INSTALL,
    FINDING_REFUSED,
};
const char *finding_kind_name(enum finding_kind kind);

struct finding {
    enum finding_kind kind;
    const char *word; /* What is at fault. There is one finding for each kind and word. */
    const struct shell_command *command; /* In which it was first met; or NULL. */
    const char *why;
    const char *fix;    /* NULL if we know none. */
    bool is_news;       /* `why` is worth a hint even without a fix. */
    bool is_obvious;    /* Whoever has seen the error knows as much, so it is no hint. */
    bool silent;        /* The command exits with 0, and does the wrong thing. */
    struct texts names; /* What the command's output would name: a program, a module, a script. */
    /*
     * The command may never run, or an earlier one may remove the cause. Only a line that has run
     * gets such findings, and they count only if its output shows them.
     */
    bool unsure;
    bool follows_fix; /* It appears only once the findings before it are fixed. */
};

enum { MAX_FINDINGS = 16 };

struct verdict {
    struct finding findings[MAX_FINDINGS]; /* In the order in which the shell meets them. */
    size_t count;
    const char *rewrite; /* The whole line with every finding fixed, or NULL. */
    bool complete;       /* Whether every part could be judged. */
    const char *limit;   /* Names the limit of depth that the line is past, or NULL. */
};

#define KIND_BIT(kind) (1u << (kind))
#define ALL_KINDS (~0u)

/*
 * `kinds` has the KIND_BIT of each kind to judge. Without `program`, `module` and `install`, PATH
 * is searched only for a name whose own rule needs it. `line` may be NULL.
 */
struct verdict check_line(struct line *line, unsigned kinds);
