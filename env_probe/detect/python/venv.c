#include "env_probe/detect/python/venv.h"

#include <errno.h>
#include <string.h>

#include "env_probe/detect/shell/quote.h"
#include "env_probe/read/files.h"
#include "env_probe/read/host.h"
#include "env_probe/read/path.h"
#include "env_probe/read/search_path.h"
#include "env_probe/read/variables.h"

enum { MAX_LINKS = 40 }; /* As in Linux. */

struct venv venv_of_project(struct probe *probe, const struct checkout *checkout) {
    static const char *const usual_names[] = {".venv", "venv", "env"};
    for (size_t level = 0; level < checkout->folders.count; level++) {
        const char *folder = checkout->folders.items[level];
        for (size_t i = 0; i < COUNT_OF(usual_names); i++) {
            const char *marker = arena_format(&probe->arena, "%s/pyvenv.cfg", usual_names[i]);
            int error = checkout_file(probe, checkout, folder, marker, SYS_REGULAR, &marker);
            const char *path = path_in(probe, folder, usual_names[i]);
            if (!error)
                return (struct venv){.path = path,
                                     .relative = path_between(probe, checkout->directory, path)};
            /* If we could not look here, one further up may be the wrong one. */
            if (!file_is_absent(error) && error != EINVAL)
                return (struct venv){0};
        }
    }
    return (struct venv){0};
}

static struct venv named_by(struct probe *probe, const struct checkout *checkout,
                            const char *variable) {
    const char *path = variable_nonempty(probe, variable);
    if (path && !path_is_absolute(path))
        path = path_in(probe, checkout->directory, path);
    return (struct venv){.path = path, .is_conda = strcmp(variable, "CONDA_PREFIX") == 0};
}

/* As Python itself does, this looks above the program on PATH, not above where its links lead. */
static struct venv holding(struct probe *probe, const char *name) {
    const char *path = NULL;
    const char *scripts = search_path_find(probe, name, &path) ? NULL : path_parent(probe, path);
    const char *prefix = path_parent(probe, scripts);
    struct sys_file file;
    if (!prefix)
        return (struct venv){0};
    if (file_stat_link(probe->system, path_in(probe, prefix, "pyvenv.cfg"), &file) == 0)
        return (struct venv){.path = prefix, .is_on_path = true};
    if (file_stat_link(probe->system, path_in(probe, prefix, "conda-meta"), &file) == 0)
        return (struct venv){.path = prefix, .is_conda = true, .is_on_path = true};
    return (struct venv){0};
}

/* `python` decides only for a venv that has no python3, as those on Windows have none. */
static struct venv first_on_path(struct probe *probe) {
    struct venv venv = holding(probe, "python3");
    if (venv.path)
        return venv;
    venv = holding(probe, "python");
    bool is_hidden =
        venv.path && file_exists(probe->system, path_in(probe, venv.path, "bin/python3"));
    return is_hidden ? (struct venv){0} : venv;
}

struct venv venv_active(struct probe *probe, const struct checkout *checkout) {
    struct venv named = named_by(probe, checkout, "VIRTUAL_ENV");
    /* The host puts a pending venv first on PATH, but it may have no Python yet. */
    if (named.path && probe->call.pending_venv)
        return named;
    struct venv first = first_on_path(probe);
    if (!first.path)
        return named.path ? named : named_by(probe, checkout, "CONDA_PREFIX");
    /* Keep the spelling that the user knows. */
    if (named.path && file_is_same(probe->real, named.path, first.path))
        first.path = named.path;
    return first;
}

static const char *python_within(const struct probe *probe, const struct venv *venv) {
    if (probe->platform != SYS_WINDOWS)
        return "bin/python";
    return venv->is_conda ? "python.exe" : "Scripts\\python.exe";
}

const char *venv_python(struct probe *probe, const struct venv *venv) {
    return path_in(probe, venv->path, python_within(probe, venv));
}

const char *venv_folder_of(struct probe *probe, const char *python) {
    const char *folder = path_parent(probe, path_parent(probe, python));
    return folder ? folder : "";
}

struct tree venv_tree(const struct probe *probe, const struct venv *venv) {
    return venv->is_on_path ? probe->system : probe->real;
}

bool venv_is_python_name(struct span name) {
    struct span stem = {name.start, 0};
    while (stem.length < name.length && text_is_letter(name.start[stem.length]))
        stem.length++;
    return span_among(stem, "python pypy graalpy");
}

/* Follows only links to a Python: any other could ask us whether some secret file exists. */
bool venv_is_broken(struct probe *probe, const struct venv *venv) {
    const char *path = venv_python(probe, venv);
    for (int links = 0; links < MAX_LINKS; links++) {
        const char *target = NULL;
        struct sys_file file;
        int error = file_stat_link(venv_tree(probe, venv), path, &file);
        if (error || file.kind != SYS_LINK)
            return file_is_absent(error);
        const char *folder = path_parent(probe, path);
        if (!folder || file_read_link(venv_tree(probe, venv), path, &target) != 0 ||
            !venv_is_python_name(span_of(path_base(target))))
            return false;
        path = path_is_absolute(target) ? target : path_in(probe, folder, target);
    }
    return true;
}

const char *venv_python_line(struct probe *probe, const struct venv *own, const char *arguments) {
    if (!own->relative || (span_starts(span_of(own->relative), "..") &&
                           probe->call.command_flags & JAATO_COMMANDS_IN_WORKSPACE))
        return NULL;
    /* A host that confines paths refuses an absolute one, as that link leads outside. */
    const char *python = path_in(probe, own->relative, python_within(probe, own));
    /* Without a shell, a host may look for a relative path in its own directory. */
    return host_line_with_shell(
        probe, arena_format(&probe->arena, "%s %s", shell_path(probe, python), arguments));
}
