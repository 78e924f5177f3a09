/* Finds the installation as CPython's getpath and site modules do. */
#include "env_probe/detect/python/python.h"

#include <errno.h>
#include <string.h>

#include "env_probe/detect/python/python_files.h"
#include "env_probe/parse/ini.h"
#include "env_probe/parse/setting.h"
#include "env_probe/read/binary.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"

enum { MAX_LIBRARY_ENTRIES = 4096, MAX_SERIES = 5 };

bool python_is_name(struct span name) {
    if (span_ends(name, ".exe"))
        name.length -= strlen(".exe");
    if (span_is(name, "python") || span_is(name, "python3"))
        return true;
    if (!span_starts(name, "python3."))
        return false;
    struct span minor = span_from(name, strlen("python3."));
    minor.length -= span_ends(minor, "t");
    return minor.length && minor.length <= 2 && text_is_digit(minor.start[0]) &&
           text_is_digit(minor.start[minor.length - 1]);
}

/* "3.11" of python3.11, or NULL. */
static const char *series_in_name(const char *name) {
    bool has_series = span_starts(span_of(name), "python3.") && python_is_name(span_of(name));
    return has_series && strlen(name) <= strlen("python") + MAX_SERIES ? name + strlen("python")
                                                                       : NULL;
}

/* "3.11" of 3.11.2, or NULL. */
static const char *series_in_version(struct probe *probe, struct span version) {
    uint64_t minor = 0;
    const char *text = span_copy(&probe->arena, setting_word(version));
    return span_starts(span_of(text), "3.") && text_number(text + 2, &minor) && minor < 100
               ? arena_format(&probe->arena, "3.%u", (unsigned)minor)
               : NULL;
}

/* A program that is only called python3 belongs to the one standard library beside it. */
static const char *series_under(struct tree tree, const char *prefix) {
    struct probe *probe = tree.probe;
    const char *folder = path_in(probe, prefix, "lib");
    const char *series = NULL;
    struct texts names;
    (void)file_list(tree, folder, MAX_LIBRARY_ENTRIES, &names);
    for (size_t i = 0; i < names.count; i++) {
        if (series && series_in_name(names.items[i]))
            return NULL;
        series = series ? series : series_in_name(names.items[i]);
    }
    return series;
}

static int take_base(struct python *python, const char *prefix, const char *series,
                     const char *landmark) {
    struct probe *probe = python->tree.probe;
    static const char *const folders[] = {"lib", "lib64"};
    int error = ENOENT;
    for (size_t i = 0; i < COUNT_OF(folders) && file_is_absent(error); i++) {
        const char *library =
            path_in(probe, prefix,
                    probe->platform == SYS_WINDOWS
                        ? "Lib"
                        : arena_format(&probe->arena, "%s/python%s", folders[i], series));
        struct sys_file file;
        error = file_stat(python->tree, path_in(probe, library, landmark), &file);
        if (!error) {
            python->base = prefix;
            python->library = library;
            python->series = series;
        }
    }
    return error;
}

static void find_windows_base(struct python *python, const char *folder) {
    struct probe *probe = python->tree.probe;
    struct span header;
    (void)python_read(python->tree, path_in(probe, folder, "include\\patchlevel.h"), &header);
    const char *series = series_in_version(probe, setting_in(header.start, "#define PY_VERSION"));
    (void)take_base(python, folder, series, "os.py");
}

static void find_posix_base(struct python *python, const char *home) {
    struct probe *probe = python->tree.probe;
    const char *prefix = path_parent(probe, path_parent(probe, python->binary));
    const char *home_prefix = path_parent(probe, home);
    const char *series = series_in_name(path_base(python->binary));
    if (!series)
        series = series_in_version(probe, python_config_version(python));
    if (!series && prefix)
        series = series_under(python->tree, prefix);
    if (!series || !prefix)
        return;
    const char *forced = variable_nonempty(probe, "PYTHONHOME");
    if (forced) {
        (void)(path_is_absolute(forced) && take_base(python, forced, series, "os.py"));
        return;
    }
    int error = home_prefix ? take_base(python, home_prefix, series, "os.py") : ENOENT;
    if (file_is_absent(error))
        error = take_base(python, prefix, series, "os.py");
    /* conda's free-threaded build is called python3.14, and has its library in python3.14t. */
    if (file_is_absent(error))
        error = take_base(python, prefix, arena_format(&probe->arena, "%st", series), "os.py");
    /* A library without sources still tells whether pip will refuse. */
    if (file_is_absent(error))
        (void)take_base(python, prefix, series, "EXTERNALLY-MANAGED");
}

