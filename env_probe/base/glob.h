/* File name patterns, as a workspace's list of members and .gitignore have them. */
#pragma once

#include "env_probe/base/text.h"

/* `*` is any part of a name and `?` one letter. A final `**` is any path. Brackets are literal. */
bool glob_matches(struct span pattern, struct span path);
