/* What the files that each follow one kind of shim have in common. */
#pragma once

#include "env_probe/detect/program/shim.h"

/* A script in ROOT/shims that hands its name to a version manager. */
struct shim {
    struct probe *probe;
    const char *manager, *root, *name;
};

struct behind behind_pyenv(const struct shim *shim);
struct behind behind_rbenv(const struct shim *shim);
struct behind behind_asdf(const struct shim *shim);
/* These give `path` as the target if the file is none of theirs. */
struct behind behind_rustup(struct probe *probe, const char *path);
struct behind behind_macos_stub(struct probe *probe, const char *path);

/* These give a fault only where the program is certain to be absent. */
struct behind shim_try_file(struct probe *probe, const char *path, const char *fault);
/* The version called "system": the first match on PATH that is not this shim. */
struct behind shim_try_system(const struct shim *shim, const char *fault);

/* Whether there is certain to be nothing of that name in the folder, which may be NULL. */
bool shim_lacks(struct probe *probe, const char *folder, const char *name);
/* Whether a version from an untrusted file can name only a folder below the manager's own. */
bool shim_is_safe_version(const char *version);
