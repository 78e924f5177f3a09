/* What to do about a missing program or module. `tools`, `check` and the hints all ask here. */
#pragma once

#include "env_probe/cure/site.h"
#include "env_probe/detect/python/python_path.h"

struct cure {
    const char *why; /* What is the matter, in a clause about "it". NULL if we know nothing more. */
    /*
     * Words, or one step that stands alone and is safe to run twice, typed where the line began.
     * It never holds the line or a command of it. May be NULL.
     */
    const char *fix;
    /* If it is enough to type this in place of the program's word; else NULL. */
    const char *replacement;
    bool is_installed; /* The thing is on this machine, so the fix fetches nothing. */
    bool is_news;    /* `why` is worth saying without a fix: it names a place, or ends a search. */
    bool is_obvious; /* Whoever has seen the error would try the fix anyway, so it is no hint. */
    const char *package; /* The system package that has it, if nothing else is the matter. */
};

/* For a bare name that is not on PATH. */
struct cure cure_for_program(const struct site *site, const char *name);
/* The part of that which finds a copy that is here but not on PATH. */
struct cure cure_by_installed_copy(const struct site *site, const char *name);
/* For a program, header or library of install_packages.c. */
struct cure cure_by_system_package(struct probe *probe, const char *name);
/* The same for a program, but never a package whose version the site's project is known to refuse.
 */
struct cure cure_by_fitting_package(const struct site *site, const char *name);

/* The command that removes the CR at the end of each line of the files that follow it. */
const char *cure_for_cr(const struct probe *probe);

/* For top-level modules that this Python cannot import. */
struct cure cure_for_modules(const struct site *site, const struct python *python,
                             const struct texts *modules);
/* In words: how packages are installed for this Python. NULL if we know no way. */
const char *cure_by_pip(const struct python *python);

/* For a package that Node cannot find. */
struct cure cure_for_node_package(const struct site *site, const char *package);
/* For a program that npx would not fetch unasked. None where --yes would be enough. */
struct cure cure_for_npx(const struct site *site, const char *name);
