/* What to do about a missing program or module. `tools`, `check` and the hints all ask here. */
#pragma once

#include "env_probe/detect/cure/site.h"
#include "env_probe/detect/python/python_path.h"

struct cure {
    const char *why; /* What is the matter, in a clause about "it". NULL if we know nothing more. */
    const char *fix; /* A line that is typed where the first began, or else words. May be NULL. */
    /* If it is enough to type this in place of the program's word; else NULL. */
    const char *replacement;
    bool is_installed;     /* The thing is on this machine, so the fix fetches nothing. */
    bool is_final;         /* There is no fix, and `why` says so: searching on would be wasted. */
    bool knows_no_package; /* The fix only says how packages are installed here. */
};

/* For a bare name that is not on PATH. */
struct cure cure_for_program(const struct site *site, const char *name);
/* The part of that which finds a copy that is here but not on PATH. */
struct cure cure_by_installed_copy(const struct site *site, const char *name);
/* For a program, header or library of install_packages.c. */
struct cure cure_by_system_package(struct probe *probe, const char *name);

/* The command that removes the CR at the end of each line of the files that follow it. */
const char *cure_for_cr(const struct probe *probe);

/* For top-level modules that this Python cannot import. */
struct cure cure_for_modules(const struct site *site, const struct python *python,
                             const struct texts *modules);
/*
 * The line that installs the packages, and says how to use them if that changes. `packages` is as
 * it would be typed, or NULL if their names are unknown.
 */
const char *cure_by_pip(const struct python *python, const char *packages);

/* For one of the project's own modules, which lies in the folder `home`. */
struct cure cure_by_python_path(const struct site *site, const char *home);

/* For a package that Node cannot find. */
struct cure cure_for_node_package(const struct site *site, const char *package);
