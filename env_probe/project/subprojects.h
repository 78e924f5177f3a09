/* The projects up to two folders down, as in a monorepo. Only the names of their files are read. */
#pragma once

#include "env_probe/project/project.h"

enum { MAX_SUBPROJECTS = 20 };

struct subprojects {
    size_t count;
    struct subproject {
        const char *name; /* Relative, such as "services/api". It is one short line. */
        const char *path; /* Free of links. */
        const struct ecosystem *ecosystem; /* The first that has its manifest there, or NULL. */
    } items[MAX_SUBPROJECTS];
    bool has_more; /* The search stopped at a limit, which a note names. */
};

/* The nearer ones first, and then by name. What lies inside one of them is left out. */
struct subprojects subprojects_find(struct probe *probe, const struct checkout *checkout);
