/* The files by which a folder, or one above it, selects the version of a toolchain. */
#pragma once

#include "env_probe/read/probe.h"

/* Where commands run, with its links resolved. NULL if that is unknown. */
const char *selection_start(struct probe *probe);
/* Reads one such file. ENOENT if there is none; EPERM for a link out of the workspace. */
int selection_read(struct probe *probe, const char *folder, const char *name, const char **text);
/* The same for the nearest one, from where commands run up to the root. */
int selection_nearest(struct probe *probe, const char *name, const char **text);
/* Reads a file of the manager's own, in the system tree. ENOENT if there is none. */
int selection_setting(struct probe *probe, const char *folder, const char *name, const char **text);
