/* Follows the imports of a Python command through the workspace's own modules. */
#pragma once

#include "env_probe/check/rules/python_run.h"

/* Top-level names. */
struct missing_modules {
    struct texts certain;
    struct texts unsure; /* The import may not run, or the line may have supplied the module. */
};

struct missing_modules missing_modules_of(const struct step *step, const struct python_run *run);
