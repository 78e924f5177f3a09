/* How a Python project's tests are run. */
#pragma once

#include "env_probe/project/python/packages.h"

struct python_tests {
    const char *arguments; /* What follows the Python: "-m pytest tests". NULL without tests. */
    const char *folder;    /* "tests" or the like, if it has one. */
    bool use_pytest;
};

/* Adds pytest, and the plugins that its settings need, to packages that lack them. */
struct python_tests python_tests_of(const struct python_manifest *manifest,
                                    struct python_packages *packages, bool is_installed);
/* Whether pytest's settings or the code in the tests' folder may put `home` first on sys.path. */
bool python_tests_put_first(const struct python_manifest *manifest, const char *folder,
                            const char *home, bool is_by_pytest);
