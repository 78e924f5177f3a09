/* What one build of a shell lacks, where that differs between the versions in use. */
#pragma once

#include "env_probe/detect/shell/command_shell.h"

/* Adds to `unsupported` only what the program's own strings prove. */
void shell_add_version_lacks(struct probe *probe, struct command_shell *shell);
