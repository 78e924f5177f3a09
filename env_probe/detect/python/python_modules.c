#include "env_probe/detect/python/python_modules.h"

#include <errno.h>
#include <string.h>

#include "env_probe/detect/python/python_files.h"
#include "env_probe/parse/python_code.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/reach.h"

/* Built in or frozen in every build from 3.N on: from Modules/config.c.in and Python/frozen.c. */
static const struct {
    uint64_t since;
    const char *names;
} always_there[] = {
    {0, "__hello__ __main__ __phello__ _ast _codecs _collections _frozen_importlib "
        "_frozen_importlib_external _functools _imp _io _locale _operator _signal _sre _stat "
        "_string _symtable _thread _tracemalloc _warnings _weakref atexit builtins errno "
        "faulthandler gc itertools marshal sys time zipimport"},
    {14, "_contextvars _opcode _suggestions _sysconfig _types _typing"},
    {11, "__hello_alias__ __hello_only__ __phello_alias__ _tokenize"},
};
static const char built_into_posix[] = "posix pwd";
/* From PC/config.c. */
static const char built_into_windows[] = "array binascii cmath math mmap msvcrt nt winreg zlib";
/* The C modules that a build may link in, besides those whose names start with an underscore. */
static const char written_in_c[] =
    "array audioop binascii cmath fcntl grp math mmap nis ossaudiodev parser pyexpat readline "
    "resource select spwd syslog termios unicodedata xxlimited xxlimited_35 xxsubtype zlib";

static struct python_module unknown(const char *doubt) {
    return (struct python_module){.state = MODULE_UNKNOWN, .doubt = doubt};
}

static const struct python_module missing = {.state = MODULE_MISSING};
static const struct python_module built_in = {.state = MODULE_FOUND, .origin = PYTHON_STANDARD};

static bool is_always_there(const struct python *python, struct span name) {
    uint64_t minor = 0;
    if (python->series)
        (void)text_number(python->series + strlen("3."), &minor);
    for (size_t i = 0; i < COUNT_OF(always_there); i++)
        if (minor >= always_there[i].since && span_among(name, always_there[i].names))
            return true;
    return span_among(name, python->tree.probe->platform == SYS_WINDOWS ? built_into_windows
                                                                        : built_into_posix);
}

/* The build's own record lists the C modules that it made, and those that it made as files. */
static struct python_module linked_in(const struct python_path *path, struct span name) {
    const struct python_folder *library = path->library;
    struct probe *probe = path->python->tree.probe;
    if (!span_starts(name, "_") && !span_among(name, written_in_c))
        return missing;
    struct span record = span_of("");
    for (size_t i = 0; library && i < library->names.count && !record.length; i++) {
        struct span file = span_of(library->names.items[i]);
        if (span_starts(file, "_sysconfigdata") && span_ends(file, ".py"))
            (void)python_read(library->tree, path_in(probe, library->path, file.start), &record);
    }
    const char *built = python_paired_string(&probe->arena, record, "MODBUILT_NAMES");
    const char *shared = python_paired_string(&probe->arena, record, "MODSHARED_NAMES");
    if (!built)
        return unknown("this build does not list its built-in modules");
    return span_among(name, built) && !(shared && span_among(name, shared)) ? built_in : missing;
}

/* Whether a file's name ends, after the module's name, as this Python's modules do. */
static bool is_module_suffix(const struct python *python, struct span suffix) {
    if (python->tree.probe->platform == SYS_WINDOWS)
        return span_among(suffix, ".py .pyw .pyc") || span_ends(suffix, ".pyd");
    /* The stable ABI's are .abi3.so, and since 3.15 also .abi3t.so and .abi3-PLATFORM.so. */
    if (!span_starts(suffix, ".cpython-3"))
        return span_among(suffix, ".py .pyc .so") ||
               (span_starts(suffix, ".abi3") && span_ends(suffix, ".so"));
    struct span tag = span_from(suffix, strlen(".cpython-3"));
    const char *minor = python->series + strlen("3.");
    if (!span_starts(tag, minor) || !span_ends(tag, ".so"))
        return false;
    tag = span_from(tag, strlen(minor));
    return span_starts(tag, "-") || span_starts(tag, "m-");
}

