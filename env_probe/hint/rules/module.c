/* A Python module that could not be imported, at any depth. */
#include "env_probe/hint/rule.h"

#include <string.h>

#include "env_probe/detect/program/startup.h"
#include "env_probe/detect/python/python_modules.h"
#include "env_probe/detect/python/venv.h"
#include "env_probe/hint/files.h"
#include "env_probe/parse/shebang.h"
#include "env_probe/read/path.h"
#include "env_probe/read/search_path.h"

static const char *const patterns[] = {
    "ModuleNotFoundError: No module named '%'",
    "#: No module named %", /* python -m */
    "#: Error while finding module specification for * (ModuleNotFoundError: No module named '%')",
    NULL,
};

/* Each of these runs its code in an environment that we do not see. */
static const char other_environments[] =
    "conda hatch nox pdm pip pip3 pipenv pipx pixi poetry pre-commit tox uvx";

/* The Python in the same folder as a path that the line names, such as .venv/bin/activate. */
static struct python python_beside(const struct site *site, const char *typed) {
    struct probe *probe = site->probe;
    const char *folder = path_parent(probe, typed);
    struct walk walk = site_walk(site, folder ? folder : ".");
    const char *name = python_is_name(span_of(path_base(typed))) ? path_base(typed) : "python";
    if (walk.error)
        return folder && path_is_absolute(typed) && search_path_has(probe, folder)
                   ? python_at(probe->system, typed, path_in(probe, folder, name))
                   : (struct python){0};
    const char *path = path_in(probe, walk.path, name);
    return python_at(probe->real, path_between(probe, site->checkout.directory, path), path);
}

/* A program such as pytest runs the Python of its #! line, which may not be the first on PATH. */
static struct python python_behind(struct probe *probe, const char *name) {
    struct program program = program_find(probe, name);
    struct python first = python_find(probe);
    struct shebang shebang;
    if (python_is_name(span_of(name)))
        return program.state == PROGRAM_FOUND ? python_of_program(probe, &program) : first;
    if (!program.target ||
        !shebang_parse(startup_of(probe->system, program.target).script, &shebang) ||
        !python_is_name(shebang_name(&shebang)))
        return first;
    const char *path = span_copy(&probe->arena, shebang.interpreter);
    struct python own = python_at(probe->system, path, path);
    return own.prefix && first.prefix && strcmp(own.prefix, first.prefix) == 0 ? first : own;
}

/* The Python that failed, as far as the line tells. It has no name if we cannot tell. */
static struct python python_of_line(const struct failure *failure, const struct typed **direct) {
    struct probe *probe = failure->probe;
    struct site site = failure_site(failure, NULL);
    struct venv own = venv_of_project(probe, &site.checkout);
    const char *in_own = own.path ? path_in(probe, own.relative, "bin/python") : NULL;
    for (const struct typed *each = failure->commands; each; each = each->next) {
        const char *typed = *each->name ? each->words->text : "";
        struct site there = failure_site(failure, each);
        if (text_is(each->wrapper, "uv"))
            return in_own ? python_beside(&site, in_own) : (struct python){0};
        if (text_among(each->wrapper, other_environments))
            return (struct python){0};
        if (text_among(typed, ". source") && span_ends(span_of(typed_verb(each)), "/activate"))
            return python_beside(&there, typed_verb(each));
        if (strstr(typed, "bin/")) {
            struct python python = python_beside(&there, typed);
            *direct = python_is_name(span_of(each->name)) ? each : NULL;
            if (python.library || *direct)
                return python;
        }
    }
    const char *name = site.caller && !strchr(site.caller, '/') ? site.caller : "python3";
    if (text_among(name, other_environments))
        return (struct python){0};
    /* A makefile or a script may choose the venv itself. Its path then shows in the output. */
    if (in_own && span_find(failure->run->output, path_in(probe, path_base(own.path), "")))
        return python_beside(&site, in_own);
    for (const struct typed *each = failure->commands; each; each = each->next)
        if (python_is_name(span_of(each->name)))
            *direct = each;
    return python_behind(probe, *direct ? (*direct)->name : name);
}

static void explain(struct failure *failure) {
    struct arena *arena = &failure->probe->arena;
    const char *module = arena_copy(arena, failure->name, strcspn(failure->name, "."));
    const struct typed *direct = NULL;
    struct python python = python_of_line(failure, &direct);
    if (!python.name || !span_is_word(span_of(module), "_") ||
        had_fallback(failure, typed_find(failure->commands, "python python3")))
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

const struct rule module_rule = {AFTER_ERROR, patterns, explain};
