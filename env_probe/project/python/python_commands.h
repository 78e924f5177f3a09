/* How a Python project's environment is filled, and which Python then runs its code. */
#pragma once

#include "env_probe/project/python/python_project.h"

struct python_setup {
    const char *line;    /* NULL if we know no way. */
    bool is_done;        /* The environment has all that the line installs. */
    const char *python;  /* What starts that Python afterwards, such as "uv run python". */
    const char *venv;    /* As typed, if it is the project's own and not the active one. */
    const char *manager; /* "uv" or "poetry"; NULL for pip. */
    bool installs_project;
};

struct python_setup python_setup_of(struct probe *probe, const struct checkout *checkout,
                                    const struct python_project *files);
