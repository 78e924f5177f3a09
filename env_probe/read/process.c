#include "env_probe/read/process.h"

#include <string.h>

#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

bool process_is_privileged(void) {
    return sys_user() == 0;
}

const char *process_program(struct probe *probe, uint32_t pid) {
    char path[SYS_PATH_SIZE];
    return sys_process_program(probe->system.root, pid, path) == 0
               ? span_copy(&probe->arena, span_of(path))
               : NULL;
}

int command_directory(struct probe *probe, const char **path) {
    const char *workspace = probe->directory ? probe->directory : probe->call.workspace;
    *path = workspace;
    if (workspace && path_is_absolute(workspace))
        return 0;
    char absolute[SYS_PATH_SIZE];
    int error = sys_current_directory(absolute);
    if (!error && workspace && strcmp(workspace, ".") != 0)
        error = path_join(absolute, absolute, workspace);
    *path = probe->directory = error ? NULL : span_copy(&probe->arena, span_of(absolute));
    return error;
}

int command_directory_resolved(struct probe *probe, const char **path) {
    *path = probe->resolved_directory ? probe->resolved_directory : "";
    if (**path)
        return 0;
    const char *given = NULL;
    int error = command_directory(probe, &given);
    if (!error)
        error = file_resolve(probe->real, given, path);
    probe->resolved_directory = *path;
    return error;
}
