/* Explains a command that has run, if the machine made it go wrong. */
#pragma once

#include "env_probe/hint/evidence.h"

enum { MAX_HINT_BYTES = 400 };

/* One line of UTF-8 with the cause and the fix, or NULL if there is nothing to say. */
const char *hint_for(struct probe *probe, const struct run *run);
