/* Commands that delete or overwrite. No hint aims one of them at another file. */
#pragma once

#include "env_probe/hint/typed.h"

bool does_harm(const struct typed *command);
/* Whether this command or a later one does, or redirects its output into a relative path. */
bool line_does_harm(const struct typed *commands);
/* The same for the text of a script, by its words alone. */
bool code_does_harm(const char *code);
