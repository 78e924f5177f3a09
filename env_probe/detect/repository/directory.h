/* The directory in which commands run. */
#pragma once

#include "env_probe/read/probe.h"

/* Gives its absolute path. Returns NULL, or a sentence that says why it is unavailable. */
const char *working_directory(struct probe *probe, const char **path);

/* What the model can do about that. */
#define WORKING_DIRECTORY_HINT "Create it again, or work in another directory by absolute paths."
