/* Python modules that a command imports, and that are missing. */
#include "env_probe/check/rules/imports.h"

#include "env_probe/check/rules/rules.h"
#include "env_probe/detect/python/python_install.h"
#include "env_probe/detect/python/venv.h"

enum { MAX_NAMED = 8 };

/* The project's venv, as it is typed in the workspace, if it has every one of the modules. */
static const char *venv_with(const struct step *step, const struct python_run *run,
                             const struct texts *modules, const char **line) {
    struct probe *probe = step->probe;
    struct project project;
    if (project_find(probe, &project) != 0)
        return NULL;
    struct venv own = venv_of_project(probe, &project);
    *line = venv_python_line(probe, &own, "ARGS");
    if (!*line || venv_is_broken(probe, &own))
        return NULL;
    const char *typed = venv_python(probe, &(struct venv){.path = own.relative});
    struct python python = python_at(probe->real, typed, venv_python(probe, &own));
    struct python_path path = python_path_of(&python, &run->launch);
    for (size_t i = 0; i < modules->count; i++)
        if (python_module(&path, modules->items[i]).state != MODULE_FOUND)
            return NULL;
    return typed;
}

static const char *install_fix(const struct step *step, const struct python *python,
                               const struct texts *modules) {
    struct arena *arena = &step->probe->arena;
    /* The next command starts afresh, where this Python's name or path may mean another. */
    if (step->typed != step->name && step->directory != step->workspace)
        return NULL;
    if (texts_has(modules, "pip")) {
        const char *fix = python_install_fix(python, "PACKAGES");
        return fix ? arena_format(arena, "install packages with %s", fix) : NULL;
    }
    struct texts packages = {0};
    bool has_unknown = false;
    for (size_t i = 0; i < modules->count; i++) {
        /* A distribution has split these off the standard library, so PyPI does not have them. */
        if (text_among(modules->items[i],
                       "curses dbm ensurepip idlelib lib2to3 sqlite3 tkinter venv"))
            return NULL;
        has_unknown |= !python_package_of(modules->items[i]);
        texts_add_once(arena, &packages, python_package_of(modules->items[i]));
    }
    texts_add(arena, &packages, has_unknown ? "PACKAGE" : NULL);
    return python_install_fix(python, texts_join(arena, &packages, " "));
}

static void report(const struct step *step, const struct python_run *run, struct texts modules) {
    struct arena *arena = &step->probe->arena;
    const char *line = NULL;
    const char *venv = step_spend_lookup(step) ? venv_with(step, run, &modules, &line) : NULL;
    /* The rewrite is judged in turn, so it is dropped if the venv lacks another module. */
    bool is_at_top = step->directory == step->workspace;
    bool can_swap = venv && is_at_top && !step->wrapper && python_is_name(span_of(step->name));
    modules.count = modules.count < MAX_NAMED ? modules.count : MAX_NAMED;
    step_report(
        step,
        (struct finding){.kind = FINDING_MODULE,
                         .word = texts_join(arena, &modules, ", "),
                         .why = arena_format(arena, "%.100s cannot import %s", run->python.name,
                                             modules.count == 1 ? "it" : "them"),
                         .fix = venv ? arena_format(arena, "use the project's venv%s: %s",
                                                    is_at_top ? "" : ", without cd", line)
                                     : install_fix(step, &run->python, &modules),
                         .names = modules,
                         .unsure = step->changed & CHANGED_INSTALLED},
        can_swap ? &(struct edit){step->words->source, venv} : NULL);
}

/* `python3 -m venv` needs ensurepip, which Debian keeps in the package python3-venv. */
static void judge_new_venv(const struct step *step, const struct python_run *run) {
    for (const struct shell_word *word = run->arguments; word; word = word->next)
        if (!shell_literal(word) || (word->text[0] == '-' && !text_among(word->text, "--clear")))
            return;
    if (run->arguments && python_lacks(&run->python, "ensurepip"))
        step_report(step,
                    (struct finding){.kind = FINDING_MODULE,
                                     .word = "ensurepip",
                                     .why = "venv needs it to add pip, and it is not installed",
                                     .fix = "add --without-pip",
                                     .unsure = step->changed & CHANGED_INSTALLED},
                    NULL);
}

static void judge_run(const struct step *step, const struct python_run *run) {
    struct texts missing = run->may_find_more ? (struct texts){0} : missing_modules_of(step, run);
    if (missing.count)
        report(step, run, missing);
    else if (text_among(run->module, "pip") && !run->may_find_more)
        judge_pip(step, &run->python, run->arguments);
    else if (text_among(run->module, "venv"))
        judge_new_venv(step, run);
}

void judge_modules(const struct step *step) {
    struct python_run run;
    bool is_pip = text_among(step->name, "pip pip3") || span_starts(span_of(step->name), "pip3.");
    if (is_pip && python_behind_script(step, &run.python))
        judge_pip(step, &run.python, step->words->next);
    else if (!is_pip && python_run_of(step, &run) && (run.module || run.code.length))
        judge_run(step, &run);
}
