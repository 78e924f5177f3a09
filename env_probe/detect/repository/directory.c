#include "env_probe/detect/repository/directory.h"

#include <errno.h>

#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/process.h"

const char *working_directory(struct probe *probe, const char **path) {
    int error = command_directory(probe, path);
    if (error)
        return arena_format(&probe->arena, "The working directory is unavailable: %s",
                            error == ENOENT ? "it has been deleted" : text_of_error(error));
    if (!probe->call.workspace)
        return NULL;
    /* Add a closing separator, so that the lookup fails for anything but a directory. */
    error = file_may_execute(probe->real, path_in(probe, *path, ""));
    /* If we are only forbidden to look, the host's commands may still run there. */
    if (!file_is_absent(error) && error != ENAMETOOLONG)
        return NULL;
    return arena_format(&probe->arena, "The workspace %.1024s is unavailable: %s", *path,
                        text_of_error(error));
}
