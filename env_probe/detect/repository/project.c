#include "env_probe/detect/repository/project.h"

#include <errno.h>
#include <string.h>

#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/process.h"

enum { MAX_NAMES_WALKED = 32 };

static const char *top_of(const struct project *project) {
    return project->repository.root ? project->repository.root : project->directory;
}

int project_find(struct probe *probe, struct project *project) {
    *project = (struct project){.directory = ""};
    const char *given = NULL;
    int error = command_directory(probe, &given);
    /* Git, too, goes up from where the links lead. */
    if (!error)
        error = file_resolve(probe->real, given, &project->directory);
    if (error)
        return error;
    project->repository = repository_find(probe, project->directory);
    const char *top = top_of(project);
    for (const char *folder = project->directory; folder && path_is_within(folder, top);
         folder = path_parent(probe, folder))
        texts_add(&probe->arena, &project->folders, folder);
    return 0;
}

int project_file(struct probe *probe, const struct project *project, const char *folder,
                 const char *name, enum sys_file_kind kind, const char **path) {
    const char *top = top_of(project);
    struct sys_file file = {.kind = SYS_DIRECTORY};
    struct span rest = span_of(name);
    struct span part;
    *path = folder;
    for (int walked = 0; span_next(&rest, '/', &part); walked++) {
        if (walked == MAX_NAMES_WALKED)
            return ELOOP;
        if (!part.length || span_is(part, "."))
            continue;
        const char *next = span_is(part, "..")
                               ? path_parent(probe, *path)
                               : path_in(probe, *path, span_copy(&probe->arena, part));
        if (!next || !path_is_within(next, top))
            return EXDEV;
        const char *target = NULL;
        int error = file_stat_link(probe->real, next, &file);
        if (!error && file.kind == SYS_LINK)
            error = file_read_link(probe->real, next, &target);
        if (error)
            return error;
        if (!target) {
            *path = next;
            continue;
        }
        if (path_is_absolute(target)) {
            if (!path_is_within(target, top))
                return EXDEV;
            *path = top;
            target += strlen(top);
        }
        file.kind = SYS_DIRECTORY;
        rest = span_of(arena_format(&probe->arena, "%s/%s", target, rest.start ? rest.start : ""));
    }
    return file.kind == kind ? 0 : EINVAL;
}

int project_text(struct probe *probe, const struct project *project, const char *folder,
                 const char *name, const char **text) {
    const char *path = NULL;
    *text = "";
    int error = project_file(probe, project, folder, name, SYS_REGULAR, &path);
    return error ? error : file_text(probe->real, path, text);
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
