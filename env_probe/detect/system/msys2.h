/* MSYS2, and Git Bash, which is built on it. */
#pragma once

#include "env_probe/read/probe.h"

bool msys2_active(struct probe *probe);
/* C:\Users becomes /c/Users. */
const char *msys2_path(struct probe *probe, const char *path);
