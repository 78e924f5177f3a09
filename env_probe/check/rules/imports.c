#include "env_probe/check/rules/imports.h"

#include <string.h>

#include "env_probe/detect/python/python_files.h"
#include "env_probe/detect/python/python_modules.h"
#include "env_probe/parse/python_imports.h"

enum { MAX_TOP_NAME_BYTES = 40, MAX_DEPTH = 8, MAX_SEEN = 512 };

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
    struct texts seen;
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
    bool may_be_supplied = search->doubt == DOUBT_ALL ||
                           (search->doubt == DOUBT_OWN_MODULES && !python_package_of(name));
    if (!may_be_supplied)
        texts_add_once(search->arena, &search->missing, name);
}

/* NOLINTBEGIN(misc-no-recursion): MAX_DEPTH bounds it. */

static void follow_import(struct search *search, const char *name, int depth);

static void follow_code(struct search *search, struct span code, int depth) {
    struct python_imports imports = python_imports_in(search->arena, code);
    for (size_t i = 0; i < imports.always.count; i++) {
        if (i == imports.before_conditional)
            raise_doubt(search, DOUBT_OWN_MODULES);
        follow_import(search, imports.always.items[i], depth);
    }
    if (imports.unsettles_when_imported)
        raise_doubt(search, DOUBT_ALL);
    if (imports.has_unsettling_code || imports.sometimes.count)
        raise_doubt(search, DOUBT_OWN_MODULES);
}

/* Only a module of one file is followed. Any other may do anything. */
static void follow_local(struct search *search, const struct python_module *module, int depth) {
    const struct step *step = search->step;
    struct span code;
    if (!python_is_in_workspace(module->tree, module->path)) {
        raise_doubt(search, DOUBT_OWN_MODULES);
    } else if (module->source && !module->is_package && depth < MAX_DEPTH &&
               step_spend_lookup(step) &&
               python_read(step->probe->real, module->source, &code) == 0) {
        follow_code(search, code, depth + 1);
    } else {
        step_incomplete(step);
        raise_doubt(search, DOUBT_ALL);
    }
}

static void follow_import(struct search *search, const char *name, int depth) {
    struct span top = {name, strcspn(name, ".")};
    name = span_copy(search->arena, top);
    if (!top.length || top.length > MAX_TOP_NAME_BYTES || !is_new(search, name))
        return;
    struct python_module module = python_module(&search->path, name);
    if (module.state == MODULE_MISSING) {
        add_missing(search, name);
    } else if (module.state == MODULE_UNKNOWN) {
        step_incomplete(search->step);
        raise_doubt(search, DOUBT_ALL);
    } else if (module.origin == PYTHON_LOCAL) {
        follow_local(search, &module, depth);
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
        follow_code(&search, run->code, 0);
    else if (span_is_word(span_of(run->module), "_.") &&
             strlen(run->module) <= PYTHON_MAX_NAME_BYTES)
        follow_import(&search, run->module, 0);
    return search.missing;
}
