#include "env_probe/project/python/advice.h"

#include <string.h>

#include "env_probe/detect/shell/quote.h"
#include "env_probe/read/path.h"

const struct python_project *python_project_near(struct probe *probe,
                                                 const struct checkout *checkout) {
    return python_details(project_nearest_of(probe, checkout, "python"));
}

/* A Python that the line names, and that is neither of these, was chosen on purpose. */
bool python_is_owned(const struct python_project *owner, const struct python *python) {
    return owner && owner->project->add.text &&
           (!python->prefix || python_is_same(python, &owner->on_path) ||
            python_is_same(python, &owner->python));
}

const char *python_run_from(const struct python_project *owner, const char *from) {
    const struct project *project = owner->project;
    if (text_is(from, project->checkout.directory) || !owner->run)
        return owner->run;
    /* uv and Poetry look for their project in the folders above. */
    if (!strchr(owner->run, '/') &&
        (!strchr(owner->run, ' ') || path_is_within(from, project->checkout.directory)))
        return owner->run;
    const char *folder = project->environment;
    if (folder && path_is_within(folder, project->checkout.top))
        folder = path_between(project->probe, from, folder);
    return folder ? shell_path(project->probe,
                               venv_python(project->probe, &(struct venv){.path = folder}))
                  : NULL;
}

const char *python_run_with(const struct python_project *owner, const char *packages,
                            const char *from) {
    struct probe *probe = owner->project->probe;
    struct texts names = texts_split(&probe->arena, packages, ' ');
    if (owner->packages.owner != OWNER_UV || !owner->runner ||
        (owner->manager.path && !text_is(from, owner->project->checkout.directory)))
        return NULL;
    return arena_format(&probe->arena, "%s --with %s python", owner->runner,
                        texts_join(&probe->arena, &names, " --with "));
}

const char *python_add_line(const struct python_project *owner, const char *packages,
                            const char *from) {
    const struct project *project = owner->project;
    struct arena *arena = &project->probe->arena;
    const char *line = lines_then(arena, owner->prepare,
                                  arena_format(arena, "%s %s", project->add.text, packages));
    bool runs_anywhere =
        owner->packages.owner == OWNER_PIP && !strchr(line, '/') && !strstr(line, "--python");
    return project_typed(project, (struct project_line){line, runs_anywhere ? from : NULL}, from);
}

struct python_install python_advice(const struct python *python) {
    struct probe *probe = python->tree.probe;
    struct checkout checkout;
    const struct python_project *owner =
        checkout_find(probe, &checkout) ? NULL : python_project_near(probe, &checkout);
    if (!python_is_owned(owner, python))
        return python_install_advice(python);
    /* The packages' names must come last, so the line can end in neither `;` nor `)`. */
    struct span line = span_of("");
    const char *typed = python_add_line(owner, "NAME", checkout.directory);
    if (typed)
        line = span_of(typed);
    if (!span_ends(line, " NAME"))
        return owner->packages.owner == OWNER_PIP && !owner->is_path_borrowed
                   ? python_install_advice(python)
                   : (struct python_install){0};
    line.length -= strlen(" NAME");
    return (struct python_install){
        span_copy(&probe->arena, line),
        python_is_same(python, &owner->python) ? NULL : python_run_from(owner, checkout.directory)};
}
