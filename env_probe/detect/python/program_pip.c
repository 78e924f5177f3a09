/* Whether `pip` installs for the Python that `python` starts. */
#include "env_probe/detect/program/program.h"

#include <string.h>

#include "env_probe/parse/shebang.h"
#include "env_probe/read/binary.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/reach.h"

/* What tells one Python's packages from another's. */
struct identity {
    const char *folder;  /* Its venv, else the folder of the real file. NULL if unknown. */
    const char *release; /* Outside a venv, what follows the dot in python3.12; or NULL. */
};

static struct identity identity_of(struct probe *probe, const char *python) {
    const char *scripts = path_parent(probe, python);
    const char *marker = scripts ? path_in(probe, scripts, "../pyvenv.cfg") : "";
    const char *resolved = NULL;
    struct binary_start start;
    int error = file_resolve(probe->system, marker, &resolved);
    if (!error)
        return (struct identity){.folder = resolved};
    /* A script may start any Python. */
    if (!file_is_absent(error) || file_resolve(probe->system, python, &resolved) != 0 ||
        !span_starts(span_of(path_base(resolved)), "python") ||
        binary_start(probe->system, resolved, &start) != 0 || start.script.length)
        return (struct identity){0};
    return (struct identity){path_parent(probe, resolved), strchr(path_base(resolved), '.')};
}

static bool differ(const char *one, const char *other) {
    return one && other && strcmp(one, other) != 0;
}

/* The Python that pip's #! line names by its path, or NULL. */
static const char *interpreter_of(struct probe *probe, const char *pip) {
    struct binary_start start;
    struct shebang shebang;
    if (binary_start(probe->system, pip, &start) != 0 || !shebang_parse(start.script, &shebang) ||
        !span_starts(shebang_name(&shebang), "python"))
        return NULL;
    const char *path = span_copy(&probe->arena, shebang.interpreter);
    return path_is_absolute(path) && reach_from(probe->system, pip, path) != REACH_PRIVATE ? path
                                                                                           : NULL;
}

const char *program_pip_other_python(struct probe *probe, const struct program *pip,
                                     const char *python) {
    const char *interpreter = pip->target && python ? interpreter_of(probe, pip->target) : NULL;
    if (!interpreter || text_is(python, interpreter))
        return NULL;
    struct identity own = identity_of(probe, interpreter);
    struct identity other = identity_of(probe, python);
    return differ(own.folder, other.folder) || differ(own.release, other.release) ? interpreter
                                                                                  : NULL;
}

const char *program_pip_warning(struct probe *probe, const struct program *pip) {
    if (!text_among(pip->name, "pip pip3"))
        return NULL;
    struct program python = {.state = PROGRAM_MISSING};
    if (strcmp(pip->name, "pip") == 0)
        python = program_find(probe, "python");
    if (python.state == PROGRAM_MISSING)
        python = program_find(probe, "python3");
    if (!program_pip_other_python(probe, pip, python.target))
        return NULL;
    return arena_format(&probe->arena, "%s installs for another Python than %s: see aspect python",
                        pip->name, python.name);
}
