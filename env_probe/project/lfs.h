/* The files that Git LFS keeps. Where it did not fetch them, a short text stands in for each. */
#pragma once

#include "env_probe/project/project.h"

/* Reports such pointers, for the project of a repository. */
void lfs_examine(struct project *git);
