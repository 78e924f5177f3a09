/* What a Python project's own files say about installing and testing it. */
#pragma once

#include "env_probe/detect/repository/checkout.h"
#include "env_probe/parse/toml.h"

struct python_project {
    bool is_there;
    struct toml settings; /* pyproject.toml */
    const char *name;     /* As installers compare it. NULL if it is unknown. */
    bool is_installable;  /* `pip install -e .` can work. */

    /* What holds the tools for its tests. The names come from our own tables. */
    const char *extra, *group;
    struct texts requirement_files;

    struct texts dependencies; /* The names of pyproject.toml's own, less those with markers. */
    struct texts packages;     /* Those, and the same of the extra, the group and the files. */
    struct texts poetry_tools; /* Those of Poetry's group for tests, which pip cannot read. */
    bool
        has_limits; /* A name alone would not say all of a requirement: it has a cap or an extra. */
    bool has_tests;
    const char *tests; /* What to pass to pytest, or NULL if it finds them alone. */
};

/* Of the folder where commands run. */
struct python_project python_project_of(struct probe *probe, const struct checkout *checkout);
/* The folder that holds one of the project's own top-level modules: ".", "src", or NULL. */
const char *python_project_home_of(struct probe *probe, const struct checkout *checkout,
                                   const char *module);
