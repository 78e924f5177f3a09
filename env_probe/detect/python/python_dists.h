/* The packages that are installed for a Python, by the names of their metadata folders. */
#pragma once

#include "env_probe/detect/python/python_modules.h"

/* A package's name as installers compare it: in lower case, with '_' for '-' and '.'. */
const char *python_dist_name(struct arena *arena, struct span name);
bool python_has_dist(const struct python_path *path, const char *name);
/* For a package in site-packages: its metadata folder. NULL if it is not there. */
const char *python_dist_folder(const struct python_path *path, const char *name);

/* All the packages of one folder, for those who look up many. Each name is a python_dist_name. */
struct python_dists {
    struct python_dist {
        const char *name, *version;
    } *items;
    size_t count;
};
struct python_dists python_dists_in(const struct python_folder *folder);
const struct python_dist *python_dists_find(struct arena *arena, const struct python_dists *dists,
                                            const char *name);

/* The version of the package that holds an installed module, or NULL. */
const char *python_module_version(const struct python_path *path, const char *name,
                                  const struct python_module *module);
/* Whether an editable install makes this Python import from the folder, or from one in it. */
bool python_imports_from(const struct python_path *path, const char *folder);
