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
/* With one of these in the line or the makefile, it may have chosen the copy itself. */
static const char *const signs_of_choice[] = {"PYTHONPATH", "pythonpath", "pip install"};

static bool may_choose_copy(struct span text) {
    for (size_t i = 0; i < COUNT_OF(signs_of_choice); i++)
        if (span_find(text, signs_of_choice[i]))
            return true;
    return false;
}

/* Python puts the folder of its script first on sys.path, and for -m the current one. */
static const char *first_folder(const struct site *site, const struct step *step) {
    const char *script = step_argument(step, "-m") ? NULL : step_script(step);
    return script ? path_parent(site->probe, site_walk(site, script).path) : step->directory;
}

static struct problem of_step(const struct failure *failure, const struct step *step,
                              const struct python_project *owner) {
    struct site site = python_site(failure, step);
    struct python python = python_that_ran(failure, step);
    struct test_start start = {python.name, NULL, site.start, true};
    if (!text_among(step->name, pytest_names)) {
        start.folder = first_folder(&site, step);
        start.is_by_pytest = step_argument(step, "pytest");
    }
    if (!step->runner && !step->activation)
        start.program = step->typed;
    return copy_problem(owner, &python, start);
}

/* make prints each command of a recipe. Only one that starts with a bare name leaves it to PATH. */
static struct problem of_make(const struct failure *failure, const struct step *step,
                              const struct python_project *owner) {
    struct site site = python_site(failure, step);
    const char *makefile = site_text(&site, "Makefile");
    struct python python;
    if (!makefile || may_choose_copy(span_of(makefile)) || strstr(makefile, "PATH") ||
        !python_for_children(step, &python))
        return (struct problem){0};
    for (struct span rest = failure->run->output, line, word; span_next(&rest, '\n', &line);) {
        bool is_by_pytest = span_find(line, "pytest");
        (void)span_next(&line, ' ', &word);
        if (span_among(word, "python python3") && span_starts(line, "-m "))
            return copy_problem(
                owner, &python,
                (struct test_start){python.name, step->directory, site.start, is_by_pytest});
        if (span_is(word, "pytest"))
            return copy_problem(owner, &python,
                                (struct test_start){"pytest", NULL, site.start, true});
    }
    return (struct problem){0};
}

static void explain_step(struct failure *failure, const struct step *step) {
    bool is_make = text_is(step->name, "make");
    bool is_python =
        python_is_name(span_of(step->name)) && (step_is(step, RUNS_TESTS) || step_script(step));
    if (!step->directory || !(is_make || is_python || text_among(step->name, pytest_names)))
        return;
    struct site site = python_site(failure, step);
    const struct python_project *owner = python_project_near(failure->probe, &site.checkout);
    if (!owner)
        return;
    struct problem problem = (is_make ? of_make : of_step)(failure, step, owner);
    hint_give(failure, (struct advice){
                           NULL, problem.cause, problem_fix(owner->project, &problem, site.start),
                           .is_news = true, .command = step, .is_proven = !step->unsure});
}

static void explain(struct failure *failure) {
    if (may_choose_copy(failure->run->line))
        return;
    for (const struct step *each = failure->programs; each && !failure->hint;
         each = each->next_program)
        explain_step(failure, each);
}

const struct rule wrong_copy_rules[] = {
    {AFTER_ANY, passes, explain}, {AFTER_ERROR, failures, explain}, {0}};
