/* Whether pip will install for a Python, and what to type so that a package gets installed. */
#pragma once

#include "env_probe/detect/python/python_modules.h"
#include "env_probe/detect/python/venv.h"

enum pip_refusal {
    PIP_ACCEPTS,
    PIP_EXTERNALLY_MANAGED, /* PEP 668, and neither pip's config nor a variable overrides it. */
    PIP_REQUIRES_VENV,      /* The option require-virtualenv is set. */
    PIP_MAY_REFUSE,         /* A file was not read. */
};
/* For `pip install` or `pip uninstall` without options. */
enum pip_refusal pip_refusal_of(const struct python *python, const char *command);

/* Whether its standard library is seen to have the package. */
bool python_ships(const struct python *python, const char *package);
/* Whether `python -m NAME` is certain to find no such module. For pip and ensurepip. */
bool python_lacks(const struct python *python, const char *name);

struct python_install {
    const char *command; /* Ready for the packages' names. NULL if we know of none that works. */
    /* If it installs into the project's venv and not for this Python: ".venv/bin/python". */
    const char *other_python;
};
/* For this Python if pip allows that, else into the project's venv. */
struct python_install python_install_advice(const struct python *python);
/* Into a venv of the project's that is not the active one. NULL if we know no way. */
const char *python_install_into(const struct python *python, const struct venv *own);
/* The two halves of that advice. The second makes the venv if the project has none. */
const char *python_install_for_itself(const struct python *python);
struct python_install python_install_in_project(const struct python *python,
                                                const struct checkout *checkout);
