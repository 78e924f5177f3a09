#pragma once

#include "env_probe/base/texts.h"

/* Whether the output says that Python could not import one of these top-level modules. */
bool output_lacks_module(struct span output, const struct texts *modules);
