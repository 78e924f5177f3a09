/* sys.path as it stands when a Python has started, and the import hooks that came with it. */
#pragma once

#include "env_probe/detect/python/python.h"

#define UNKNOWN_HOOK "an unknown import hook may supply them"

enum python_origin {
    PYTHON_STANDARD,
    PYTHON_INSTALLED, /* In site-packages. */
    PYTHON_LOCAL,     /* Beside the script, on PYTHONPATH, or in an editable install. */
};

struct python_folder {
    struct python_folder *next;
    struct tree tree;
    const char *path;
    enum python_origin origin;
    struct texts names; /* Sorted. */
};

/* How a command starts Python. A zeroed one is `python3 -P`. */
struct python_launch {
    const char *folder;     /* The script's or the current one, in the workspace; or NULL. */
    bool ignores_variables; /* -E */
    bool ignores_user_site; /* -s */
};

struct python_path {
    const struct python *python;
    struct python_folder *first, *last;
    struct python_folder *library; /* The one with the standard library, or NULL. */
    size_t budget;                 /* Of names and files. It bounds what a workspace can cost. */
    struct texts finders;          /* The code of editable installs' import hooks. */
    bool has_distutils_shim;
    const char *doubt; /* Why a module that is in none of these may still be imported; or NULL. */
};

struct python_path python_path_of(const struct python *python, const struct python_launch *launch);
/* Whether site-packages of the base installation and of the user are on the path. */
bool python_sees_system_site(const struct python *python);

/*
 * For python_hooks.c. A folder that an untrusted file names is added only if it may be looked at.
 */
struct python_folder *python_path_add(struct python_path *path, const char *folder,
                                      enum python_origin origin, bool is_named_by_workspace);
/* Call this before each look that a workspace can repeat. False once the budget is used up. */
bool python_path_spend(struct python_path *path);
void python_path_doubt(struct python_path *path, const char *why);
/* In python_hooks.c: what the .pth files of a site folder, and then sitecustomize, add. */
void python_read_pth_files(struct python_path *path, const struct python_folder *site);
void python_read_customizations(struct python_path *path);
