/* How a venv is made with what this machine has. */
#pragma once

#include "env_probe/detect/python/python.h"

struct new_venv {
    const char *make;    /* Safe to run twice. */
    const char *install; /* Puts the packages whose names follow into it. */
    bool lacks_module;   /* These work only once Debian's python3-venv is installed. */
};

/* `folder` is a plain relative path. The venv ignores itself in git if `must_hide`. */
struct new_venv new_venv_lines(const struct python *python, const char *folder, bool must_hide);
