/* The one way in which a name or a path enters a command, so that it stays text. */
#pragma once

#include "env_probe/read/probe.h"

/* The text as one word of the commands' shell. Plain text is returned as it is. */
const char *shell_word(struct probe *probe, const char *text);
/* The same for a path, which must not look like an option. */
const char *shell_path(struct probe *probe, const char *path);
