/* Python modules that a command imports, and that are missing. */
#include "env_probe/check/rules/imports.h"

#include "env_probe/check/rules/rules.h"
#include "env_probe/detect/python/python_install.h"

enum { MAX_NAMED = 8 };

static void report(const struct step *step, const struct python_run *run, struct texts modules) {
    struct arena *arena = &step->probe->arena;
    struct site site;
    modules.count = modules.count < MAX_NAMED ? modules.count : MAX_NAMED;
    struct cure cure = {.why = "Python cannot import it"};
    if (step_site(step, &site)) {
        site = site_for_script_in(site, run->launch.folder);
        cure = cure_for_modules(&site, &run->python, &modules);
    }
    /* The rewrite is judged in turn, so it is dropped if the venv lacks another module. */
    bool can_swap = !step->wrapper && python_is_name(span_of(step->name));
    step_report(step,
                (struct finding){.kind = FINDING_MODULE,
                                 .word = texts_join(arena, &modules, ", "),
                                 .why = cure.why,
                                 .fix = cure.is_obvious && step->line->has_run ? NULL : cure.fix,
                                 .is_news = cure.is_news,
                                 .is_obvious = cure.is_obvious,
                                 .names = modules,
                                 .unsure = step->changed & CHANGED_INSTALLED},
                can_swap ? &(struct edit){step->words->source, cure.replacement} : NULL);
}

/* `python3 -m venv` needs ensurepip, which Debian keeps in the package python3-venv. */
static void judge_new_venv(const struct step *step, const struct python_run *run) {
    for (const struct shell_word *word = run->arguments; word; word = word->next)
        if (!shell_literal(word) || (word->text[0] == '-' && !text_is(word->text, "--clear")))
            return;
    struct texts names = {0};
    texts_add(&step->probe->arena, &names, "ensurepip");
    if (run->arguments && python_lacks(&run->python, "ensurepip"))
        step_report(step,
                    (struct finding){.kind = FINDING_MODULE,
                                     .word = "ensurepip",
                                     .why = "venv needs it to add pip, and it is not installed",
                                     .fix = "add --without-pip",
                                     .names = names,
                                     .unsure = step->changed & CHANGED_INSTALLED},
                    NULL);
}

static void judge_run(const struct step *step, const struct python_run *run) {
    bool may_find_more = run->may_find_more || step_files_may_differ(step);
    struct texts missing = may_find_more ? (struct texts){0} : missing_modules_of(step, run);
    if (missing.count)
        report(step, run, missing);
    else if (text_is(run->module, "pip") && !run->may_find_more)
        judge_pip(step, &run->python, run->arguments);
    else if (text_is(run->module, "venv"))
        judge_new_venv(step, run);
}

void judge_modules(const struct step *step) {
    struct python_run run;
    bool is_pip = step->row == program_row_of("pip");
    if (is_pip && python_of_step(step, &run.python))
        judge_pip(step, &run.python, step->words->next);
    else if (!is_pip && python_run_of(step, &run) && (run.module || run.code.length))
        judge_run(step, &run);
}
