/* Files with one setting a line: Java's release, go.env, a C header. */
#pragma once

#include "env_probe/base/text.h"

/*
 * The value on the first line that starts with `key` and then a blank or '=', without its quotes.
 * Empty if there is no such line.
 */
struct span setting_in(const char *text, const char *key);
/* The letters, digits and "._+-" that the text starts with. */
struct span setting_word(struct span text);
