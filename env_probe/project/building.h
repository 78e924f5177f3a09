/* What the ecosystems that compile have in common. */
#pragma once

#include "env_probe/project/project.h"

struct jobs {
    unsigned count; /* How many compilers may run at once, by CPUs and memory. At least 1. */
    bool has_quota; /* The container has fewer CPUs than a tool that counts them finds. */
};
struct jobs building_jobs(struct probe *probe);
/* The text of a file in one of the checkout's folders, or "". */
const char *building_read(const struct project *project, const char *folder, const char *name);
/* Whether commands may download a toolchain, and keep it outside the workspace. */
bool building_may_download(const struct probe *probe);
