/* Which options one build of BusyBox has. They differ between distributions. */
#pragma once

#include "env_probe/read/probe.h"

/*
 * Whether the program's strings prove that it lacks an option: a long one such as --include, one of
 * find's such as -printf, or a letter. For a letter, `getopt_start` is how the applet's getopt
 * string starts.
 */
bool busybox_lacks(struct probe *probe, const char *path, const char *option,
                   const char *getopt_start);
