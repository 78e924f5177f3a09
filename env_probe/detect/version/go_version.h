#pragma once

#include "env_probe/detect/program/program.h"

/*
 * The version of the Go in the folder `root`. It is empty if unknown, and also if that Go would
 * hand the work to another toolchain, as it does from 1.21 on when go.mod asks for a newer one.
 */
struct span go_version(struct probe *probe, const char *root);
/* The version of a go that would use no other toolchain, whatever a module asks; else NULL. */
const char *go_fixed_version(struct probe *probe, const struct program *go);
/* Whether a Go of this version knows GOTOOLCHAIN. */
bool go_can_switch(const char *version);
