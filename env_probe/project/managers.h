/* The package managers that a project's files call for. */
#pragma once

#include "env_probe/project/table.h"

struct managers {
    struct texts names;
    bool is_incomplete; /* A file could not be read, so its language is left out. */
};

/*
 * For each language, the nearest folder with a `packageManager` or a lock file wins, and
 * without one the nearest manifest. Notes rival lock files, and managers that are not installed,
 * except where one of `projects` says itself what its lines need.
 */
struct managers managers_find(struct probe *probe, const struct checkout *checkout,
                              const struct project *projects);
/* The same for one link-free folder alone. The notes call it `name`. */
struct managers managers_of_subproject(struct probe *probe, const struct checkout *checkout,
                                       const char *name, const char *folder);
/* Whether the folder has a manager's lock file or manifest. */
bool managers_mark(struct probe *probe, const struct checkout *checkout,
                   const struct folder *folder);
