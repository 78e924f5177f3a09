/* Python tests that ran on another copy of the project. Whether they passed then says nothing. */
#include "env_probe/hint/rule.h"

#include <string.h>

#include "env_probe/hint/files.h"
#include "env_probe/hint/which_python.h"
#include "env_probe/line/python_run.h"
#include "env_probe/project/python/advice.h"
#include "env_probe/read/path.h"

/* The last lines of pytest and unittest. */
static const char *const passes[] = {"* passed in *s*", "* passed, * in *s*", "Ran % test* in *s",
                                     NULL};
static const char *const failures[] = {"* failed in *s*", "* failed, * in *s*", "* error* in *s*",
                                       NULL};

static const char pytest_names[] = "pytest py.test";
/* With one of these a makefile or a script may choose the copy itself. */
static const char *const signs_of_choice[] = {"PATH", "pythonpath", "pip install", "activate"};

static bool may_choose_copy(const char *text) {
    for (size_t i = 0; i < COUNT_OF(signs_of_choice); i++)
        if (strstr(text, signs_of_choice[i]))
            return true;
    return false;
}

/* Python puts the folder of its script first on sys.path, and for -m the current one. */
static const char *first_folder(const struct site *site, const struct step *step) {
    const char *script = step_argument(step, "-m") ? NULL : step_script(step);
    return script ? path_parent(site->probe, site_walk(site, script).path) : step->directory;
}

/* The problem, unless a folder that the line puts on PYTHONPATH may hold the checkout's copy. */
static struct problem despite_python_path(const struct step *step,
                                          const struct python_project *owner,
                                          const struct python *python, struct test_start start) {
    struct problem problem = copy_problem(owner, python, start);
    if (!step_has_set(step, "PYTHONPATH"))
        return problem;
    const char *value = step_value_of(step, span_of("PYTHONPATH"));
    struct span entry, rest = span_of(value ? value : "");
    while (problem.kind && span_next(&rest, ':', &entry))
        if (step_find_file(step, span_copy(&step->probe->arena, entry), &start.folder) !=
                FILE_INSIDE ||
            !copy_problem(owner, python, start).kind)
            problem = (struct problem){0};
    return problem;
}

static struct problem of_step(const struct failure *failure, const struct step *step,
                              const struct python_project *owner) {
    struct site site = failure_site(failure, step);
    struct python python = python_that_ran(failure, step);
    struct test_start start = {python.name, NULL, site.start, true};
    if (!text_among(step->name, pytest_names)) {
        start.folder = first_folder(&site, step);
        start.is_by_pytest = step_argument(step, "pytest");
    }
    if (!step->runner && !step->activation)
        start.program = step->typed;
    return despite_python_path(step, owner, &python, start);
}

/* How a text's first command that runs tests starts. Only a bare name leaves the choice to PATH. */
static struct test_start start_in(struct span text, const struct step *step, const char *python) {
    for (struct span line, word; span_next(&text, '\n', &line);) {
        line = span_trim(line);
        line = span_from(line, span_starts(line, "@"));
        bool is_by_pytest = span_find(line, "pytest");
        (void)span_next(&line, ' ', &word);
        if (span_among(word, "python python3") &&
            (span_starts(line, "-m pytest") || span_starts(line, "-m unittest")))
            return (struct test_start){python, step->directory, NULL, is_by_pytest};
        if (span_is(word, "pytest"))
            return (struct test_start){"pytest", NULL, NULL, true};
    }
    return (struct test_start){0};
}

/* For make, or a shell script. make prints a recipe's commands, unless they start with @. */
static struct problem of_caller(const struct failure *failure, const struct step *step,
                                const struct python_project *owner) {
    struct site site = failure_site(failure, step);
    const char *text = site_text(&site, step_script(step) ? step_script(step) : "Makefile");
    struct python python;
    if (!text || may_choose_copy(text) || !python_for_children(step, &python))
        return (struct problem){0};
    struct test_start start = start_in(failure->run->output, step, python.name);
    if (!start.program)
        start = start_in(span_of(text), step, python.name);
    start.from = site.start;
    return start.program ? despite_python_path(step, owner, &python, start) : (struct problem){0};
}

/* `pytest api/tests` is about the project in api. */
static const struct python_project *project_under_test(const struct site *site,
                                                       const struct step *step) {
    for (const struct shell_word *word = step->words->next; word; word = word->next) {
        struct walk walk = site_walk(site, word->text);
        if (walk.error || !strchr(word->text, '/'))
            continue;
        const char *folder =
            walk.kind == SYS_DIRECTORY ? walk.path : path_parent(site->probe, walk.path);
        if (!folder)
            continue;
        struct checkout there = checkout_innermost(site->probe, site->checkout, folder);
        return python_project_near(site->probe, &there);
    }
    return python_project_near(site->probe, &site->checkout);
}

static bool runs_python_tests(const struct step *step) {
    return step_is(step, RUNS_TESTS) &&
           (python_is_name(span_of(step->name)) || text_among(step->name, pytest_names));
}

static void explain_step(struct failure *failure, const struct step *step) {
    bool is_python =
        runs_python_tests(step) || (python_is_name(span_of(step->name)) && step_script(step));
    if (!step->directory || !(is_python || text_is(step->name, "make") || step_script(step)) ||
        span_find(failure->run->line, "pythonpath") || span_find(failure->run->line, "pip install"))
        return;
    struct site site = failure_site(failure, step);
    const struct python_project *owner = project_under_test(&site, step);
    if (!owner)
        return;
    struct problem problem = (is_python ? of_step : of_caller)(failure, step, owner);
    hint_give(failure, (struct advice){
                           NULL, problem.cause, problem_fix(owner->project, &problem, site.start),
                           .is_news = true, .command = step, .is_proven = !step->unsure});
}

static void explain_summary(struct failure *failure) {
    for (const struct step *each = failure->programs; each && !failure->hint;
         each = each->next_program)
        explain_step(failure, each);
}

/* With -qq or >/dev/null, only the status tells of the pass. */
static void explain_quiet_pass(struct failure *failure) {
    for (const struct step *each = failure->programs; each && !failure->hint;
         each = each->next_program)
        if (!run_has_failed(failure->run) && !each->unsure && !each->job &&
            runs_python_tests(each) && !step_argument(each, "-h --help --version") &&
            !host_prepare_commands(failure->probe))
            explain_step(failure, each);
}

const struct rule wrong_copy_rules[] = {
    {AFTER_ANY, passes, explain_summary},
    {AFTER_ERROR, failures, explain_summary},
    {AFTER_ANY, NULL, explain_quiet_pass},
    {0},
};
