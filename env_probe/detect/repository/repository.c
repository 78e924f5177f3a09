#include "env_probe/detect/repository/repository.h"

#include <errno.h>
#include <string.h>

#include "env_probe/parse/git.h"
#include "env_probe/parse/git_config.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"

enum { MAX_CONFIG = 1 << 20 };

struct git_directory {
    const char *path;
    const char
        *common; /* What it shares with other work trees; `path` unless it is a linked one. */
    struct git_head head;
    bool has_damaged_head;
};

/* The start of a file. A link gives ELOOP: it could aim at a secret that looks like a commit. */
static int read_own(struct probe *probe, const char *path, size_t limit, const char **text) {
    struct sys_file file;
    struct span bytes = span_of("");
    int error = file_stat_link(probe->real, path, &file);
    if (!error)
        error = file.kind == SYS_LINK ? ELOOP : file_start(probe->real, path, limit, &bytes);
    *text = bytes.start;
    return error;
}

/* Git writes slashes there too. We spell the path as Windows does, so that it can be compared. */
static const char *locate_on_windows(struct probe *probe, const char *folder, const char *path) {
    /* Windows would send the user's credentials to whichever server a cloned file names. */
    if (path_is_separator(*path))
        return NULL;
    struct span name;
    folder = path_is_absolute(path) ? "" : folder;
    for (struct span rest = span_of(path); folder && span_next(&rest, '/', &name);)
        if (span_is(name, ".."))
            folder = path_parent(probe, folder);
        else if (name.length && !span_is(name, "."))
            folder = path_in(probe, folder, span_copy(&probe->arena, name));
    return folder;
}

/* Where a path from one of git's files leads, or NULL if we will not go there. */
static const char *locate(struct probe *probe, const char *folder, struct span written) {
    const char *path = span_copy(&probe->arena, written);
    if (!*path)
        return NULL;
    if (probe->platform == SYS_WINDOWS)
        return locate_on_windows(probe, folder, path);
    return path_is_absolute(path) ? path : path_in(probe, folder, path);
}

static int read_head(struct probe *probe, struct git_directory *git) {
    const char *path = path_in(probe, git->path, "HEAD");
    const char *text = NULL;
    int error = read_own(probe, path, SYS_PATH_SIZE, &text);
    git->head = git_parse_head(text);
    if (error == ELOOP) {
        error = file_read_link(probe->real, path, &text);
        git->head.is_valid = span_starts(span_of(text), "refs/");
    }
    return error;
}

/* Git's own test of a folder: a valid HEAD, objects and refs. ENOENT if it fails. */
static int open_git_directory(struct probe *probe, const char *path, struct git_directory *git) {
    *git = (struct git_directory){.path = path, .common = path};
    const char *text = NULL;
    struct sys_file file;
    int error = read_own(probe, path_in(probe, path, "commondir"), SYS_PATH_SIZE, &text);
    if (!error)
        git->common = locate(probe, path, git_parse_path(text, ""));
    else if (!file_is_absent(error))
        return error;
    if (!git->common)
        return EINVAL;
    error = file_stat_link(probe->real, path_in(probe, git->common, "objects"), &file);
    if (!error)
        error = file_stat_link(probe->real, path_in(probe, git->common, "refs"), &file);
    if (!error)
        error = read_head(probe, git);
    git->has_damaged_head = !error && !git->head.is_valid;
    return git->has_damaged_head ? ENOENT : error;
}

/* Opens what a .git file names, as a linked worktree or a submodule has. */
static int follow_git_file(struct probe *probe, const char *holder, struct git_directory *git) {
    struct span text;
    int error = file_start(probe->real, path_in(probe, holder, ".git"), SYS_PATH_SIZE, &text);
    const char *target = locate(probe, holder, git_parse_path(text.start, "gitdir: "));
    return error ? error : target ? open_git_directory(probe, target, git) : EINVAL;
}

/* The settings that say where a repository's work tree is. */
struct layout {
    bool has_version, is_bare, has_config_per_work_tree;
    const char *work_tree;
};

/* Returns false if the file is unreadable or malformed. One that is not regular says nothing. */
static bool read_layout(struct probe *probe, const char *path, struct layout *layout) {
    const char *text = NULL;
    int error = read_own(probe, path, MAX_CONFIG, &text);
    struct git_config config = git_config_start(&probe->arena, text);
    while (git_config_next(&config)) {
        struct span key = span_of(config.key);
        if (span_is_any_case(key, "core.repositoryFormatVersion"))
            layout->has_version = true;
        else if (span_is_any_case(key, "core.bare"))
            layout->is_bare = git_config_is_true(config.value);
        else if (span_is_any_case(key, "extensions.worktreeConfig"))
            layout->has_config_per_work_tree = git_config_is_true(config.value);
        else if (span_is_any_case(key, "core.worktree") && config.value)
            layout->work_tree = span_copy(&probe->arena, span_of(config.value));
    }
    if (config.is_malformed && strlen(text) < MAX_CONFIG)
        return false;
    return !error || file_is_absent(error) || error == EINVAL || error == ELOOP;
}

