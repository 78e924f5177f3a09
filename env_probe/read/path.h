/* Paths, by the rules of the platform. Functions that return int give 0 or an errno value. */
#pragma once

#include "env_probe/read/probe.h"

bool path_is_separator(char letter);
bool path_is_absolute(const char *path);
/* What follows the last separator. */
const char *path_base(const char *path);
/* `joined` may be `directory` itself. */
int path_join(char joined[SYS_PATH_SIZE], const char *directory, const char *name);
/*
 * The same, in the call's memory and with no limit: a path that is too long fails when it is used.
 */
const char *path_in(struct probe *probe, const char *directory, const char *name);
/* The directory that holds `path`, or NULL for a root, for NULL and when out of memory. */
const char *path_parent(struct probe *probe, const char *path);
/*
 * Whether `path` is `directory` or lies under it. Only the text is compared: resolve links first.
 */
bool path_is_within(const char *path, const char *directory);
/* The relative path from one link-free absolute folder to a path: "." or such as "../docs". */
const char *path_between(struct probe *probe, const char *from, const char *to);
/* Cuts off the last name. Returns false at a root. */
bool path_to_parent(char *path);
/* Follows every link as if `root` were "/", and gives the path without `root`. */
int path_resolve(const char *root, const char *path, char resolved[SYS_PATH_SIZE]);
