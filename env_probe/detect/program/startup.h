/* Whether a file would start: its #! line, its interpreter and its loader. */
#pragma once

#include "env_probe/read/probe.h"

struct startup {
    const char *fault;    /* Why it is certain to fail. NULL if it starts, or we cannot tell. */
    bool fails_in_exec;   /* The kernel refuses it, so that a search of PATH can go on. */
    bool ends_in_cr;      /* The fault is that its #! line does. */
    bool is_out_of_reach; /* A workspace file names an interpreter where we may not look. */
    struct span missing;  /* The NAME of `#!/usr/bin/env NAME`, if it is not on PATH. */
    struct span script;   /* The start of the file, if it has a #! line. */
};

/* For an executable file. A fault holds no more of the file than one short name. */
struct startup startup_of(struct tree tree, const char *path);

/*
 * Why the file at an absolute path cannot start, such as "its interpreter python3.9 is gone"; also
 * a link to nothing, or no execute bit. NULL if it can, if it does not exist, or if we cannot tell.
 * Safe for workspace files: see reach.h. `env X` is looked up on the call's PATH.
 */
const char *program_cannot_start(struct tree tree, const char *path);
