/* The command that adds a package here. It never overrides PEP 668. */
#include "env_probe/detect/python/python_install.h"

#include <errno.h>
#include <string.h>

#include "env_probe/detect/python/new_venv.h"
#include "env_probe/detect/shell/quote.h"
#include "env_probe/read/files.h"
#include "env_probe/read/host.h"
#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"

bool python_ships(const struct python *python, const char *package) {
    struct probe *probe = python->tree.probe;
    return python->library &&
           file_exists(python->tree,
                       path_in(probe, path_in(probe, python->library, package), "__init__.py"));
}

bool python_lacks(const struct python *python, const char *name) {
    if (python_ships(python, name))
        return false;
    struct python_path path = python_path_of(python, &(struct python_launch){0});
    struct python_module module = python_module(&path, name);
    /* No import hook brings pip or a part of the standard library. */
    return module.state == MODULE_MISSING || text_is(module.doubt, UNKNOWN_HOOK);
}

static bool has_uv(struct probe *probe) {
    return program_find(probe, "uv").state == PROGRAM_FOUND;
}

static const char *for_itself(const struct python *python) {
    struct probe *probe = python->tree.probe;
    struct arena *arena = &probe->arena;
    const char *active = variable_nonempty(probe, "VIRTUAL_ENV");
    const char *name = shell_path(probe, python->name);
    bool is_venv = python->kind == PYTHON_VENV;
    /* Outside a venv, pip turns to the user's own site-packages. */
    int error = is_venv ? file_may_write(python->tree, python->prefix) : 0;
    if (error == EACCES || error == EROFS)
        return NULL;
    if (!python_lacks(python, "pip"))
        return arena_format(arena, "%s -m pip install", name);
    if (!is_venv)
        return NULL;
    if (has_uv(probe))
        return active && strcmp(active, python->prefix) == 0
                   ? "uv pip install"
                   : arena_format(arena, "uv pip install --python %s", name);
    return python_ships(python, "ensurepip")
               ? arena_format(arena, "%s -m ensurepip && %s -m pip install", name, name)
               : NULL;
}

static const char *python_in(struct probe *probe, const char *folder) {
    return venv_python(probe, &(struct venv){.path = folder});
}

const char *python_install_into(const struct python *python, const struct venv *own) {
    struct probe *probe = python->tree.probe;
    struct arena *arena = &probe->arena;
    const char *typed = python_in(probe, own->relative);
    struct python inner = python_at(probe->real, typed, venv_python(probe, own));
    if (!inner.library || !venv_python_line(probe, own, "-V"))
        return NULL;
    const char *folder = shell_path(probe, own->relative);
    typed = shell_path(probe, typed);
    const char *direct = arena_format(arena, "%s -m pip install", typed);
    if (host_shell_for(probe, span_of(direct)) == HOST_GIVES_SHELL && !python_lacks(&inner, "pip"))
        return direct;
    if (has_uv(probe))
        return arena_format(arena, "uv pip install --python %s", folder);
    /* The packages' names come last, so the line cannot end in the ; that asks for a shell. */
    if (!python_lacks(python, "pip"))
        return arena_format(arena, "%s -m pip --python %s install", shell_path(probe, python->name),
                            folder);
    return python_ships(&inner, "ensurepip")
               ? arena_format(arena, "%s -m ensurepip && %s", typed, direct)
               : NULL;
}

static const char *for_new_venv(const struct python *python, const char *folder) {
    struct probe *probe = python->tree.probe;
    struct arena *arena = &probe->arena;
    struct new_venv venv = new_venv_lines(python, folder, false);
    return venv.lacks_module ? NULL : arena_format(arena, "%s && %s", venv.make, venv.install);
}

/* A usual name for a venv that is not yet taken, or NULL. */
static const char *free_folder(struct probe *probe, const struct checkout *checkout) {
    static const char *const names[] = {".venv", "venv"};
    struct sys_file file;
    int error = file_may_write(probe->real, checkout->directory);
    for (size_t i = 0; i < COUNT_OF(names) && error != EACCES && error != EROFS; i++)
        if (file_stat_link(probe->real, path_in(probe, checkout->directory, names[i]), &file) ==
            ENOENT)
            return names[i];
    return NULL;
}

/* A host that starts no shell at all cannot run `a && b`. */
static const char *if_it_runs(struct probe *probe, const char *command) {
    return command && strstr(command, "&&") &&
                   host_shell_for(probe, span_of(command)) == HOST_GIVES_NO_SHELL
               ? NULL
               : command;
}

struct python_install python_install_in_project(const struct python *python,
                                                const struct checkout *checkout) {
    struct probe *probe = python->tree.probe;
    struct venv own = venv_of_project(probe, checkout);
    const char *folder = own.relative;
    const char *command = folder ? if_it_runs(probe, python_install_into(python, &own)) : NULL;
    if (!command) {
        folder = free_folder(probe, checkout);
        command = folder ? if_it_runs(probe, for_new_venv(python, folder)) : NULL;
    }
    return (struct python_install){command, command ? python_in(probe, folder) : NULL};
}

const char *python_install_for_itself(const struct python *python) {
    return python->kind != PYTHON_UNKNOWN && pip_refusal_of(python, "install") == PIP_ACCEPTS
               ? if_it_runs(python->tree.probe, for_itself(python))
               : NULL;
}

struct python_install python_install_advice(const struct python *python) {
    struct probe *probe = python->tree.probe;
    struct checkout checkout;
    struct python_install install = {python_install_for_itself(python), NULL};
    if (!install.command && python->kind != PYTHON_UNKNOWN && checkout_find(probe, &checkout) == 0)
        install = python_install_in_project(python, &checkout);
    /* Without the packages' names, the operator's rules cannot be asked about a joined line. */
    bool is_joined = install.command && strstr(install.command, "&&");
    return is_joined && probe->call.denies ? (struct python_install){0} : install;
}
