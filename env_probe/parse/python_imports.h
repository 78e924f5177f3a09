/* Finds the imports of Python code, and tells which of them run whatever happens. */
#pragma once

#include "env_probe/base/texts.h"

enum { PYTHON_MAX_IMPORTS = 128, PYTHON_MAX_NAME_BYTES = 100 };

/*
 * A name is dotted, and starts with dots if it is relative. `from a import b` gives only a. Code is
 * unsettling if it may exit, install, write a file or change sys.path.
 */
struct python_imports {
    struct texts always;       /* Not indented, and before any unsettling code. In order. */
    struct texts sometimes;    /* The others. */
    size_t before_conditional; /* How many of the first come before any of the others. */
    bool has_unsettling_code;
};

/* Takes linear time. It stops at the first thing that it cannot follow, such as an open string. */
struct python_imports python_imports_in(struct arena *arena, struct span code);
