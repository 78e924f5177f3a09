/* Which top-level modules a Python can import, as importlib.util.find_spec would say. */
#pragma once

#include "env_probe/detect/python/python_path.h"

struct python_module {
    enum { MODULE_FOUND, MODULE_MISSING, MODULE_UNKNOWN } state;
    const char *doubt; /* Why it is unknown. */
    enum python_origin origin;
    bool is_package;
    struct tree tree;
    const char *path;   /* Its file or folder. NULL if it is built in. */
    const char *source; /* The file that runs when it is imported, if that is Python source. */
};

struct python_module python_module(const struct python_path *path, const char *name);

/* The PyPI package that is known to supply a module, or NULL. */
const char *python_package_of(const char *module);
/* The same for a program. */
const char *python_package_of_program(const char *program);
/* The module of a package whose name is another, such as yaml for PyYAML; or NULL. */
const char *python_module_of(const char *package);
