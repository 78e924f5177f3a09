/* Which binaries a Linux system runs, judged by its own programs and not by its kernel. */
#pragma once

#include "env_probe/read/probe.h"

/* Each is NULL when unknown. */
struct userland {
    const char *target, *libc, *loader;
    bool needs_static; /* Ordinary dynamic builds do not start. */
};

struct userland userland_find(struct probe *probe);
/* NULL but for glibc. */
const char *userland_libc_version(struct probe *probe, const struct userland *userland);
