/* What the shell's start-up files give the commands, which a hook itself does not get. */
#pragma once

#include "abi/hook/clients.h"

/* Both are in static memory. */
struct startup {
    const char *path;     /* The commands' PATH. NULL if the shell did not tell in time. */
    const char *programs; /* The client's own, with any aliases and functions. */
};

/* Runs the shell as the client does when a session starts, and waits three seconds at most. */
struct startup startup_of_shell(const struct client *client, const char *shell);
/* Sources a file, and takes over its PATH and venv. False if there is no shell, or no report. */
bool startup_source(const char *shell, const char *file);
