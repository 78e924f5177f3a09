#include "env_probe/check/rules/imports.h"

#include <string.h>

#include "env_probe/detect/python/python_files.h"
#include "env_probe/detect/python/python_modules.h"
#include "env_probe/parse/python_imports.h"

enum { MAX_TOP_NAME_BYTES = 40 };

struct search {
    const struct step *step;
    struct python_path path;
    bool may_have_added_folder; /* Such a folder would hold no well-known package. */
    struct texts missing;
};

/* Returns false if, after this import, any module may be importable. */
static bool look_up(struct search *search, const char *dotted) {
    struct arena *arena = &search->step->probe->arena;
    struct span top = {dotted, strcspn(dotted, ".")};
    if (!top.length || top.length > MAX_TOP_NAME_BYTES)
        return true;
    const char *name = span_copy(arena, top);
    struct python_module module = python_module(&search->path, name);
    if (module.state == MODULE_MISSING) {
        if (!search->may_have_added_folder || python_package_of(name))
            texts_add_once(arena, &search->missing, name);
        return true;
    }
    /* The workspace's own code is not read, and may do anything. The hint sees its traceback. */
    if (module.state == MODULE_UNKNOWN ||
        (module.origin == PYTHON_LOCAL && python_is_in_workspace(module.tree, module.path))) {
        step_incomplete(search->step);
        return false;
    }
    search->may_have_added_folder |=
        module.origin == PYTHON_LOCAL ||
        (module.origin == PYTHON_INSTALLED && !python_package_of(name));
    /* These put the packages that they vendor on sys.path. */
    return !text_among(name, "setuptools pkg_resources");
}

static void look_up_imports(struct search *search, struct span code) {
    struct python_imports imports = python_imports_in(&search->step->probe->arena, code);
    for (size_t i = 0; i < imports.always.count; i++) {
        search->may_have_added_folder |= i == imports.before_conditional;
        if (!look_up(search, imports.always.items[i]))
            return;
    }
}

struct texts missing_modules_of(const struct step *step, const struct python_run *run) {
    struct search search = {step, .path = python_path_of(&run->python, &run->launch)};
    if (!run->module)
        look_up_imports(&search, run->code);
    else if (span_is_word(span_of(run->module), "_.") &&
             strlen(run->module) <= PYTHON_MAX_NAME_BYTES)
        (void)look_up(&search, run->module);
    return search.missing;
}
