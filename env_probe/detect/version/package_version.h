/* The version of a build tool, from the record of the package manager that installed it. */
#pragma once

#include "env_probe/read/probe.h"

/* For gcc, clang, cmake, make and git, at a path that is free of links. Empty if unknown. */
struct span package_version_of(struct probe *probe, const char *path);
