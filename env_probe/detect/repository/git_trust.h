/* Git refuses another user's repository, unless safe.directory lists it: see git-config(1). */
#pragma once

#include "env_probe/detect/repository/repository.h"

/* True only if every git that has the rule would refuse. Always false on Windows. */
bool git_will_refuse(struct probe *probe, const struct repository *repository);
