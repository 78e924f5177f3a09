/* What git has stopped in the middle of. */
#pragma once

#include "env_probe/detect/repository/repository.h"

struct git_operation {
    const char *name;   /* The git command, such as "rebase". NULL if none, or if unknown. */
    const char *advice; /* How to go on with no editor, as a note. */
};

struct git_operation git_operation_find(struct probe *probe, const struct repository *repository);
