/*
 * What a hint's rule is given, and how it answers. A rule recognises a message, confirms its cause
 * on the machine, and gives the cure. Each file in rules/ has a list of them, and a row in table.c.
 */
#pragma once

#include "env_probe/cure/cure.h"
#include "env_probe/hint/run.h"
#include "env_probe/line/line.h"

struct failure {
    struct probe *probe;
    const struct run *run;
    struct line *line;
    const struct step *programs; /* line->programs. Follow `next_program`. */

    /* The line of output that matched, its pattern, and what % or @ stood for. Each may be "". */
    struct span message;
    const char *pattern;
    const char *name;

    const char *hint; /* So far; NULL at first. Only hint_give changes it. */
};

enum rule_time {
    AFTER_ERROR,   /* The line failed, or may hide a failure as a pipe does. */
    AFTER_TIMEOUT, /* The host stopped waiting for it. */
    AFTER_ANY,
};

/* A file has one for each kind of message, in a list that ends in {0}. */
struct rule {
    enum rule_time time;
    /*
     * `explain` is called for each line of the output that matches one of these, until it gives a
     * hint. message.h describes their form. The list ends in NULL. Without one, it is called once.
     */
    const char *const *patterns;
    void (*explain)(struct failure *failure);
};

/*
 * It is shown as "word: why. Fix: fix". The agent knows what it meant and what has already run, so
 * a fix is words, or one step that stands alone and is safe to run twice. It is never the line.
 */
struct advice {
    const char *word, *why, *fix;
    bool is_news;               /* `why` is worth saying even without a fix. */
    const struct step *command; /* The one that is at fault, if that is known. */
    /* It ran, and must have failed this way, so that the message cannot be a mere quotation. */
    bool is_proven;
};

/*
 * Adds the advice and returns true, unless it has no cure, is too long, rests on a quotation, or is
 * about a command that had a fallback.
 */
bool hint_give(struct failure *failure, struct advice advice);

/* Whether the line has its own cure for this command, as `python a.py || python3 a.py` has. */
bool has_fallback(const struct step *command);
/* Whether it has one, and worked. */
bool had_fallback(const struct failure *failure, const struct step *command);

/* Of the programs that may start others, the last: an earlier failure would have ended `a && b`. */
const struct step *failure_caller(const struct failure *failure);
/* The site of one of the line's commands; for NULL, of something that the line started. */
struct site failure_site(const struct failure *failure, const struct step *command);
