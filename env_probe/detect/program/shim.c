#include "env_probe/detect/program/shim_kinds.h"

#include <errno.h>
#include <string.h>

#include "env_probe/detect/program/startup.h"
#include "env_probe/parse/setting.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/reach.h"
#include "env_probe/read/search_path.h"

enum { MAX_HOPS = 4, MAX_VERSION = 100 };

static const struct manager {
    const char *name;
    const char *root_setting; /* The line in which its shims name their root, if they have one. */
    struct behind (*follow)(const struct shim *shim);
} managers[] = {
    {"pyenv", "export PYENV_ROOT", behind_pyenv},
    {"rbenv", "export RBENV_ROOT", behind_rbenv},
    {"asdf", NULL, behind_asdf},
};

/* These managers make each shim a link to one compiled program. */
static const char compiled_shims[] = "mise volta-shim proto-shim aqua-proxy";

bool shim_lacks(struct probe *probe, const char *folder, const char *name) {
    struct sys_file file;
    return !folder || file_is_absent(file_stat(probe->system, path_in(probe, folder, name), &file));
}

bool shim_is_safe_version(const char *version) {
    struct span word = span_of(version);
    return word.length <= MAX_VERSION && span_is_word(word, "._+-/") &&
           (text_is_letter(*version) || text_is_digit(*version)) && !span_find(word, "..");
}

struct behind shim_try_file(struct probe *probe, const char *path, const char *fault) {
    int error = file_may_execute(probe->system, path);
    return (struct behind){.target = error ? NULL : path,
                           .fault = file_is_absent(error) ? fault : NULL};
}

struct behind shim_try_system(const struct shim *shim, const char *fault) {
    struct probe *probe = shim->probe;
    const char *own = path_in(probe, path_in(probe, shim->root, "shims"), shim->name);
    struct path_search search = search_path_start(probe, shim->name);
    const char *path = NULL;
    const char *resolved = NULL;
    int error = 0;
    while ((error = search_path_next(&search, &path)) == 0 &&
           (error = file_resolve(probe->system, path, &resolved)) == 0)
        if (strcmp(resolved, own) != 0)
            return (struct behind){.target = path};
    return (struct behind){.fault = error == ENOENT ? fault : NULL};
}

static bool is_in_shims(struct probe *probe, const char *path) {
    const char *folder = path_parent(probe, path);
    return folder && strcmp(path_base(folder), "shims") == 0;
}

/* The MANAGER of the line `exec MANAGER exec NAME`, or "". */
static const char *manager_in(struct probe *probe, const char *script) {
    struct span line = setting_in(script, "exec");
    const char *end = span_find(line, " exec ");
    struct span word = {line.start, end ? (size_t)(end - line.start) : 0};
    word = span_from(word, span_starts(word, "\""));
    word.length -= span_ends(word, "\"");
    return span_copy(&probe->arena, word);
}

static bool is_gone(struct probe *probe, const char *manager, const char *shim) {
    const char *path = NULL;
    if (path_base(manager) == manager)
        return search_path_find(probe, manager, &path) == ENOENT;
    return path_is_absolute(manager) && file_is_absent(file_may_execute(probe->system, manager)) &&
           reach_from(probe->system, shim, manager) != REACH_PRIVATE;
}

/* Only the folder above the shims is trusted as a root, whatever the script says. */
static bool names_this_root(const struct shim *shim, struct span named) {
    const char *resolved = NULL;
    const char *path = span_copy(&shim->probe->arena, named);
    return !named.length || span_is(named, shim->root) ||
           (file_resolve(shim->probe->system, path, &resolved) == 0 &&
            strcmp(resolved, shim->root) == 0);
}

static struct behind follow_script(struct probe *probe, const char *resolved, const char *name,
                                   const char *script) {
    const char *manager = manager_in(probe, script);
    const char *folder = path_parent(probe, resolved);
    const struct shim shim = {probe, path_base(manager), path_parent(probe, folder), name};
    for (const struct manager *row = managers; row < managers + COUNT_OF(managers); row++) {
        if (!shim.root || strcmp(shim.manager, row->name) != 0)
            continue;
        if (is_gone(probe, manager, resolved))
            return (struct behind){
                .fault = arena_format(&probe->arena, "its shim cannot find %s", row->name)};
        if (!row->root_setting || names_this_root(&shim, setting_in(script, row->root_setting)))
            return row->follow(&shim);
    }
    return (struct behind){0};
}

static struct behind follow_once(struct probe *probe, const char *path, struct span script) {
    const char *name = path_base(path);
    const char *other = NULL;
    if (script.length) {
        if (!span_find(script, " exec ") && !is_in_shims(probe, path))
            return (struct behind){.target = path};
        if (file_resolve(probe->system, path, &other) != 0)
            return (struct behind){0};
        return is_in_shims(probe, other)
                   ? follow_script(probe, other, name, span_copy(&probe->arena, script))
                   : (struct behind){.target = path};
    }
    if (file_read_link(probe->system, path, &other) == 0 && strcmp(path_base(other), name) != 0 &&
        span_among(span_of(path_base(other)), compiled_shims))
        return (struct behind){0};
    if (probe->platform == SYS_DARWIN && span_starts(span_of(path), "/usr/bin/"))
        return behind_macos_stub(probe, path);
    return behind_rustup(probe, path);
}

struct behind shim_follow(struct probe *probe, const char *path, struct span script) {
    /* The managers for Windows are other programs, with rules of their own. */
    if (probe->platform == SYS_WINDOWS)
        return (struct behind){.target = path};
    for (int hop = 0; hop < MAX_HOPS; hop++) {
        struct behind behind = follow_once(probe, path, script);
        if (!behind.target || behind.target == path)
            return behind;
        /* A manager may add to PATH, so a name that `env` would not find now proves nothing. */
        struct startup startup = startup_of(probe->system, behind.target);
        if (startup.fails_in_exec)
            return (struct behind){.fault = startup.fault};
        path = behind.target;
        script = startup.script;
    }
    return (struct behind){0};
}
