#pragma once

#include "env_probe/read/probe.h"

/* The kind of container that the process runs in, or NULL. */
const char *container_kind(struct probe *probe);
/* 1 or 2 under the Windows Subsystem for Linux, else 0. */
int wsl_version(struct probe *probe);
