/* The folders of the checkout in which commands run, and reads that stay inside it. */
#pragma once

#include "env_probe/detect/repository/repository.h"

struct checkout {
    const char *directory; /* Where commands run, free of links. */
    const char *top;       /* Nothing outside it is looked at: the git root, or the workspace. */
    struct repository repository;
    /* `directory`, then its parents up to the git root: a monorepo keeps its lock files there. */
    struct texts folders;
};

/* Returns 0, or an errno value; then the checkout has no folders. */
int checkout_find(struct probe *probe, struct checkout *checkout);
/* The same checkout as seen from another link-free folder below its top. */
struct checkout checkout_at(struct probe *probe, struct checkout checkout, const char *directory);
/* The same, but if that folder is in a clone or a worktree further down, the checkout is that. */
struct checkout checkout_innermost(struct probe *probe, struct checkout checkout,
                                   const char *directory);

/*
 * Where `name`, counted from a link-free folder of the checkout, leads if that is a file of the
 * wanted kind. It never looks outside the checkout: a link that leads out gives EXDEV, whether or
 * not its target exists. Another kind of file gives EINVAL.
 */
int checkout_file(struct probe *probe, const struct checkout *checkout, const char *folder,
                  const char *name, enum sys_file_kind kind, const char **path);
/* Whether the folder where commands run has such a file, or such a folder. */
bool checkout_has_file(struct probe *probe, const struct checkout *checkout, const char *name);
bool checkout_has_folder(struct probe *probe, const struct checkout *checkout, const char *name);
/* The first of the space-separated names that is of that kind there, or NULL. */
const char *checkout_first(struct probe *probe, const struct checkout *checkout, const char *names,
                           enum sys_file_kind kind);
/* The text of a file there, or "". */
const char *checkout_read(struct probe *probe, const struct checkout *checkout, const char *name);
/* The text of such a file, or "" with an error. */
int checkout_text(struct probe *probe, const struct checkout *checkout, const char *folder,
                  const char *name, const char **text);
/* Whether such an error says nothing about the file, as opposed to a missing or unusable one. */
bool checkout_read_failed(int error);

/* These are false when we cannot tell. */
bool checkout_is_read_only(struct probe *probe, const struct checkout *checkout);
bool checkout_forbids_execution(struct probe *probe, const struct checkout *checkout);
