/* How each coding agent runs its commands. test_real_clients.py confirms each cell. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

struct client {
    const char *name;

    /*
     * Its shell is the first of these that it supports: two variables, or the user's login shell.
     */
    const char *shell_variables[2];
    const char *shells; /* The names that it supports, each with a space on both sides. */
    const char *fallback_shells[2];

    const char *programs;   /* Those that it brings or shadows, separated by spaces. */
    bool has_login_path;    /* Its commands get the PATH of the shell's start-up files. */
    bool keeps_definitions; /* They get those files' aliases and functions. */
    const char *setting;    /* A variable that it sets for commands, as NAME=value. */
    uint32_t command_flags; /* JAATO_COMMANDS_* */

    /* JAATO_RECORD_*: what its events leave out. */
    uint32_t after_success, after_failure;
};

extern const struct client client_claude, client_codex;

/* NULL for a name that is in no row. */
const struct client *client_named(const char *name);
/* The path of the shell that runs its commands, in static memory; or NULL. */
const char *client_shell(const struct client *client);
