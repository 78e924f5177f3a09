#include "env_probe/read/reach.h"

#include <errno.h>

#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/process.h"
#include "env_probe/read/search_path.h"

enum { MAX_LINKS = 40 };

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
    return command_directory(probe, given) == 0 && file_resolve(probe->real, *given, resolved) == 0;
}

/* Follows `rest` from `walked`, which is free of links, until it leaves the workspace. */
static enum reach walk(struct probe *probe, const char *workspace, const char *walked,
                       struct span rest) {
    int links = 0;
    for (struct span name; span_next(&rest, '/', &name);) {
        if (!name.length || span_is(name, "."))
            continue;
        const char *next = span_is(name, "..")
                               ? path_parent(probe, walked)
                               : path_in(probe, walked, span_copy(&probe->arena, name));
        const char *after = rest.length ? span_copy(&probe->arena, rest) : "";
        const char *target = NULL;
        if (!next)
            continue;
        bool is_on_the_way = path_is_within(workspace, next);
        if (!is_on_the_way && !path_is_within(next, workspace))
            return reach_outside(probe, *after ? path_in(probe, next, after) : next);
        int error = is_on_the_way ? EINVAL : file_read_link(probe->real, next, &target);
        if (error == EINVAL) {
            walked = next;
        } else if (error || ++links > MAX_LINKS) {
            return file_is_absent(error) ? REACH_WORKSPACE : REACH_PRIVATE;
        } else {
            walked = path_is_absolute(target) ? "/" : walked;
            rest = span_of(path_in(probe, target, after));
        }
    }
    return path_is_within(walked, workspace) ? REACH_WORKSPACE : REACH_PRIVATE;
}

enum reach reach_of(struct probe *probe, const char *path) {
    const char *given = NULL;
    const char *workspace = NULL;
    if (is_standard(path_parent(probe, path)))
        return REACH_PUBLIC;
    if (!find_workspace(probe, &given, &workspace))
        return REACH_PRIVATE;
    if (path_is_within(path, given))
        return walk(probe, workspace, workspace, span_from(span_of(path), span_of(given).length));
    return walk(probe, workspace, "/", span_of(path));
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
