/* Facts about this process and its ancestors. */
#pragma once

#include "env_probe/read/probe.h"

/* Whether the process runs as root, or elevated on Windows. */
bool process_is_privileged(void);
/* The path of the program that a process runs, or NULL. */
const char *process_program(struct probe *probe, uint32_t pid);
/* Where commands run, as an absolute path: the workspace, else the process's directory. */
int command_directory(struct probe *probe, const char **path);
/* The same, free of links. It is resolved once, so all of a call's answers have the same bound. */
int command_directory_resolved(struct probe *probe, const char **path);