/* A folder without __init__.py is a namespace package. It has no source. */
static struct python_module at_entry(struct tree tree, const char *entry, bool is_package,
                                     enum python_origin origin) {
    struct python_module module = {
        .origin = origin, .is_package = is_package, .tree = tree, .path = entry};
    const char *source = is_package ? path_in(tree.probe, entry, "__init__.py") : entry;
    struct sys_file file;
    if (python_leaves_workspace(tree, source))
        return unknown("a link leads out of the workspace");
    int error = file_stat(tree, entry, &file);
    if (!error && file.kind != (is_package ? SYS_DIRECTORY : SYS_REGULAR))
        return missing;
    if (error)
        return file_is_absent(error) ? missing : unknown("a file was not read");
    if (span_ends(span_of(source), ".py") && !file_is_absent(file_stat(tree, source, &file)))
        module.source = source;
    return module;
}

static bool is_namespace(const struct python_module *module) {
    return module->state == MODULE_FOUND && module->is_package && !module->source;
}

/* Keeps the better of two matches, and tells whether the search is over. */
static bool settles(struct python_module *best, struct python_module match) {
    bool is_final = match.state == MODULE_FOUND && !is_namespace(&match);
    if (is_final || (match.state != MODULE_MISSING && best->state != MODULE_FOUND))
        *best = match;
    return is_final;
}

static struct python_module in_folders(const struct python_path *path, const char *name) {
    struct python_module best = missing;
    size_t length = strlen(name);
    for (const struct python_folder *folder = path->first; folder; folder = folder->next)
        for (size_t i = 0; i < folder->names.count; i++) {
            const char *entry = folder->names.items[i];
            if (*entry != *name || strncmp(entry, name, length) != 0 ||
                (entry[length] && !is_module_suffix(path->python, span_of(entry + length))))
                continue;
            const char *file = path_in(folder->tree.probe, folder->path, entry);
            if (settles(&best, at_entry(folder->tree, file, !entry[length], folder->origin)))
                return best;
        }
    return best;
}

/* An editable install's hook supplies only modules that it names, mostly with their paths. */
static struct python_module by_finder(const struct python *python, struct span code,
                                      const char *name) {
    struct tree tree = python->tree;
    if (!python_quotes_module(code, name))
        return missing;
    const char *place = python_paired_string(&tree.probe->arena, code, name);
    if (place && path_is_absolute(place) &&
        (!python_is_in_workspace(tree, python->prefix) ||
         reach_of(tree.probe, place) == REACH_WORKSPACE)) {
        struct python_module module = at_entry(tree, place, true, PYTHON_LOCAL);
        if (!span_ends(span_of(place), ".py"))
            place = arena_format(&tree.probe->arena, "%s.py", place);
        if (module.state == MODULE_MISSING)
            module = at_entry(tree, place, false, PYTHON_LOCAL);
        if (module.state == MODULE_FOUND && module.source)
            return module;
    }
    return unknown("an editable install may supply them");
}

struct python_module python_module(const struct python_path *path, const char *name) {
    const struct python *python = path->python;
    if (!python->library)
        return unknown(path->doubt);
    if (is_always_there(python, span_of(name)))
        return built_in;
    struct python_module best = in_folders(path, name);
    if (best.state == MODULE_FOUND && !is_namespace(&best))
        return best;
    if (settles(&best, linked_in(path, span_of(name))))
        return best;
    for (size_t i = 0; i < path->finders.count; i++)
        if (settles(&best, by_finder(python, span_of(path->finders.items[i]), name)))
            return best;
    if (path->has_distutils_shim && strcmp(name, "distutils") == 0 &&
        in_folders(path, "setuptools").state != MODULE_MISSING)
        return built_in;
    if (best.state == MODULE_MISSING && python->tree.probe->call.pending_venv &&
        strcmp(name, "pip") == 0)
        return unknown("the first command adds pip to the venv");
    return best.state == MODULE_MISSING && path->doubt ? unknown(path->doubt) : best;
}
