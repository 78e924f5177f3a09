#pragma once

#include "env_probe/read/probe.h"

/* Whose implementation the command `name` at `path` is (gnu, bsd, busybox, ...), or NULL. */
const char *flavor_of(struct probe *probe, const char *name, const char *path);
