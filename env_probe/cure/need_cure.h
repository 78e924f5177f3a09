/* What to do about a missing program that a project's lines need. */
#pragma once

#include "env_probe/cure/cure.h"
#include "env_probe/project/project.h"

/* It has no `why` unless the program is certain to be missing. */
struct cure cure_for_need(const struct site *site, const struct project *project,
                          const struct need *need);
