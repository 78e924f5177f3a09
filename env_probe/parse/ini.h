/* Files of `key = value` lines under [sections]: pip.conf, and pyvenv.cfg, which has no section. */
#pragma once

#include "env_probe/base/texts.h"

/*
 * The last value of a key in a section, or above the first one for "". Its start is NULL if there
 * is none. Give the key in lower case with hyphens: as in pip, `--Some_Key` counts as `some-key`.
 */
struct span ini_value(struct span text, const char *section, const char *key);
/*
 * The lines of a value that goes on in indented lines, as in setup.cfg and tox.ini, without blank
 * ones and comments. The key must be spelt as in the file.
 */
struct texts ini_lines(struct arena *arena, struct span text, const char *section, const char *key);
