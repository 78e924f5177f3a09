/* The terminal that the process's output goes to, and what it can show. */
#pragma once

#include "env_probe/read/probe.h"

/* A text is NULL where there is no such thing. */
struct terminal {
    bool is_interactive;
    const char *term, *program, *colorterm; /* The values of TERM, TERM_PROGRAM and COLORTERM. */
    const char *multiplexer, *color_depth, *emulator, *graphics;
    bool wants_no_color;
};

struct terminal terminal_find(struct probe *probe);
