/* Shims: programs that only choose another and run it, as those of version managers do. */
#pragma once

#include "env_probe/read/probe.h"

/* What is behind a shim. With neither a target nor a fault, we cannot tell. */
struct behind {
    const char *target;
    const char *fault;   /* Why it is certain to fail. It quotes nothing from the workspace. */
    const char *warning; /* Why it may fail. */
};

/* `script` is the start of the file, if it has a #! line. What is no shim is its own target. */
struct behind shim_follow(struct probe *probe, const char *path, struct span script);
