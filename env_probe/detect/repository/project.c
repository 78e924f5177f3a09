#include "env_probe/detect/repository/project.h"

#include <errno.h>

#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/process.h"
#include "env_probe/read/walk.h"

int project_find(struct probe *probe, struct project *project) {
    *project = (struct project){.directory = "", .top = ""};
    /* Git, too, goes up from where the links lead. */
    int error = command_directory_resolved(probe, &project->directory);
    if (error)
        return error;
    project->repository = repository_find(probe, project->directory);
    project->top = project->repository.root ? project->repository.root : project->directory;
    *project = project_at(probe, *project, project->directory);
    return 0;
}

struct project project_at(struct probe *probe, struct project project, const char *directory) {
    project.directory = directory;
    project.folders = (struct texts){0};
    for (const char *folder = directory; folder && path_is_within(folder, project.top);
         folder = path_parent(probe, folder))
        texts_add(&probe->arena, &project.folders, folder);
    return project;
}

int project_file(struct probe *probe, const struct project *project, const char *folder,
                 const char *name, enum sys_file_kind kind, const char **path) {
    struct walk walk = walk_within(probe, project->top, folder, name);
    *path = walk.path;
    return walk.error || walk.kind == kind ? walk.error : EINVAL;
}

int project_text(struct probe *probe, const struct project *project, const char *folder,
                 const char *name, const char **text) {
    const char *path = NULL;
    *text = "";
    int error = project_file(probe, project, folder, name, SYS_REGULAR, &path);
    return error ? error : file_text(probe->real, path, text);
}

const char *project_first(struct probe *probe, const struct project *project, const char *names,
                          enum sys_file_kind kind) {
    struct texts list = texts_split(&probe->arena, names, ' ');
    const char *path = NULL;
    for (size_t i = 0; i < list.count; i++)
        if (project_file(probe, project, project->directory, list.items[i], kind, &path) == 0)
            return list.items[i];
    return NULL;
}

bool project_has_file(struct probe *probe, const struct project *project, const char *name) {
    const char *path = NULL;
    return project_file(probe, project, project->directory, name, SYS_REGULAR, &path) == 0;
}

bool project_has_folder(struct probe *probe, const struct project *project, const char *name) {
    const char *path = NULL;
    return project_file(probe, project, project->directory, name, SYS_DIRECTORY, &path) == 0;
}

const char *project_read(struct probe *probe, const struct project *project, const char *name) {
    const char *text = "";
    (void)project_text(probe, project, project->directory, name, &text);
    return text;
}

bool project_read_failed(int error) {
    return error && !file_is_absent(error) && error != EINVAL && error != EXDEV && error != ELOOP &&
           error != EFBIG;
}

bool project_is_read_only(struct probe *probe, const struct project *project) {
    int error = file_may_write(probe->real, project->directory);
    return error == EROFS || error == EACCES || error == EPERM;
}

bool project_forbids_execution(struct probe *probe, const struct project *project) {
    struct sys_mount mount;
    return file_mount(probe->real, project->directory, &mount) == 0 && mount.forbids_execution;
}
