/* The version of a build tool, from the record of the package manager that installed it. */
#pragma once

#include "env_probe/read/probe.h"

/* For gcc, clang, cmake, make, meson, mvn and git, at a link-free path. Empty if unknown. */
struct span package_version_of(struct probe *probe, const char *path);
