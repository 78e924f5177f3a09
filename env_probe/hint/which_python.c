#include "env_probe/hint/which_python.h"

#include <string.h>

#include "env_probe/line/python_run.h"
#include "env_probe/project/python/advice.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

/* With these, `uv run` leaves the project's environment aside. */
static const char uv_options_to_leave[] = "--active --isolated --no-project --script";

struct site python_site(const struct failure *failure, const struct step *step) {
    struct site site = failure_site(failure, step);
    if (site.checkout.folders.count)
        site.checkout = checkout_innermost(site.probe, site.checkout, site.checkout.directory);
    return site;
}

static struct python in_own_venv(const struct site *site) {
    struct probe *probe = site->probe;
    struct venv own = venv_of_project(probe, &site->checkout);
    return own.path ? python_at(probe->real, path_in(probe, own.relative, "bin/python"),
                                venv_python(probe, &own))
                    : (struct python){0};
}

static struct python of_runner(const struct failure *failure, const struct step *step) {
    struct site site = python_site(failure, step);
    const struct python_project *owner = python_project_near(failure->probe, &site.checkout);
    struct texts options = texts_split(&failure->probe->arena, uv_options_to_leave, ' ');
    for (size_t i = 0; i < options.count; i++)
        if (span_find(step->command->source, options.items[i]))
            return (struct python){0};
    if (!owner || !text_is(owner->project->manager, step->runner))
        return text_is(step->runner, "uv") ? in_own_venv(&site) : (struct python){0};
    const char *folder = owner->project->environment;
    if (text_is(step->runner, "poetry") && poetry_activated(failure->probe) &&
        !span_find(site.line, "VIRTUAL_ENV"))
        folder = poetry_activated(failure->probe);
    struct python python = environment_python(failure->probe, folder);
    python.name = python.library ? environment_path(owner, folder) : NULL;
    return python;
}

/* A venv outside the checkout that the line names, such as the main checkout's from a worktree. */
static struct python of_named_venv(const struct step *step) {
    struct probe *probe = step->probe;
    const struct step *naming = step->typed == step->name ? step->activation : step;
    if (!naming || !naming->directory || naming->is_computed ||
        probe->call.command_flags & JAATO_COMMANDS_IN_WORKSPACE)
        return (struct python){0};
    const char *bin = path_parent(probe, naming == step ? step->typed : step_verb(naming));
    if (!bin || !text_is(path_base(bin), "bin"))
        return (struct python){0};
    const char *folder = path_is_absolute(bin) ? bin : path_in(probe, naming->directory, bin);
    if (file_resolve(probe->real, folder, &folder) != 0 ||
        !file_exists(probe->real, path_in(probe, folder, step->name)))
        return (struct python){0};
    const char *path = path_in(probe, folder, "python");
    struct python python = python_at(probe->real, path_in(probe, bin, "python"), path);
    return python.kind == PYTHON_VENV ? python : (struct python){0};
}

/* Where a venv's path is long or has a space, its scripts start with #!/bin/sh. */
static struct python of_venv_on_path(const struct step *step) {
    struct python usual = python_find(step->probe);
    const char *folder = path_parent(step->probe, step_program(step).path);
    bool is_beside = folder && usual.kind == PYTHON_VENV &&
                     text_is(path_parent(step->probe, usual.executable), folder);
    return is_beside ? usual : (struct python){0};
}

struct python python_that_ran(const struct failure *failure, const struct step *step) {
    struct python python = {0};
    if (step_is(step, OWN_ENVIRONMENT))
        return python;
    if (step->runner)
        return of_runner(failure, step);
    if (python_of_step(step, &python))
        return python;
    python = of_named_venv(step);
    return python.name ? python : of_venv_on_path(step);
}

struct python python_of_line(const struct failure *failure, const struct step **direct) {
    struct probe *probe = failure->probe;
    const struct step *caller = failure_caller(failure);
    struct python python = {0}, found;
    if (!caller || caller->runner || step_is(caller, OWN_ENVIRONMENT))
        return caller ? python_that_ran(failure, caller) : python;
    struct site site = python_site(failure, NULL);
    struct python own = in_own_venv(&site);
    /* A makefile or a script may choose the venv itself. Its path then shows in the output. */
    if (own.prefix && !python_that_ran(failure, caller).name &&
        span_find(failure->run->output, path_in(probe, path_base(own.prefix), "")))
        return own;
    for (const struct step *each = failure->programs; each; each = each->next_program) {
        found = python_that_ran(failure, each);
        if (found.name) {
            python = found;
            *direct = python_is_name(span_of(each->name)) ? each : NULL;
        }
    }
    /* A program with a path, such as .venv/bin/pytest, may have a Python that we cannot see. */
    bool is_hidden = python_is_name(span_of(caller->name)) || strstr(caller->typed, "bin/");
    return python.name || is_hidden || !python_for_children(caller, &found) ? python : found;
}
