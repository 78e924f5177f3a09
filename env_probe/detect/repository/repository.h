/* The git repository that commands would find. The rules are those of git's setup.c. */
#pragma once

#include "env_probe/read/probe.h"

/* Each text is NULL when unknown; `root` also when there is no repository. */
struct repository {
    const char *root, *branch, *commit;
    const char *holder;           /* The folder that has the .git: the root, or one above it. */
    const char *git_directory;    /* That .git, or what it names if it is a file. */
    const char *common_directory; /* What that shares with the other work trees. */
    const char *damage;           /* What is wrong with a .git on the way, as a note. */
};

/* The work tree that holds `directory`, which must be free of links. */
struct repository repository_find(struct probe *probe, const char *directory);
