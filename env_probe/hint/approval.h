/* Keeps a fix within what the host's sandbox allows. */
#pragma once

#include "env_probe/read/probe.h"

/* The fix itself or, if the sandbox forbids it, the advice to have it approved. NULL stays NULL. */
const char *fix_within_sandbox(struct probe *probe, const char *fix);
