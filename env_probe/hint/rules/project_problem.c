/* One of the project's problems, where the output bears it out. project.h says what does. */
#include "env_probe/hint/rule.h"

#include <string.h>

#include "env_probe/cure/need_cure.h"
#include "env_probe/hint/files.h"
#include "env_probe/hint/message.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

enum { MAX_FOLDERS = 3 };

/* Behind a pipe, one of these is all that shows a failure. */
static const char *const words_of_failure[] = {"error:", "Error:",    "ERROR", "] Error ",
                                               "fatal:", "not found", NULL};

static const char signs_of_no_venv[] =
    "No module named|python: not found|python: command not found";

/* The line of the output that has `words`, but not as a part of longer ones. Else no start. */
static struct span line_with(struct span output, const char *words) {
    const char *at = find_word(output, words, "_");
    if (!at)
        return (struct span){0};
    while (at > output.start && at[-1] != '\n')
        at--;
    struct span rest = span_from(output, (size_t)(at - output.start)), line;
    (void)span_next(&rest, '\n', &line);
    return span_trim(line);
}

/* What it finds becomes the failure's message, which hint_give then tests for a quotation. */
static bool output_holds_any(struct failure *failure, const struct texts *list) {
    for (size_t i = 0; i < list->count; i++) {
        struct span line = line_with(failure->run->output, list->items[i]);
        if (line.start) {
            failure->message = line;
            failure->pattern = list->items[i];
            return true;
        }
    }
    return false;
}

static bool line_holds_any(const struct failure *failure, const struct texts *list) {
    for (size_t i = 0; i < list->count; i++)
        if (span_find(failure->run->line, list->items[i]))
            return true;
    return false;
}

/* The program `name` that lies beside `path`, as it would be typed in the project's folder. */
static const char *program_beside(const struct project *project, const struct step *step,
                                  const char *path, const char *name) {
    struct probe *probe = project->probe;
    const char *folder = arena_copy(&probe->arena, path, (size_t)(path_base(path) - path));
    if (!step->directory)
        return NULL;
    struct walk found = walk_within(probe, project->checkout.top, step->directory, folder);
    const char *program = path_in(probe, found.path, name);
    return found.error ? program : path_between(probe, project->checkout.directory, program);
}

/* What the step ran, in the terms of a problem's `programs`. NULL if that is unknown. */
static const char *program_of(const struct project *project, const struct step *step) {
    if (step->runner)
        return step->runner;
    if (step->typed != step->name)
        return program_beside(project, step, step->typed, step->name);
    const struct step *activation = step->activation;
    const char *script = activation ? shell_literal(activation->words->next) : NULL;
    if (!script)
        return step->changed & CHANGED_PATH ? NULL : step->name;
    const char *own = program_beside(project, activation, script, step->name), *path = NULL;
    const struct checkout *checkout = &project->checkout;
    bool lacks_it =
        own && file_is_absent(checkout_file(project->probe, checkout, checkout->directory, own,
                                            SYS_REGULAR, &path));
    return lacks_it ? step->name : own;
}

static bool is_borne_out(struct failure *failure, const struct step *step,
                         const struct project *project, const struct problem *problem) {
    if (problem->spoils_activation && step->activation) {
        struct texts signs = texts_split(&failure->probe->arena, signs_of_no_venv, '|');
        if (output_holds_any(failure, &signs))
            return true;
    }
    return !line_holds_any(failure, &problem->unless) &&
           (!problem->programs || text_among(program_of(project, step), problem->programs)) &&
           output_holds_any(failure, &problem->signs) &&
           (!problem->symptoms.count || output_holds_any(failure, &problem->symptoms));
}

