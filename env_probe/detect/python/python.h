/* A CPython 3 installation, as its files describe it. */
#pragma once

#include "env_probe/detect/program/program.h"

enum python_kind { PYTHON_UNKNOWN, PYTHON_SYSTEM, PYTHON_VENV, PYTHON_CONDA };

struct python {
    struct tree tree;
    const char *name;       /* What a command types to start it. NULL if there is no Python. */
    const char *executable; /* NULL while the host has yet to make its venv. */
    enum python_kind kind;
    const char *prefix; /* sys.prefix: the venv, or else `base`. NULL for PYTHON_UNKNOWN. */
    struct span config; /* A venv's pyvenv.cfg. */

    /* These are NULL if we could not find the installation. */
    const char *base;    /* sys.base_prefix */
    const char *library; /* The standard library, such as /usr/lib/python3.11. */
    const char *binary;  /* Where the executable's links lead. */
    const char *series;  /* Such as "3.11", or "3.13t" for a free-threaded build. */
};

/* The Python that python3, or else python, starts. */
struct python python_find(struct probe *probe);
/* The one that a program of PATH starts. */
struct python python_of_program(struct probe *probe, const struct program *program);
/* The one at an absolute path. Do not resolve the last link: it tells which venv is meant. */
struct python python_at(struct tree tree, const char *name, const char *path);

/* Whether a file name is python, python3, python3.12 or the like. */
bool python_is_name(struct span name);
/* Such as "3.11.2", or "3.11" where the files tell no more; else NULL. */
const char *python_version(const struct python *python);
/* The version that a venv's pyvenv.cfg claims, which is stale after an upgrade. May be empty. */
struct span python_config_version(const struct python *python);
