#include "env_probe/check/rules/imports.h"

#include <string.h>

#include "env_probe/detect/python/python_files.h"
#include "env_probe/detect/python/python_modules.h"
#include "env_probe/parse/python_imports.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

enum { MAX_TOP_NAME_BYTES = 40, MAX_DEPTH = 8, MAX_SEEN = 512, MAX_FILES = 48 };

/* How far the code that has run so far may have changed what can be imported. */
enum doubt {
    DOUBT_NONE,
    DOUBT_OWN_MODULES, /* It may have added a folder, which would hold no well-known package. */
    DOUBT_ALL,
};

struct search {
    const struct step *step;
    struct arena *arena;
    struct python_path path;
    enum doubt doubt;
    struct texts seen; /* Names, and the paths of files. */
    size_t files;
    struct texts missing;
};

static void raise_doubt(struct search *search, enum doubt doubt) {
    if (doubt > search->doubt)
        search->doubt = doubt;
}

static bool is_new(struct search *search, const char *key) {
    if (search->seen.count == MAX_SEEN || texts_has(&search->seen, key))
        return false;
    texts_add(search->arena, &search->seen, key);
    return true;
}

static void add_missing(struct search *search, const char *name) {
    bool may_be_supplied = search->doubt == DOUBT_ALL || step_files_may_differ(search->step) ||
                           (search->doubt == DOUBT_OWN_MODULES && !python_package_of(name));
    if (!may_be_supplied)
        texts_add_once(search->arena, &search->missing, name);
}

/* NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it. */

static void follow_import(struct search *search, const char *name, const char *folder, int depth);

/* `folder` is where its relative imports start, or NULL. */
static void follow_code(struct search *search, struct span code, const char *folder, int depth) {
    struct python_imports imports = python_imports_in(search->arena, code);
    for (size_t i = 0; i < imports.always.count; i++) {
        if (i == imports.before_conditional)
            raise_doubt(search, DOUBT_OWN_MODULES);
        follow_import(search, imports.always.items[i], folder, depth);
    }
    if (imports.unsettles_when_imported)
        raise_doubt(search, DOUBT_ALL);
    if (imports.has_unsettling_code || imports.sometimes.count)
        raise_doubt(search, DOUBT_OWN_MODULES);
}

/* Returns false if there is certain to be no such file. */
static bool follow_file(struct search *search, const char *path, int depth) {
    const struct step *step = search->step;
    struct span code;
    bool may_read = depth < MAX_DEPTH && search->files < MAX_FILES && !step_files_may_differ(step);
    int error = may_read ? python_read(step->probe->real, path, &code) : 0;
    if (file_is_absent(error))
        return false;
    if (!may_read || error || !step_spend_lookup(step)) {
        step_incomplete(step);
        raise_doubt(search, DOUBT_ALL);
    } else {
        search->files++;
        follow_code(search, code, path_parent(step->probe, path), depth + 1);
    }
    return true;
}

/* Follows a.b.c below a package's folder. Its last names may be attributes, and no modules. */
static void follow_submodules(struct search *search, const char *folder, struct span names,
                              int depth) {
    for (struct span name; folder && span_next(&names, '.', &name) && name.length;) {
        folder = arena_format(search->arena, "%s/%.*s", folder, (int)name.length, name.start);
        if (is_new(search, folder) &&
            !follow_file(search, arena_format(search->arena, "%s/__init__.py", folder), depth))
            follow_file(search, arena_format(search->arena, "%s.py", folder), depth);
    }
}

static void follow_local(struct search *search, const struct python_module *module,
                         struct span rest, int depth) {
    if (!python_is_in_workspace(module->tree, module->path) ||
        (!module->source && !module->is_package)) {
        raise_doubt(search, DOUBT_OWN_MODULES); /* It is elsewhere, or compiled. */
        return;
    }
    if (module->source && is_new(search, module->source))
        follow_file(search, module->source, depth);
    if (module->is_package)
        follow_submodules(search, module->path, rest, depth);
}

static void follow_import(struct search *search, const char *name, const char *folder, int depth) {
    struct span rest = span_of(name), top;
    if (*name == '.') {
        while (*++name == '.' && folder)
            folder = path_parent(search->step->probe, folder);
        if (folder && python_is_in_workspace(search->step->probe->real, folder))
            follow_submodules(search, folder, span_of(name), depth);
        return;
    }
    (void)span_next(&rest, '.', &top);
    if (top.length > MAX_TOP_NAME_BYTES || !is_new(search, name))
        return;
    name = span_copy(search->arena, top);
    struct python_module module = python_module(&search->path, name);
    if (module.state == MODULE_MISSING) {
        add_missing(search, name);
    } else if (module.state == MODULE_UNKNOWN) {
        step_incomplete(search->step);
        raise_doubt(search, DOUBT_ALL);
    } else if (module.origin == PYTHON_LOCAL) {
        follow_local(search, &module, rest, depth);
    } else if (text_among(name, "setuptools pkg_resources")) {
        raise_doubt(search, DOUBT_ALL); /* They put the packages that they vendor on sys.path. */
    } else if (module.origin == PYTHON_INSTALLED && !python_package_of(name)) {
        raise_doubt(search, DOUBT_OWN_MODULES);
    }
}

/* NOLINTEND(misc-no-recursion) */

struct texts missing_modules_of(const struct step *step, const struct python_run *run) {
    struct search search = {.step = step,
                            .arena = &step->probe->arena,
                            .path = python_path_of(&run->python, &run->launch)};
    if (!run->module)
        follow_code(&search, run->code, NULL, 0);
    else if (span_is_word(span_of(run->module), "_.") &&
             strlen(run->module) <= PYTHON_MAX_NAME_BYTES)
        follow_import(&search, arena_format(search.arena, "%s.__main__", run->module), NULL, 0);
    return search.missing;
}
