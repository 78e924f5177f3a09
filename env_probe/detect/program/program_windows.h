/* How the shells of Windows look up a name. Each has a way of its own. */
#pragma once

#include "env_probe/detect/program/program.h"
#include "env_probe/read/search_path.h"

/* `shell` is the command shell's name, or "" for none. */
struct path_search windows_search_start(struct probe *probe, const char *shell, const char *name);
/* Whether the host runs commands through WSL's launcher, so that Windows' PATH tells nothing. */
bool windows_runs_commands_in_wsl(struct probe *probe);
/* Warns of a found program that the shell hides, or that is not what its name suggests. */
void windows_review(struct probe *probe, const char *shell, struct program *program);
