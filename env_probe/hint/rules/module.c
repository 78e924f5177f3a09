/* A Python module that could not be imported, at any depth. */
#include "env_probe/hint/rules/module.h"

#include <string.h>

#include "env_probe/detect/python/python_modules.h"
#include "env_probe/hint/files.h"
#include "env_probe/hint/message.h"
#include "env_probe/hint/which_python.h"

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

/* The code caught the error and printed it, if another ends the run that is not chained to it. */
static bool was_survived(const struct failure *failure) {
    struct span output = failure->run->output;
    struct span rest = span_from(output, (size_t)(failure->message.start - output.start));
    return span_find(rest, "\nTraceback (most recent call last):") &&
           !span_find(rest, "above exception") && !step_is(failure_caller(failure), RUNS_TESTS);
}

static void explain(struct failure *failure) {
    struct arena *arena = &failure->probe->arena;
    const char *module = arena_copy(arena, failure->name, strcspn(failure->name, "."));
    const struct step *direct = NULL;
    struct python python = python_of_line(failure, &direct);
    if (!python.name || !span_is_word(span_of(module), "_") || was_survived(failure) ||
        had_fallback(failure, step_named(failure->programs, "python python3")))
        return;
    struct python_path path = python_path_of(&python, &(struct python_launch){0});
    /* The traceback shows that no import hook supplied it, whether or not we know the hooks. */
    if (!python.library || python_module(&path, module).state == MODULE_FOUND)
        return;
    struct site site = python_site(failure, direct);
    /* With a dot, the name may be that of a missing part of a package that was found. */
    if (failure->name[strlen(module)] && site_walk(&site, module).error == 0)
        return;
    struct site owner = site_of_script(site, direct);
    struct cure cure =
        cure_for_modules(&owner, &python, &(struct texts){.items = &module, .count = 1});
    if (!cure.is_obvious)
        hint_give(failure, (struct advice){module, cure.why, cure.fix, .is_news = cure.is_news});
}

const struct rule module_rules[] = {{AFTER_ERROR, patterns, explain}, {0}};
