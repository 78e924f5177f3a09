/* What a package.json says. All of it is raw and untrusted. A text that it lacks is NULL. */
#pragma once

#include "env_probe/base/texts.h"

struct package_json {
    bool is_valid; /* If not, the rest is empty. */
    const char *name, *version;
    const char *entry; /* The file that an import of the package loads. */
    /* The names of those that an install must leave in node_modules, up to 500 of each kind. */
    struct texts dependencies, dev_dependencies;
    struct texts script_names, scripts; /* Up to 500, with short names. */
    struct texts workspaces;            /* Patterns of folders. */
    const char *node_range;             /* From `engines`, else from `devEngines`. */
    const char *pnpm_range;             /* From `engines`. */
    /* From `packageManager`, which gives a version, else from `devEngines`, which gives a range. */
    const char *manager, *manager_version, *manager_range;
    bool has_dev_engines;
    bool fetches_node; /* `devEngines` has pnpm fetch the Node that runs the scripts. */
};

struct package_json package_json_parse(struct arena *arena, struct span text);
const char *package_json_script(const struct package_json *package, const char *name);

/* The patterns under `packages` in a pnpm-workspace.yaml. */
struct texts pnpm_workspace_patterns(struct arena *arena, struct span text);
/* Whether such patterns take in a folder, given as a relative path such as "packages/a". */
bool workspace_includes(const struct texts *patterns, const char *folder);
