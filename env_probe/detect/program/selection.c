#include "env_probe/detect/program/selection.h"

#include <errno.h>

#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/process.h"
#include "env_probe/read/reach.h"

const char *selection_start(struct probe *probe) {
    const char *folder = NULL;
    return command_directory_resolved(probe, &folder) == 0 ? folder : NULL;
}

int selection_read(struct probe *probe, const char *folder, const char *name, const char **text) {
    const char *path = path_in(probe, folder, name);
    struct sys_file file;
    *text = "";
    int error = file_stat_link(probe->real, path, &file);
    if (!error && file.kind == SYS_LINK && reach_of(probe, path) != REACH_WORKSPACE)
        return EPERM;
    if (!error)
        error = file_text(probe->real, path, text);
    return file_is_absent(error) ? ENOENT : error;
}

int selection_nearest(struct probe *probe, const char *name, const char **text) {
    const char *folder = selection_start(probe);
    int error = folder ? ENOENT : EIO;
    *text = "";
    for (; folder && error == ENOENT; folder = path_parent(probe, folder))
        error = selection_read(probe, folder, name, text);
    return error;
}

int selection_setting(struct probe *probe, const char *folder, const char *name,
                      const char **text) {
    int error = file_text(probe->system, path_in(probe, folder, name), text);
    return file_is_absent(error) ? ENOENT : error;
}
