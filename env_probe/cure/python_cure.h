/* What the cures for Python's modules and programs share. */
#pragma once

#include "env_probe/cure/places.h"
#include "env_probe/project/python/advice.h"

/* The project's `setup`. It has no fix if that has been done. `owner` may be NULL. */
struct cure cure_by_python_setup(const struct site *site, const struct python_project *owner,
                                 const struct python *python, const char *why);
/* Gets packages from the index. Where that changes a lock file, it is said in words. */
struct cure cure_by_python_index(const struct site *site, const struct python_project *owner,
                                 const struct python *python, const char *why,
                                 const char *packages);
/* The project's own name for a package, which may be a variant of it; NULL if it lists none. */
const char *python_listed_package(const struct python_project *owner, const char *package);
