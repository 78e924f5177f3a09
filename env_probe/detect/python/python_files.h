/* Reads the files of a Python, which are untrusted where its venv lies in the workspace. */
#pragma once

#include "env_probe/read/probe.h"

/* Whether a path lies in the workspace. Only its text is compared. */
bool python_is_in_workspace(struct tree tree, const char *path);
/* Whether it lies there, but its links lead out. Looking at it would tell what exists outside. */
bool python_leaves_workspace(struct tree tree, const char *path);
/* Reads a file of at most 256 KiB. Gives EXDEV for one that leaves the workspace. */
int python_read(struct tree tree, const char *path, struct span *text);
/* What Python takes ~ for. Gives ENOENT if this user has no home. */
int python_home_folder(struct probe *probe, const char **folder);
