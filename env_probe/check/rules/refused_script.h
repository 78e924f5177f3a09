/* A sed or awk script such as /old/d, which a host refused because it looks like a path. */
#pragma once

#include "env_probe/base/text.h"

struct refused_script {
    const char *program; /* "sed" or "awk". NULL if the refusal had another cause. */
    const char *rewrite; /* The line with a space before each such script, if it is short. */
};

/*
 * Finds only scripts that can open no file and start no program: a new spelling must never get a
 * path past the host.
 */
struct refused_script refused_script_in(struct arena *arena, struct span line, struct span refusal);
