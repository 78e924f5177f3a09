/* Tells an error that this line met from one that it only printed, as `cat build.log` does. */
#pragma once

#include "env_probe/hint/rule.h"

/* Whether the failure's message may come from another machine, from a file, or from the line. */
bool may_be_quotation(const struct failure *failure);
