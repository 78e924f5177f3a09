/* What the rules of a makefile offer. */
#pragma once

#include "env_probe/project/project.h"

/* The target that runs the tests, or NULL. */
const char *makefile_test_target(struct probe *probe, const char *makefile);
/* Sets `build` and `test`, where the makefile has them. */
void makefile_add_lines(struct project *project, const char *makefile);
