/* Looks up what a Python command itself imports. */
#pragma once

#include "env_probe/check/rules/rules.h"

/* The top-level names of the modules that are sure to be imported, and to be missing. */
struct texts missing_modules_of(const struct step *step, const struct python_run *run);
