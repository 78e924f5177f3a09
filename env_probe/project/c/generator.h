/* What CMake and Meson have in common: both generate a build in a folder of its own. */
#pragma once

#include "env_probe/project/project.h"

/* Gives the source folder that a build folder was made for, as the tool recorded it; or NULL. */
typedef const char *source_reader(const struct project *project, const char *folder);

/*
 * The name of a folder that is this project's build, or is free. Some projects keep sources in
 * build/, and a checkout that was moved or copied brings its original's build. NULL if none is.
 */
const char *generator_folder(const struct project *project, source_reader *source_of);
/* What follows the first such call that starts a line, up to a closing bracket; or "". */
const char *generator_arguments(struct arena *arena, const char *text, const char *call);
/*
 * Moves the project up to the nearest folder whose `manifest` holds `call`, as only that of a whole
 * project does. Returns that file's text.
 */
const char *generator_find_top(struct project *project, const char *manifest, const char *call);
