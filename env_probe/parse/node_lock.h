/*
 * The packages in the lock file of npm, pnpm, yarn or bun, each as "name version". npm and pnpm
 * keep a file of the same form in node_modules, for what they have installed. A file that cannot be
 * followed gives fewer packages, or none.
 */
#pragma once

#include "env_probe/base/texts.h"

/* A package that npm nests in another is named "outer/node_modules/inner". One in a member's own
 * folder is left out. */
struct texts packages_in_npm_lock(struct arena *arena, struct span text);
struct texts packages_in_pnpm_lock(struct arena *arena, struct span text);
struct texts packages_in_yarn_lock(struct arena *arena, struct span text);
struct texts packages_in_bun_lock(struct arena *arena, struct span text);

/*
 * The versions of Node that a package's `engines` accept: raw, or NULL. Where the file has several
 * versions of the package, it is their ranges joined by "||". Only the manager's own layout of the
 * file is followed.
 */
const char *node_range_in_npm_lock(struct arena *arena, struct span text, const char *name);
const char *node_range_in_pnpm_lock(struct arena *arena, struct span text, const char *name);