/* pyvenv.cfg is beside the executable or one folder up. The prefix is that upper folder. */
static int find_venv(struct python *python, const char *path) {
    struct probe *probe = python->tree.probe;
    const char *folder = path_parent(probe, path);
    const char *prefix = path_parent(probe, folder);
    if (!prefix)
        return ENOENT;
    int error = python_read(python->tree, path_in(probe, prefix, "pyvenv.cfg"), &python->config);
    if (file_is_absent(error))
        error = python_read(python->tree, path_in(probe, folder, "pyvenv.cfg"), &python->config);
    if (!error) {
        python->kind = PYTHON_VENV;
        python->prefix = prefix;
    }
    return error;
}

static void find_base(struct python *python) {
    struct probe *probe = python->tree.probe;
    struct span written = ini_value(python->config, "", "home");
    const char *home = written.length ? span_copy(&probe->arena, written) : "";
    home = path_is_absolute(home) ? home : NULL;
    const char *folder = home ? home : path_parent(probe, python->binary);
    if (probe->platform != SYS_WINDOWS)
        find_posix_base(python, home);
    else if (folder)
        find_windows_base(python, folder);
}

struct python python_at(struct tree tree, const char *name, const char *path) {
    struct python python = {.tree = tree, .name = name, .executable = path};
    const char *binary = NULL;
    struct binary_start start;
    struct sys_file file;
    int error = find_venv(&python, path);
    /* A script is a wrapper, which may start any Python. PyPy has another layout. */
    if ((error && !file_is_absent(error)) || file_resolve(tree, path, &binary) != 0 ||
        !python_is_name(span_of(path_base(binary))) || binary_start(tree, binary, &start) != 0 ||
        start.script.length)
        return python;
    python.binary = binary;
    find_base(&python);
    if (!python.base || python.kind == PYTHON_VENV)
        return python;
    error = file_stat(tree, path_in(tree.probe, python.base, "conda-meta"), &file);
    if (!error || file_is_absent(error)) {
        python.kind = error ? PYTHON_SYSTEM : PYTHON_CONDA;
        python.prefix = python.base;
    }
    return python;
}

struct python python_of_program(struct probe *probe, const struct program *program) {
    struct python python = {.tree = probe->system, .name = program->name};
    if (program->target)
        python = python_at(probe->system, program->name, program->target);
    python.executable = program->path;
    return python;
}

static bool is_venv_awaited(struct probe *probe) {
    const char *venv = probe->call.pending_venv;
    struct sys_file file;
    return venv &&
           file_is_absent(file_stat(probe->system, path_in(probe, venv, "pyvenv.cfg"), &file));
}

struct python python_find(struct probe *probe) {
    struct program program = program_find(probe, "python3");
    /* On Windows, python3 is mostly the Store's alias, even where Python is installed. */
    if (program.state == PROGRAM_MISSING || (probe->platform == SYS_WINDOWS && program.warning)) {
        struct program other = program_find(probe, "python");
        program = other.state == PROGRAM_MISSING ? program : other;
    }
    if (program.state == PROGRAM_MISSING)
        return (struct python){.tree = probe->system};
    struct python python = python_of_program(probe, &program);
    if (program.state == PROGRAM_UNKNOWN && is_venv_awaited(probe)) {
        python.kind = PYTHON_VENV;
        python.prefix = probe->call.pending_venv;
    }
    texts_add_once(&probe->arena, &probe->notes, program.warning);
    return python;
}
