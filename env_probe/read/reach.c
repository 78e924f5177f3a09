#include "env_probe/read/reach.h"

#include <errno.h>

#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/process.h"
#include "env_probe/read/search_path.h"
#include "env_probe/read/walk.h"

/* From the Filesystem Hierarchy Standard, and Homebrew's prefix on Apple silicon. */
static const char standard_folders[] = "/bin /sbin /usr/bin /usr/sbin /usr/local/bin "
                                       "/usr/local/sbin /opt/homebrew/bin /lib /lib32 /lib64";

static bool is_standard(const char *folder) {
    return folder && text_among(folder, standard_folders);
}

static enum reach reach_outside(struct probe *probe, const char *path) {
    const char *folder = path_parent(probe, path);
    return is_standard(folder) || (folder && search_path_has(probe, folder)) ? REACH_PUBLIC
                                                                             : REACH_PRIVATE;
}

static bool find_workspace(struct probe *probe, const char **given, const char **resolved) {
    return command_directory(probe, given) == 0 && command_directory_resolved(probe, resolved) == 0;
}

enum reach reach_of(struct probe *probe, const char *path) {
    const char *given = NULL;
    const char *workspace = NULL;
    if (is_standard(path_parent(probe, path)))
        return REACH_PUBLIC;
    if (!find_workspace(probe, &given, &workspace))
        return REACH_PRIVATE;
    if (path_is_within(path, given))
        path = path_in(probe, workspace, path + span_of(given).length);
    struct walk walk = walk_within(probe, workspace, workspace, path);
    if (walk.error == EXDEV)
        return reach_outside(probe, walk.path);
    return !walk.error || file_is_absent(walk.error) ? REACH_WORKSPACE : REACH_PRIVATE;
}

bool reach_is_untrusted(struct tree tree, const char *path) {
    const char *given = NULL;
    const char *workspace = NULL;
    const char *resolved = NULL;
    if (*tree.root || is_standard(path_parent(tree.probe, path)))
        return false;
    return !find_workspace(tree.probe, &given, &workspace) || path_is_within(path, given) ||
           path_is_within(path, workspace) || file_resolve(tree, path, &resolved) != 0 ||
           path_is_within(resolved, workspace);
}

enum reach reach_from(struct tree tree, const char *file, const char *path) {
    return is_standard(path_parent(tree.probe, path)) || !reach_is_untrusted(tree, file)
               ? REACH_PUBLIC
               : reach_of(tree.probe, path);
}
