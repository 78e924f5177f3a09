/* How a step starts Python: which one, with which sys.path, and on which code. */
#pragma once

#include "env_probe/detect/python/python_path.h"
#include "env_probe/line/line.h"

struct python_run {
    struct python python;
    struct python_launch launch;
    bool may_find_more; /* The line may have added to sys.path in a way that we did not follow. */
    const char *module; /* Of -m; else NULL. */
    const struct shell_word *arguments; /* The words after that module. */
    struct span code;                   /* Of -c, a heredoc or a script, as far as it is known. */
};

/* False if the step starts no Python, or none that we can follow. */
bool python_run_of(const struct step *step, struct python_run *run);
/* The Python that the step's program is, or that it names in its #! line, as pip does. */
bool python_of_step(const struct step *step, struct python *python);
/* The one that the step's program would get if it started python3, or else python. */
bool python_for_children(const struct step *step, struct python *python);
