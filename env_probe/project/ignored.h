/* Whether a file that a line makes would show in `git status`. */
#pragma once

#include "env_probe/detect/repository/checkout.h"

/*
 * For a path counted from the checkout's directory. It reads the .gitignore files from there up,
 * and is true where there is no repository. In doubt it is false.
 */
bool git_ignores(struct probe *probe, const struct checkout *checkout, const char *path);
