/* The projects one folder down, as in a workspace with a backend/ and a frontend/. */
#pragma once

#include "env_probe/detect/repository/checkout.h"

enum { MAX_SUBPROJECTS = 20 };

struct subprojects {
    size_t count;
    struct subproject {
        const char *name;
        struct texts managers;
    } items[MAX_SUBPROJECTS];
};

/* In the order of their names. A note says if there may be more. */
struct subprojects subprojects_find(struct probe *probe, const struct checkout *checkout);
