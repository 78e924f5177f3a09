/* A Python module that could not be imported, at any depth. */
#include "env_probe/hint/rules/module.h"

#include <string.h>

#include "env_probe/detect/python/python_modules.h"
#include "env_probe/detect/python/venv.h"
#include "env_probe/hint/files.h"
#include "env_probe/hint/message.h"
#include "env_probe/line/python_run.h"
#include "env_probe/read/path.h"

static const char *const patterns[] = {
    "ModuleNotFoundError: No module named '%'",
    "#: No module named %", /* python -m */
    "#: Error while finding module specification for * (ModuleNotFoundError: No module named '%')",
    "The virtual environment was not created successfully because % is not", /* Debian's venv */
    NULL,
};

bool output_lacks_module(struct span output, const struct texts *modules) {
    struct message message;
    struct span top;
    for (const char *const *pattern = patterns; *pattern; pattern++)
        for (struct span rest = output; message_next(&rest, *pattern, &message);) {
            (void)span_next(&message.name, '.', &top);
            for (size_t i = 0; i < modules->count; i++)
                if (span_is(top, modules->items[i]))
                    return true;
        }
    return false;
}

/* The Python that failed, and the step that typed it, if one did. It has no name if we cannot tell.
 */
static struct python python_of_line(const struct failure *failure, const struct step **direct) {
    struct probe *probe = failure->probe;
    const struct step *caller = failure_caller(failure);
    struct python python = {0}, found;
    if (!caller || step_is(caller, OWN_ENVIRONMENT) || program_is(caller->runner, OWN_ENVIRONMENT))
        return python;
    struct site site = failure_site(failure, NULL);
    struct venv own = venv_of_project(probe, &site.checkout);
    bool by_uv = text_is(caller->runner, "uv");
    /* A makefile or a script may choose the venv itself. Its path then shows in the output. */
    bool is_chosen = own.path && !python_of_step(caller, &found) &&
                     span_find(failure->run->output, path_in(probe, path_base(own.path), ""));
    if (by_uv || is_chosen)
        return own.path ? python_at(probe->real, path_in(probe, own.relative, "bin/python"),
                                    venv_python(probe, &own))
                        : python;
    for (const struct step *each = failure->programs; each; each = each->next_program)
        if (!step_is(each, OWN_ENVIRONMENT) && python_of_step(each, &found)) {
            python = found;
            *direct = python_is_name(span_of(each->name)) ? each : NULL;
        }
    /* A program with a path, such as .venv/bin/pytest, may have a Python that we cannot see. */
    bool is_hidden = python_is_name(span_of(caller->name)) || strstr(caller->typed, "bin/");
    return python.name || is_hidden || !python_for_children(caller, &found) ? python : found;
}

static void explain(struct failure *failure) {
    struct arena *arena = &failure->probe->arena;
    const char *module = arena_copy(arena, failure->name, strcspn(failure->name, "."));
    const struct step *direct = NULL;
    struct python python = python_of_line(failure, &direct);
    if (!python.name || !span_is_word(span_of(module), "_") ||
        had_fallback(failure, step_named(failure->programs, "python python3")))
        return;
    struct python_path path = python_path_of(&python, &(struct python_launch){0});
    if (python_module(&path, module).state != MODULE_MISSING)
        return;
    struct site site = failure_site(failure, direct);
    /* With a dot, the name may be that of a missing part of a package that was found. */
    if (failure->name[strlen(module)] && site_walk(&site, module).error == 0)
        return;
    struct site owner = site_of_script(site, direct);
    struct cure cure =
        cure_for_modules(&owner, &python, &(struct texts){.items = &module, .count = 1});
    hint_give(failure, (struct advice){module, cure.why, cure.fix, .is_news = cure.is_news});
}

const struct rule module_rules[] = {{AFTER_ERROR, patterns, explain}, {0}};
