#include "env_probe/aspects/table.h"

#include <errno.h>

#include "env_probe/aspects/answer.h"
#include "env_probe/cure/need_cure.h"
#include "env_probe/detect/repository/directory.h"
#include "env_probe/detect/repository/git_operation.h"
#include "env_probe/detect/repository/git_trust.h"
#include "env_probe/project/managers.h"
#include "env_probe/project/pins.h"
#include "env_probe/project/python/advice.h"
#include "env_probe/project/subprojects.h"

static json_t *git_answer(struct probe *probe, const struct repository *repository) {
    struct git_operation operation = git_operation_find(probe, repository);
    json_t *git = json_object();
    put_text(probe, git, "root", repository->root);
    put_text(probe, git, "branch", repository->branch);
    put_text(probe, git, "commit", repository->commit);
    put_text(probe, git, "operation", operation.name);
    if (repository->damage)
        probe_note(probe, "%s", repository->damage);
    /* No command is offered: git runs a trusted repository's hooks, so trust is the user's call. */
    if (git_will_refuse(probe, repository))
        probe_note(probe, "git will refuse this repository: another user owns it, and "
                          "safe.directory does not list it. Ask the user");
    else if (operation.advice)
        probe_note(probe, "%s", operation.advice);
    return git;
}

static json_t *subprojects_answer(struct probe *probe, const struct checkout *checkout) {
    struct subprojects found = subprojects_find(probe, checkout);
    json_t *projects = json_object();
    for (const struct subproject *each = found.items; each < found.items + found.count; each++) {
        struct texts names = managers_of_subproject(probe, checkout, each->name, each->path).names;
        if (!names.count && each->ecosystem) {
            struct checkout there = checkout_at(probe, *checkout, each->path);
            const struct project *project = projects_in(probe, &there);
            texts_add(&probe->arena, &names, project ? project->manager : NULL);
        }
        put(probe, projects, text_as_utf8(&probe->arena, each->name), answer_texts(probe, &names));
    }
    return projects;
}

static json_t *pins_answer(struct probe *probe, const struct checkout *checkout) {
    struct pins found = pins_find(probe, checkout);
    json_t *pins = json_object();
    for (size_t i = 0; i < COUNT_OF(found.items); i++)
        put_text(probe, pins, found.items[i].language, found.items[i].version);
    return pins;
}

static void note_needs(const struct site *site, const struct project *project) {
    for (const struct need *need = project->needs; need; need = need->next) {
        struct cure cure = cure_for_need(site, project, need);
        if (cure.why)
            probe_note(site->probe, "the project needs %s: %s%s%s", need->program, cure.why,
                       cure.fix ? ". Fix: " : "", cure.fix ? cure.fix : "");
    }
}

static void add_problems(const struct site *site, json_t *problems, struct project *project) {
    struct probe *probe = site->probe;
    for (const struct problem *each = project_problems(project); each; each = each->next) {
        json_t *problem = json_object();
        put_text(probe, problem, "kind", each->kind);
        put_text(probe, problem, "cause", each->cause);
        put_text(probe, problem, "fix", problem_fix(project, each, site->start));
        probe->arena.out_of_memory |= json_array_append_new(problems, problem) != 0;
    }
    note_needs(site, project);
}

static void put_project(const struct site *site, json_t *answer, const struct project *project) {
    struct probe *probe = site->probe;
    json_t *lines = json_object();
    if (!project->is_set_up)
        put_text(probe, lines, "setup", project_typed(project, project->setup, site->start));
    put_text(probe, lines, "build", project_typed(project, project->build, site->start));
    put_text(probe, lines, "test", project_typed(project, project->test, site->start));
    put_text(probe, answer, "kind", project->ecosystem->kind);
    put_if_any(probe, answer, "commands", lines);
    put_text(probe, answer, "add_package", project_typed_to_add(project, site->start));
    put_text(probe, answer, "runner", project_typed(project, project_runner(project), site->start));
    if (project->obstacle)
        probe_note(probe, "commands are unknown: %s", project->obstacle);
}

static void put_projects(const struct site *site, json_t *answer, struct project *projects) {
    struct probe *probe = site->probe;
    json_t *others = json_array(), *problems = json_array();
    for (struct project *project = projects; project; project = project->next) {
        json_t *place = project == projects ? answer : json_object();
        put_project(site, place, project);
        if (project != projects)
            probe->arena.out_of_memory |= json_array_append_new(others, place) != 0;
        add_problems(site, problems, project);
    }
    struct project *git = project_of_repository(probe, &site->checkout);
    if (git)
        add_problems(site, problems, git);
    put_if_any(probe, answer, "also", others);
    put_if_any(probe, answer, "problems", problems);
}

json_t *aspect_workspace(struct probe *probe, const struct arguments *arguments) {
    (void)arguments;
    const char *given = NULL;
    const char *problem = working_directory(probe, &given);
    if (problem)
        return answer_error(probe, WORKING_DIRECTORY_HINT, "%s", problem);
    struct checkout checkout;
    int error = checkout_find(probe, &checkout);
    if (error == ENAMETOOLONG)
        return answer_error(
            probe, "Work in a folder further up.",
            "The workspace is over the limit of 128 folders deep, or its path is too long");
    if (error)
        return answer_error(probe, "Ask the host for access to it.",
                            "The workspace could not be read: %s", text_of_error(error));

    json_t *answer = json_object();
    put_if_any(probe, answer, "git", git_answer(probe, &checkout.repository));
    struct site site = site_of(probe, span_of(""));
    struct project *projects = projects_nearest(probe, &site.checkout);
    put_projects(&site, answer, projects);
    struct managers managers = managers_find(probe, &checkout, projects);
    put_if_any(probe, answer, "package_managers", answer_texts(probe, &managers.names));
    if (managers.is_incomplete)
        probe_note(probe, "package_managers may be incomplete: a file could not be read");
    else if (!managers.names.count)
        put_if_any(probe, answer, "projects", subprojects_answer(probe, &checkout));
    put_if_any(probe, answer, "pins", pins_answer(probe, &checkout));
    put_text(probe, answer, "virtual_env", venv_report(probe, &checkout, projects));
    if (checkout_is_read_only(probe, &checkout))
        put(probe, answer, "writable", json_false());
    if (checkout_forbids_execution(probe, &checkout))
        probe_note(probe, "the workspace is on a noexec mount: no program or compiled module in it "
                          "can be run");
    return answer;
}
