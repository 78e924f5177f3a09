/* Explains a command that has run, if the machine made it go wrong. */
#pragma once

#include "env_probe/hint/run.h"
#include "env_probe/read/probe.h"

enum {
    MAX_HINT_BYTES = 400,
    OUTPUT_END_BYTES =
        16 * 1024, /* Only this much of the output's start, and of its end, is read. */
};

/* One line of UTF-8 with the cause and the fix, or NULL if there is nothing to say. */
const char *hint_for(struct probe *probe, struct run run);
