#include "env_probe/detect/python/new_venv.h"

#include "env_probe/detect/python/python_install.h"
#include "env_probe/detect/python/venv.h"
#include "env_probe/detect/shell/quote.h"
#include "env_probe/parse/requirement.h"

struct new_venv new_venv_lines(const struct python *python, const char *folder, bool must_hide) {
    struct probe *probe = python->tree.probe;
    struct arena *arena = &probe->arena;
    const char *name = shell_path(probe, python->name);
    /* uv writes that file itself, and so does Python since 3.13. */
    bool hides = must_hide && probe->platform != SYS_WINDOWS &&
                 version_fit(python->series, ">=3.13") != VERSION_FITS;
    const char *hide = hides ? arena_format(arena, " && echo '*' >%s/.gitignore", folder) : "";
    bool may_lack_module = python->library && !python_ships(python, "ensurepip");
    if (may_lack_module && program_find(probe, "uv").state == PROGRAM_FOUND)
        return (struct new_venv){
            arena_format(arena, "uv venv --allow-existing --python %s %s", name, folder),
            arena_format(arena, "uv pip install --python %s", folder), false};
    /* Debian keeps ensurepip in python3-venv. Without it, the system's pip can fill a bare venv. */
    if (may_lack_module && !python_lacks(python, "pip"))
        return (struct new_venv){
            arena_format(arena, "%s -m venv --without-pip %s%s", name, folder, hide),
            arena_format(arena, "%s -m pip --python %s install", name, folder), false};
    const char *inner = venv_python(probe, &(struct venv){.path = folder});
    return (struct new_venv){arena_format(arena, "%s -m venv %s%s", name, folder, hide),
                             arena_format(arena, "%s -m pip install", inner),
                             python_lacks(python, "ensurepip")};
}
