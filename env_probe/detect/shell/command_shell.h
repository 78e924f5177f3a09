/* Works out which shell will run the agent's commands. */
#pragma once

#include "env_probe/detect/shell/dialects.h"
#include "env_probe/read/probe.h"

struct command_shell {
    const char *name;              /* NULL if the host uses no shell at all. */
    const char *source;            /* host, parent, login or fallback */
    const struct dialect *dialect; /* NULL for a shell that we do not know. */
    const char *program;           /* Its file, if that is known. */
    bool is_called_sh;
    bool has_windows_paths;   /* Whether it separates with ';' and backslashes. */
    struct texts unsupported; /* The habits of bash that are certain to fail in it. */
    struct texts traps;       /* Warnings for the model, the most important first. */
};

struct command_shell command_shell_find(struct probe *probe);
