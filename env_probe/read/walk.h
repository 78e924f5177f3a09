/*
 * Follows a path and its links without looking at anything outside one folder. The tool needs no
 * permission, so a link or a `..` in a workspace must not tell what exists elsewhere.
 */
#pragma once

#include "env_probe/read/probe.h"

struct walk {
    int error; /* 0, or an errno value. EXDEV if the path leads out of the folder. */
    /* Where it leads, free of links. With EXDEV, the path outside, which was not looked at. */
    const char *path;
    enum sys_file_kind kind;
    const char *link; /* If the last name is a link: its own path. */
};

/* `top` and `from` are absolute and free of links. A relative `name` counts from `from`. */
struct walk walk_within(struct probe *probe, const char *top, const char *from, const char *name);
