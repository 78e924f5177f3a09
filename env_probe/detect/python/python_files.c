#include "env_probe/detect/python/python_files.h"

#include <errno.h>

#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/process.h"
#include "env_probe/read/reach.h"
#include "env_probe/read/variables.h"

enum { MAX_BYTES = 256 << 10 };
enum { PASSWD_USER = 2, PASSWD_HOME = 5 };

bool python_is_in_workspace(struct tree tree, const char *path) {
    const char *workspace = NULL;
    /* On Windows we cannot follow links, so we could not tell where a path leads. */
    if (*tree.root || tree.probe->platform == SYS_WINDOWS ||
        command_directory(tree.probe, &workspace) != 0)
        return false;
    return path_is_within(path, workspace) ||
           (command_directory_resolved(tree.probe, &workspace) == 0 &&
            path_is_within(path, workspace));
}

bool python_leaves_workspace(struct tree tree, const char *path) {
    return python_is_in_workspace(tree, path) && reach_of(tree.probe, path) == REACH_PRIVATE;
}

int python_read(struct tree tree, const char *path, struct span *text) {
    *text = span_of("");
    if (python_leaves_workspace(tree, path))
        return EXDEV;
    int error = file_start(tree, path, MAX_BYTES, text);
    if (text->length < MAX_BYTES)
        return error;
    *text = span_of("");
    return EFBIG;
}

static struct span field_of(struct span line, int index) {
    struct span field = {0};
    for (int i = 0; i <= index; i++)
        if (!span_next(&line, ':', &field))
            return span_of("");
    return field;
}

int python_home_folder(struct probe *probe, const char **folder) {
    *folder = variable_get(probe, probe->platform == SYS_WINDOWS ? "USERPROFILE" : "HOME");
    if (*folder)
        return 0;
    const char *user = arena_format(&probe->arena, "%u", (unsigned)sys_user());
    struct span users;
    int error = file_bytes(probe->system, "/etc/passwd", &users);
    for (struct span line; span_next(&users, '\n', &line);)
        if (span_is(field_of(line, PASSWD_USER), user)) {
            *folder = span_copy(&probe->arena, field_of(line, PASSWD_HOME));
            return 0;
        }
    return error ? error : ENOENT;
}
