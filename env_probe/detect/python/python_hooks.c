/* The code that runs as Python starts, which may add folders or import hooks. */
#include "env_probe/detect/python/python_path.h"

#include <string.h>

#include "env_probe/detect/python/python_files.h"
#include "env_probe/parse/python_code.h"
#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"

/* Start-up code may import these: none of them supplies a module under a new name. */
static const char harmless_modules[] =
    /* Of the standard library. */
    "atexit codecs faulthandler io locale logging os pathlib re shutil ssl sys time warnings "
    /* From the .pth files of virtualenv, uv, coverage, pytest-cov and this project. */
    "_virtualenv coverage pytest_cov _jaato_environment_hook "
    /* From Debian's sitecustomize, and from code that sets up certificates. */
    "apport_python_hook certifi truststore";

/* The names under which setuptools, editables, meson-python and scikit-build-core write hooks. */
static bool is_editable_finder(struct span name) {
    return span_starts(name, "__editable") || span_starts(name, "_editable_impl_") ||
           (span_starts(name, "_") &&
            (span_ends(name, "_editable_loader") || span_ends(name, "_editable")));
}

static bool add_finder(struct python_path *path, const struct python_folder *folder,
                       const char *module) {
    struct probe *probe = folder->tree.probe;
    const char *file = path_in(probe, folder->path, arena_format(&probe->arena, "%s.py", module));
    struct span code;
    if (!python_path_spend(path) || python_read(folder->tree, file, &code) != 0)
        return false;
    texts_add(&probe->arena, &path->finders, code.start);
    return true;
}

static void read_code(struct python_path *path, const struct python_folder *folder,
                      struct span code) {
    struct probe *probe = folder->tree.probe;
    struct texts modules = {0};
    bool is_known =
        !python_may_change_imports(code) && python_mentioned_imports(&probe->arena, code, &modules);
    for (size_t i = 0; is_known && i < modules.count; i++) {
        struct span module = span_of(modules.items[i]);
        if (span_is(module, "_distutils_hack")) {
            /* The line holds the default, which was "stdlib" before setuptools 60. */
            const char *choice = variable_get(probe, "SETUPTOOLS_USE_DISTUTILS");
            path->has_distutils_shim |=
                choice ? strcmp(choice, "local") == 0 : !span_find(code, "'stdlib'");
        } else if (is_editable_finder(module)) {
            is_known = add_finder(path, folder, module.start);
        } else {
            is_known = span_among(module, harmless_modules);
        }
    }
    if (!is_known)
        python_path_doubt(path, UNKNOWN_HOOK);
}

static struct span text_of(struct python_path *path, const struct python_folder *folder,
                           const char *name) {
    struct span text = span_of("");
    if (python_path_spend(path) &&
        python_read(folder->tree, path_in(folder->tree.probe, folder->path, name), &text) != 0)
        python_path_doubt(path, "a start-up file was not read");
    return text;
}

static void read_pth_file(struct python_path *path, const struct python_folder *site,
                          const char *name) {
    struct probe *probe = site->tree.probe;
    struct span text = text_of(path, site, name);
    bool is_untrusted = python_is_in_workspace(site->tree, site->path);
    for (struct span line; span_next(&text, '\n', &line);) {
        line = span_trim(line);
        if (!line.length || span_starts(line, "#"))
            continue;
        if (!python_path_spend(path))
            return;
        if (span_starts(line, "import ") || span_starts(line, "import\t")) {
            read_code(path, site, line);
            continue;
        }
        const char *folder = span_copy(&probe->arena, line);
        folder = path_is_absolute(folder) ? folder : path_in(probe, site->path, folder);
        (void)python_path_add(path, folder, PYTHON_LOCAL, is_untrusted);
    }
}

/* Since 3.15 (PEP 829). Each line names a function that runs at the start, as `module:function`. */
static void read_start_file(struct python_path *path, const struct python_folder *site,
                            const char *name) {
    struct span text = text_of(path, site, name), module;
    for (struct span line; span_next(&text, '\n', &line) && python_path_spend(path);) {
        module = python_name_at(span_trim(line));
        if (module.length)
            read_code(path, site,
                      span_of(arena_format(&site->tree.probe->arena, "import %.*s",
                                           (int)module.length, module.start)));
    }
}

/* Homebrew's own file changes sys.path, but only to add these folders. */
static bool read_homebrew_file(struct python_path *path, const struct python_folder *folder,
                               struct span code) {
    struct arena *arena = &folder->tree.probe->arena;
    const struct python *python = path->python;
    const char *cellar = strstr(python->library, "/Cellar/python");
    cellar = cellar ? cellar : strstr(python->library, "/opt/python@");
    if (!cellar || !span_starts(code, "# This file is created by Homebrew"))
        return false;
    const char *prefix = arena_copy(arena, python->library, (size_t)(cellar - python->library));
    const char *added[] = {
        arena_format(arena, "%s/lib/python%s/site-packages", prefix, python->series),
        arena_format(arena, "/Library/Python/%s/site-packages", python->series),
        arena_format(arena, "%s/opt/python-tk@%s/libexec", prefix, python->series),
        arena_format(arena, "%s/opt/python-gdbm@%s/libexec", prefix, python->series),
    };
    /* A venv gets only the last two, which hold parts of the standard library. */
    for (size_t i = python_sees_system_site(python) ? 0 : 2; i < COUNT_OF(added); i++) {
        const struct python_folder *site = python_path_add(path, added[i], PYTHON_INSTALLED, false);
        if (site)
            python_read_pth_files(path, site);
    }
    return true;
}

void python_read_pth_files(struct python_path *path, const struct python_folder *site) {
    for (size_t i = 0; i < site->names.count; i++) {
        struct span name = span_of(site->names.items[i]);
        /* setuptools' -nspkg.pth files only set up packages whose folders are there anyway. */
        if (span_ends(name, ".pth") && !span_ends(name, "-nspkg.pth") && !span_starts(name, "."))
            read_pth_file(path, site, name.start);
        else if (span_ends(name, ".start") && !span_starts(name, "."))
            read_start_file(path, site, name.start);
    }
}

void python_read_customizations(struct python_path *path) {
    for (const struct python_folder *folder = path->first; folder; folder = folder->next)
        for (size_t i = 0; i < folder->names.count; i++) {
            struct span name = span_of(folder->names.items[i]);
            if (!span_starts(name, "sitecustomize") && !span_starts(name, "usercustomize"))
                continue;
            struct span code = span_ends(name, "customize.py") ? text_of(path, folder, name.start)
                                                               : (struct span){0};
            if (!code.start)
                python_path_doubt(path, UNKNOWN_HOOK);
            else if (!read_homebrew_file(path, folder, code))
                read_code(path, folder, code);
        }
}
