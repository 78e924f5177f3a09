/* The folders whose files describe the project in which commands run. */
#pragma once

#include "env_probe/detect/repository/repository.h"

struct project {
    const char *directory; /* Where commands run, free of links. */
    const char *top;       /* Nothing outside it is looked at: the git root, or the workspace. */
    struct repository repository;
    /* `directory`, then its parents up to the git root: a monorepo keeps its lock files there. */
    struct texts folders;
};

/* Returns 0, or an errno value; then the project has no folders. */
int project_find(struct probe *probe, struct project *project);
/* The same project as seen from another link-free folder below its top. */
struct project project_at(struct probe *probe, struct project project, const char *directory);

/*
 * Where `name`, counted from a link-free folder of the project, leads if that is a file of the
 * wanted kind. It never looks outside the project: a link that leads out gives EXDEV, whether or
 * not its target exists. Another kind of file gives EINVAL.
 */
int project_file(struct probe *probe, const struct project *project, const char *folder,
                 const char *name, enum sys_file_kind kind, const char **path);
/* Whether the folder where commands run has such a file, or such a folder. */
bool project_has_file(struct probe *probe, const struct project *project, const char *name);
bool project_has_folder(struct probe *probe, const struct project *project, const char *name);
/* The first of the space-separated names that is of that kind there, or NULL. */
const char *project_first(struct probe *probe, const struct project *project, const char *names,
                          enum sys_file_kind kind);
/* The text of a file there, or "". */
const char *project_read(struct probe *probe, const struct project *project, const char *name);
/* The text of such a file, or "" with an error. */
int project_text(struct probe *probe, const struct project *project, const char *folder,
                 const char *name, const char **text);
/* Whether such an error says nothing about the file, as opposed to a missing or unusable one. */
bool project_read_failed(int error);

/* These are false when we cannot tell. */
bool project_is_read_only(struct probe *probe, const struct project *project);
bool project_forbids_execution(struct probe *probe, const struct project *project);
