/* Whether the gems of a lock file are installed where Bundler looks. */
#pragma once

#include "env_probe/project/project.h"

/* `place` is Bundler's setting `path`, or NULL. One outside the checkout is not looked at. */
bool bundler_has_gems(const struct project *project, const char *lock, const char *place);
