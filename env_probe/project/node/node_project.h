/* What a package.json says, and how its dependencies are installed here. */
#pragma once

#include "env_probe/detect/repository/checkout.h"

struct node_project {
    bool is_there;
    const char *name;    /* May be NULL. */
    const char *manager; /* What to type for it: "npm", "pnpm", "npx --yes pnpm" and so on. */
    const char *install; /* The line that installs the dependencies. */
    struct texts dependencies;
    bool is_installed;
    bool has_build, has_test;
    bool tests_the_build; /* Its tests may run dist/, and do not build that first. */
};

/* Of the folder where commands run. */
struct node_project node_project_of(struct probe *probe, const struct checkout *checkout);
/* Whether a node_modules of the project, up to its top, has the package. */
bool node_project_has(struct probe *probe, const struct checkout *checkout, const char *package);
