/* What happens when a command names a program. `tools`, `brief` and `check` all ask here. */
#pragma once

#include "env_probe/read/probe.h"

enum program_state {
    PROGRAM_FOUND, /* It would start, as far as files tell. */
    PROGRAM_MISSING,
    PROGRAM_UNKNOWN, /* We could not look, or the host's next command may add it. A note says so. */
};

struct program {
    const char *name;
    enum program_state state;
    const char *path; /* In the system tree, if it is found and not only the host has it. */
    /*
     * The file that really runs: `path`, or what is behind a version manager's shim. Its links are
     * not resolved. NULL if we cannot see through a shim, or the shell runs something of its own.
     */
    const char *target;
    const char *broken;  /* If it is missing though a file has its name: why that cannot start. */
    const char *warning; /* If it is found, but may not be what a model takes it for. */
    bool is_shim;        /* What it runs depends on the directory, on pins and on variables. */
    bool is_opaque_shim; /* It is found, but is a shim that may have nothing behind it. */
};

/* Takes a bare name. */
struct program program_find(struct probe *probe, const char *name);
/* What to type in place of a missing name, if that is found; else NULL. It may be several words. */
const char *program_instead(struct probe *probe, const char *name);
/* A warning if the program is a pip that belongs to another Python than the one on PATH. */
const char *program_pip_warning(struct probe *probe, const struct program *pip);
/* Whose implementation it is (see flavor.h), or NULL. */
const char *program_flavor(struct probe *probe, const struct program *program);
/* The version that it would report, such as "20.11.1", where files tell; else NULL. */
const char *program_version(struct probe *probe, const struct program *program);
/* The path of the Python that pip installs for, if that is not the one at `python`; else NULL. */
const char *program_pip_other_python(struct probe *probe, const struct program *pip,
                                     const char *python);