static void give(struct failure *failure, const struct site *site, const struct step *step,
                 const struct project *project, const struct problem *problem) {
    struct probe *probe = failure->probe;
    struct advice advice = {
        .why = problem_cause(project, problem, site->start),
        /* Each fix that is a line fetches something. */
        .fix =
            host_has_sandbox(probe) ? problem->advice : problem_fix(project, problem, site->start),
        .is_news = true,
        .command = step,
        /* Git indents or marks what it quotes. */
        .is_proven = (problem->spoils_a_pass && step_is(step, RUNS_TESTS) && !step->unsure) ||
                     (text_is(step->name, "git") && span_starts(failure->message, "fatal: ")),
    };
    /* A repository needs a program only for a fix, as it needs git-lfs. */
    const struct need *need = text_is(problem->kind, "lfs_pointers") ? project->needs : NULL;
    struct cure cure = need ? cure_for_need(site, project, need) : (struct cure){0};
    if (cure.why) {
        advice.why =
            arena_format(&probe->arena, "%s, and %s is missing", advice.why, need->program);
        advice.fix = cure.fix;
    }
    hint_give(failure, advice);
}

static void explain_by(struct failure *failure, const struct site *site, const struct step *step,
                       struct project *projects, bool has_failed) {
    for (struct project *project = projects; project; project = project->next)
        for (const struct problem *problem = project_problems(project); problem && !failure->hint;
             problem = problem->next)
            if ((has_failed || problem->spoils_a_pass) &&
                is_borne_out(failure, step, project, problem))
                give(failure, site, step, project, problem);
}

/* A program that only handles files runs none of the project's code. */
static bool may_run_the_project(const struct step *step, bool has_failed) {
    if (!has_failed)
        return step_is(step, RUNS_TESTS);
    return !step->is_builtin && !step_is(step, ONLY_READS | INSTALLS_NOTHING) &&
           !text_is(step->name, "git");
}

/* A line may have gone down into a clone or a worktree, whose problems are its own. */
static struct site site_for(const struct step *step) {
    struct site site = site_of_step(step);
    if (site.checkout.folders.count)
        site.checkout = checkout_innermost(step->probe, site.checkout, site.checkout.directory);
    return site_of_script(site, step);
}

static void explain_by_projects(struct failure *failure, bool has_failed) {
    struct probe *probe = failure->probe;
    struct project *projects = NULL;
    const char *folder = NULL;
    size_t folders = 0;
    for (const struct step *step = failure->programs; step && !failure->hint;
         step = step->next_program) {
        if (!may_run_the_project(step, has_failed) || host_prepare_commands(probe))
            continue;
        struct site site = site_for(step);
        if (!site.checkout.folders.count)
            continue;
        if (!text_is(folder, site.checkout.folders.items[0])) {
            if (++folders > MAX_FOLDERS)
                return;
            folder = site.checkout.folders.items[0];
            projects = projects_nearest(probe, &site.checkout);
        }
        explain_by(failure, &site, step, projects, has_failed);
    }
}

static void explain_by_repository(struct failure *failure) {
    const struct step *step = failure_caller(failure), *git = step_named(failure->programs, "git");
    if (git && span_find(failure->run->output, "fatal: ") && !may_run_the_project(step, true))
        step = git;
    else if (!step || !(run_has_failed(failure->run) || may_run_the_project(step, true)))
        return;
    if (host_prepare_commands(failure->probe))
        return;
    struct site site = site_for(step);
    if (site.checkout.folders.count)
        explain_by(failure, &site, step, project_of_repository(failure->probe, &site.checkout),
                   true);
}

static bool shows_failure(const struct run *run) {
    if (!run_has_failed(run))
        return has_phrase(run->output, words_of_failure);
    return run->ending == JAATO_OUTCOME_EXITED && run->output.length;
}

/* What the clone lacks comes first, as no install mends it. */
static void explain_failure(struct failure *failure) {
    if (!shows_failure(failure->run))
        return;
    explain_by_repository(failure);
    explain_by_projects(failure, true);
}

/* This follows every command that worked, so it reads no file unless the line ran tests. */
static void explain_pass(struct failure *failure) {
    if (!run_has_failed(failure->run))
        explain_by_projects(failure, false);
}

const struct rule project_problem_rules[] = {
    {AFTER_ERROR, NULL, explain_failure}, {AFTER_ANY, NULL, explain_pass}, {0}};
