/* What must be installed so that a Python project's tests can run. */
#pragma once

#include "env_probe/project/python/manifest.h"

enum python_owner { OWNER_PIP, OWNER_UV, OWNER_POETRY };

struct python_packages {
    enum python_owner owner;
    /* What `setup` must ask for, beyond what the owner installs anyway. All are short and plain. */
    struct texts extras, groups, files;
    bool has_all_extras; /* `extras` stands for all of them, but for those for docs and the like. */
    struct texts named;  /* Requirements that no table or file gives the owner: "pytest<9". */
    bool are_too_many;   /* Some dependencies did not fit in `named`, or are not plain. */
    bool has_hashes;     /* One of the files has, so pip takes nothing else on that line. */
    struct texts names;  /* All that `setup` brings, as installers compare them. No markers. */
    struct texts limited, limits; /* Those of `names` that must have some version, and which. */
    bool has_pytest;              /* Itself, or through a plugin. */
    struct texts covered;         /* The extras, groups and files whose packages are in `names`. */
};

/* Adds the project's dependencies, what its owner installs by default, and its tools for tests. */
void python_packages_choose(struct python_packages *packages,
                            const struct python_manifest *manifest);

/* What any requirements file of the project asks of a package, such as "six==1.16"; or NULL. */
const char *python_requirement_of(const struct python_manifest *manifest, const char *package);

/* ---- In sets.c. Each does nothing, and gives false, for a set that the project lacks. ---- */

struct choice {
    struct python_packages *packages;
    const struct python_manifest *manifest;
};

/* Counts requirements that the owner installs without being told. */
void choice_count(struct choice choice, struct texts requirements);
/* Has the line name those that nothing else brings. Gives false if one was left out. */
bool choice_name(struct choice choice, struct texts requirements);
bool choice_add_extra(struct choice choice, const char *name);
/* A default group is counted, but the line need not ask for it. */
bool choice_add_group(struct choice choice, const char *name, bool is_default);
bool choice_add_file(struct choice choice, const char *path);
/* The requirements in one of Poetry's own tables, such as "group.dev.dependencies". */
struct texts choice_poetry_table(struct choice choice, const char *table);

/* ---- In recipes.c: what the project's own runners and CI install before they test. ---- */

/* The extras and groups that they ask for. */
void choice_add_recipe_sets(struct choice choice);
/* The packages and files that tox or Hatch list. */
void choice_add_recipe_packages(struct choice choice);