/*
 * The top of the work tree, if it lies between `directory` and `holder`. One above is left out:
 * a config is untrusted, and must not widen the part of the disk that we read.
 */
static const char *root_of(struct probe *probe, const struct git_directory *git, const char *holder,
                           const char *directory) {
    struct layout layout = {0};
    if (!read_layout(probe, path_in(probe, git->common, "config"), &layout))
        return NULL;
    if (!layout.has_version || (git->common != git->path && !layout.has_config_per_work_tree))
        return holder;
    if (layout.has_config_per_work_tree &&
        !read_layout(probe, path_in(probe, git->path, "config.worktree"), &layout))
        return NULL;
    if (layout.is_bare || !layout.work_tree)
        return layout.is_bare ? NULL : holder;
    const char *named = locate(probe, git->path, span_of(layout.work_tree));
    for (const char *folder = directory; named && folder && path_is_within(folder, holder);
         folder = path_parent(probe, folder))
        if (file_is_same(probe->real, folder, named))
            return folder;
    return NULL;
}

/* Returns false if the search goes on in the parent of `holder`. */
static bool ends_search(struct probe *probe, const char *holder, const char *directory,
                        struct repository *found) {
    const char *path = path_in(probe, holder, ".git");
    struct git_directory git = {0};
    struct sys_file entry;
    int error = file_stat_link(probe->real, path, &entry);
    enum sys_file_kind kind = error ? SYS_OTHER : entry.kind;
    /* A link that leads to no repository ends the search in silence, whatever it does lead to. */
    bool is_link = kind == SYS_LINK;
    if (kind == SYS_DIRECTORY || (is_link && file_is_directory(probe->real, path)))
        error = open_git_directory(probe, path, &git);
    else if (!error)
        error = follow_git_file(probe, holder, &git);

    if (kind == SYS_REGULAR && error) {
        /* One note for all these causes, so that it tells nothing about the path in the file. */
        if (file_is_absent(error) || error == EINVAL || error == EACCES || error == ELOOP)
            found->damage = "git will fail here: .git names a repository that is gone or unusable";
        return true;
    }
    if (file_is_absent(error) && !is_link) {
        if (git.has_damaged_head)
            found->damage =
                arena_format(&probe->arena, "git ignores %s: its HEAD is damaged", path);
        /* A bare repository has no work tree. Where we cannot look, an outer one is a guess. */
        return !file_is_absent(open_git_directory(probe, holder, &git));
    }
    found->root = error ? NULL : root_of(probe, &git, holder, directory);
    if (found->root) {
        found->holder = holder;
        found->git_directory = git.path;
        found->common_directory = git.common;
        found->branch = git.head.branch.length ? span_copy(&probe->arena, git.head.branch) : NULL;
        found->commit = git.head.commit.length ? span_copy(&probe->arena, git.head.commit) : NULL;
    }
    return true;
}

static bool is_ceiling(struct probe *probe, const char *directory) {
    const char *ceilings = variable_get(probe, "GIT_CEILING_DIRECTORIES");
    struct span ceiling;
    for (struct span rest = span_of(ceilings ? ceilings : "");
         span_next(&rest, probe->platform == SYS_WINDOWS ? ';' : ':', &ceiling);) {
        if (ceiling.length > 1 && path_is_separator(ceiling.start[ceiling.length - 1]))
            ceiling.length--;
        if (span_is(ceiling, directory))
            return true;
    }
    return false;
}

struct repository repository_find(struct probe *probe, const char *directory) {
    struct repository found = {0};
    struct sys_file start;
    struct sys_file parent;
    /* With these, git does not search, and uses a repository that may be anywhere. */
    if (variable_nonempty(probe, "GIT_DIR") || variable_nonempty(probe, "GIT_WORK_TREE") ||
        file_stat(probe->real, directory, &start) != 0)
        return found;
    const char *across = variable_get(probe, "GIT_DISCOVERY_ACROSS_FILESYSTEM");
    bool may_cross = across && git_config_is_true(across);
    for (const char *folder = directory; !ends_search(probe, folder, directory, &found);) {
        folder = path_parent(probe, folder);
        if (!folder || is_ceiling(probe, folder) || file_stat(probe->real, folder, &parent) != 0 ||
            (parent.device != start.device && !may_cross))
            break;
    }
    return found;
}
