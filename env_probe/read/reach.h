/*
 * Where a path that a workspace file names may lead us. Workspace files are untrusted, so an answer
 * must not tell whether such a path exists, unless anybody may know that.
 */
#pragma once

#include "env_probe/read/probe.h"

enum reach {
    REACH_WORKSPACE, /* It stays in the workspace, through all its links. */
    REACH_PUBLIC,    /* It names a file on PATH, or in a standard folder of programs or loaders. */
    REACH_PRIVATE,   /* Anywhere else: do not look. */
};

/* Takes an absolute path, and looks at nothing outside the workspace. */
enum reach reach_of(struct probe *probe, const char *path);
/* The same for a path that `file` names. Only a file of the workspace's is held back. */
enum reach reach_from(struct tree tree, const char *file, const char *path);
/* Whether the file is, or may be, one of the workspace's. */
bool reach_is_untrusted(struct tree tree, const char *path);
