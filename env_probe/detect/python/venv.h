/* Python's virtual environments: the project's own, and the active one. */
#pragma once

#include "env_probe/detect/repository/checkout.h"

struct venv {
    const char *path;     /* Absolute. NULL if there is no such environment. */
    const char *relative; /* Only for the project's own: as typed where commands run. */
    bool is_conda;        /* Made by conda, mamba or pixi. */
    bool is_on_path;      /* Its Python is the first on PATH. */
};

/* The nearest .venv or venv, up to the git root. */
struct venv venv_of_project(struct probe *probe, const struct checkout *checkout);
/* The one whose Python is first on PATH; else the one that VIRTUAL_ENV or CONDA_PREFIX names. */
struct venv venv_active(struct probe *probe, const struct checkout *checkout);

/* The tree that its path is in. */
struct tree venv_tree(const struct probe *probe, const struct venv *venv);
/* Whether a file's name is that of a Python, such as python3.12 or pypy3. */
bool venv_is_python_name(struct span name);
/* The path of its Python, which may not exist. */
const char *venv_python(struct probe *probe, const struct venv *venv);
/* The other way round: ".venv" for ".venv/bin/python". */
const char *venv_folder_of(struct probe *probe, const char *python);
/* Whether its Python is certain not to start. */
bool venv_is_broken(struct probe *probe, const struct venv *venv);
/*
 * The line that runs the Python of the project's own venv on this host, with these arguments:
 * ".venv/bin/python -m pytest;". NULL if there is no such venv, or the host would refuse it.
 */
const char *venv_python_line(struct probe *probe, const struct venv *own, const char *arguments);

/* For the project's own: the programs that packages have put in it, and whether it lies elsewhere
 * than where it was made. Then only its Python still works. */
struct texts venv_scripts(struct probe *probe, const struct checkout *checkout,
                          const struct venv *own);
bool venv_was_moved(struct probe *probe, const struct checkout *checkout, const struct venv *own);
