/* What a Python project's manifests say of the project itself. */
#pragma once

#include "env_probe/detect/repository/checkout.h"
#include "env_probe/parse/toml.h"

struct python_manifest {
    struct probe *probe;
    struct checkout checkout;
    struct toml settings;        /* pyproject.toml */
    const char *script, *config; /* The text of setup.py and setup.cfg, or "". */
    bool is_unreadable;          /* pyproject.toml is there, but malformed or too large. */
    const char *name;            /* As installers compare it. NULL if it is unknown. */
    bool is_installable;         /* `pip install -e .` can work. */
    const char *requires_python, *requires_source; /* Raw, and the file that has it; or NULL. */
};

struct python_manifest python_manifest_of(struct probe *probe, const struct checkout *checkout);

/* The names in a folder of the project. */
struct texts python_names_in(const struct python_manifest *manifest, const char *folder);
/* The folder that holds one of the project's own top-level modules: ".", "src", or NULL. */
const char *python_home_of(struct probe *probe, const struct checkout *checkout,
                           const char *module);
/* The top-level module that the project ships, or NULL. Of several, it gives one. */
const char *python_main_module(const struct python_manifest *manifest);
/* Whether it is built by setuptools, whose editable install leaves NAME.egg-info in the tree. */
bool python_uses_setuptools(const struct python_manifest *manifest);
/* Whether Poetry would fail to find a package of the project's name, as in most applications. */
bool python_lacks_poetrys_package(const struct python_manifest *manifest);
