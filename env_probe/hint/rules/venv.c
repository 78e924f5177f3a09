/* A line names a program or the activate of a venv in the checkout, and that is not there. */
#include "env_probe/hint/rule.h"

#include <errno.h>
#include <string.h>

#include "env_probe/cure/python_cure.h"
#include "env_probe/hint/files.h"
#include "env_probe/hint/which_python.h"
#include "env_probe/read/path.h"

/* The path is taken from the line, so a message need only be of the right kind. */
static const char *const patterns[] = {"*o such file*", "#: *: not found", NULL};

static const char venv_names[] = ".venv venv env .env";

/* Each of these managers would adopt an empty .venv, in place of its own environment. */
static const char *const other_managers_files[] = {"Pipfile", "pdm.lock", NULL};

struct absence {
    struct site site;
    const char *folder;                 /* The venv, as it was typed. */
    const char *name;                   /* What was wanted of its bin. */
    const struct python_project *owner; /* May be NULL. */
};

static struct cure for_new_venv(const struct absence *absence, const char *why) {
    struct probe *probe = absence->site.probe;
    struct python base = python_find(probe);
    if (!base.name || !text_among(absence->folder, venv_names))
        return (struct cure){0};
    for (const char *const *file = other_managers_files; *file; file++)
        if (!site_walk(&absence->site, *file).error)
            return (struct cure){0};
    struct new_venv venv = new_venv_lines(&base, absence->folder, true);
    return (struct cure){why, .fix = venv.lacks_module ? NULL
                                                       : site_in_folder(&absence->site, venv.make)};
}

/* Making a venv beside the project's environment would split it in two, or mislead Poetry. */
static struct cure for_no_venv(const struct absence *absence) {
    const struct site *site = &absence->site;
    const struct python_project *owner = absence->owner;
    struct probe *probe = site->probe;
    struct arena *arena = &probe->arena;
    const char *why =
        arena_format(arena, "there is no venv at %s", shell_path(probe, absence->folder));
    struct venv own = venv_of_project(probe, &site->checkout);
    if (own.path)
        return (struct cure){
            arena_format(arena, "%s; the project's is %s", why, site_path(site, own.path)),
            .is_news = true};
    const char *run = owner ? python_run_from(owner, site->start) : NULL;
    /* An empty venv would lack the packages that the project now finds elsewhere. */
    if (!run || (!owner->project->environment && !owner->project->setup.text && !owner->lock &&
                 !owner->packages.names.count))
        return for_new_venv(absence, why);
    const struct project *project = owner->project;
    if (!text_is(project->environment, path_in(probe, site->checkout.directory, absence->folder)))
        why = arena_format(arena, "%s; the project's Python is `%s`", why, run);
    struct project_line line =
        project->setup.text ? project->setup : (struct project_line){owner->prepare, NULL};
    return (struct cure){why,
                         .fix = project->is_set_up && !owner->prepare
                                    ? NULL
                                    : project_typed(project, line, site->start),
                         .is_news = true};
}

static struct cure for_no_pip(const struct python *python) {
    struct probe *probe = python->tree.probe;
    const char *fix = cure_by_pip(python);
    if (!python_lacks(python, "pip"))
        return (struct cure){"this venv has pip only as a module", .fix = fix};
    return (struct cure){"this venv has no pip",
                         .fix = fix ? fix : cure_by_system_package(probe, "python3:ensurepip").fix};
}

static struct cure cure_for(const struct absence *absence) {
    const struct site *site = &absence->site;
    struct probe *probe = site->probe;
    struct walk folder = site_walk(site, absence->folder);
    if (folder.error)
        return folder.error == ENOENT ? for_no_venv(absence) : (struct cure){0};
    struct venv venv = {.path = folder.path};
    if (!site_text(site, path_in(probe, absence->folder, "pyvenv.cfg")))
        return (struct cure){0};
    if (venv_is_broken(probe, &venv))
        return (struct cure){
            "the Python that this venv was made from is gone, so it must be made anew",
            .is_news = true};
    if (site_walk(site, path_in(probe, path_in(probe, absence->folder, "bin"), absence->name))
            .error != ENOENT)
        return (struct cure){0};
    struct python python = environment_python(probe, venv.path);
    python.name = path_between(probe, site->start, venv_python(probe, &venv));
    if (program_row_of(absence->name) == program_row_of("pip"))
        return for_no_pip(&python);
    const char *package = python_package_of_program(absence->name);
    if (!package || !python.library)
        return (struct cure){0};
    struct cure cure = {0};
    if (python_listed_package(absence->owner, package))
        cure = cure_by_python_setup(site, absence->owner, &python,
                                    "it comes with the project's setup");
    return cure.fix ? cure
                    : cure_by_python_index(site, absence->owner, &python,
                                           "this venv does not have it", package);
}

static void explain_step(struct failure *failure, const struct step *step) {
    struct probe *probe = failure->probe;
    const char *path = text_among(step->typed, ". source") ? step_verb(step) : step->typed;
    const char *bin = path_parent(probe, path), *folder = path_parent(probe, bin);
    if (!folder || !step->directory || step->is_computed || !text_is(path_base(bin), "bin") ||
        !(text_among(path_base(folder), venv_names) || strstr(path_base(folder), "venv")) ||
        !span_find(failure->message, path))
        return;
    struct site site = python_site(failure, step);
    folder += span_starts(span_of(folder), "./") ? strlen("./") : 0;
    struct cure cure = cure_for(&(struct absence){site, folder, path_base(path),
                                                  python_project_near(probe, &site.checkout)});
    hint_give(failure, (struct advice){shell_path(probe, path), cure.why, cure.fix, cure.is_news,
                                       step, !step->unsure});
}

static void explain(struct failure *failure) {
    for (const struct step *each = failure->programs; each && !failure->hint;
         each = each->next_program)
        explain_step(failure, each);
}

const struct rule venv_rules[] = {{AFTER_ERROR, patterns, explain}, {0}};
