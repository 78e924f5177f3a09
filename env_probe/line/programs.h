/* What is known of a program by its name. One without a row is taken to write, and to do anything.
 */
#pragma once

#include "env_probe/base/text.h"

enum program_trait {
    ONLY_READS = 1 << 0,       /* It changes nothing, but through a redirection. */
    INSTALLS_NOTHING = 1 << 1, /* It writes files, and makes none executable. */
    QUICK = 1 << 2,            /* It ends at once, unless it waits for input. */
    TAKES_FILES = 1 << 3,      /* Its operands name files. */
    TAKES_PATTERN = 1 << 4,    /* Its first operand is a pattern or a script. */
    EXPANDS_GLOBS = 1 << 5,    /* It does so by itself, or takes a glob for something else. */
    SHOWS_FILES = 1 << 6,      /* It prints what files hold, so its output may quote an error. */
    FILTER = 1 << 7,           /* Without a file it reads standard input. */
    SHELL = 1 << 8,
    INTERPRETER = 1 << 9, /* Its first operand is a script's file. */
    PROMPTS = 1 << 10,    /* Without arguments it reads commands from standard input. */
    REMOTE = 1 << 11,     /* It runs something on another machine or in a container. */
    FETCHES = 1 << 12,    /* It prints text that was written elsewhere. */
    EDITOR = 1 << 13,
    SERVER = 1 << 14, /* It runs until it is stopped. */
    SLOW = 1 << 15,   /* It installs, fetches or builds. */
    RUNS_TESTS = 1 << 16,
    NODE_MANAGER = 1 << 17,
    OWN_ENVIRONMENT = 1 << 18, /* It runs Python code in an environment of its own choice. */
};

/* How a program starts another. From its manual; any other option may take a value. */
struct wrapper_syntax {
    const char *flags;      /* Letters that take no value. */
    const char *valued;     /* Letters that take one. */
    const char *long_flags; /* A long option with = needs no listing. */
    const char *queries;    /* Letters with which it starts no command. */
    unsigned operands;      /* Words between the options and the command. */
    bool takes_assignments;
};

/* How it starts one in a project's environment, as `uv run` does. */
struct runner_syntax {
    const char *verb;   /* NULL if it needs none. */
    const char *valued; /* The options whose value is the next word. */
};

/* Each list is of space-separated words, and may be NULL. */
struct program_row {
    const char *names;
    unsigned traits;
    const char *reading_verbs; /* With one of these as its first operand it is ONLY_READS. */
    /* With one of these among its arguments it is SLOW, a SERVER, or RUNS_TESTS. */
    const char *slow_words, *serving_words, *testing_words;
    const char *following_options; /* With one of these it waits for changes for ever. */
    const struct wrapper_syntax *wrapper;
    const struct runner_syntax *runner;
};

/* For a name without its folder, which may have a version, as python3.12 does. Never NULL. */
const struct program_row *program_row_of(const char *name);
/* Whether the program has any of the traits, whatever its arguments. NULL has none. */
bool program_is(const char *name, unsigned traits);
