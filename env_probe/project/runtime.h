/* Whether a language's runtime is new enough for a project, and which other one here is. */
#pragma once

#include "env_probe/project/project.h"

struct runtime {
    const char *path; /* Absolute. NULL if there is none. */
    const char
        *typed; /* Its bare name if that is on PATH, as python3.12 is; else its quoted path. */
    const char *version;
};
/*
 * The newest python3, node, go, cargo, rustc, java or ruby on this machine that meets the
 * requirement: on PATH under a versioned name, or where nvm, pyenv, uv, rustup and so on keep it.
 */
struct runtime runtime_that_fits(struct probe *probe, const char *program, const char *requirement);
/* How to use that one, in words: "use python3.12". NULL if there is none. */
const char *runtime_advice(struct probe *probe, const char *program, const char *requirement);

struct runtime_check {
    const char *program;     /* "node" */
    const char *version;     /* Of the one that the lines use. NULL for the one on PATH. */
    const char *requirement; /* As the file has it. NULL checks nothing. */
    const char *source;      /* "package.json" */
    const char *signs;       /* Those of the problem, separated by '|'. */
    const char *programs;    /* Those of the problem. */
};
/*
 * For `examine`. If the runtime is too old, reports "old_runtime", names one that fits if it is
 * here, and returns true: "package.json asks for node >=20, but node is 18.19.0".
 */
bool runtime_report_if_old(struct project *project, struct runtime_check check);
