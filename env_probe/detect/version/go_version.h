#pragma once

#include "env_probe/read/probe.h"

/*
 * The version of the Go in the folder `root`. It is empty if unknown, and also if that Go would
 * hand the work to another toolchain, as it does from 1.21 on when go.mod asks for a newer one.
 */
struct span go_version(struct probe *probe, const char *root);
