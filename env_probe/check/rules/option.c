/* Options that this flavor of a program lacks, or reads differently. */
#include "env_probe/check/rules/rules.h"

#include <string.h>

#include "env_probe/check/rules/option_uses.h"
#include "env_probe/detect/program/busybox.h"

static const struct flavor {
    const char *id, *name;
    unsigned bits;
} flavors[] = {
    {"gnu", "GNU", ON_GNU},
    {"uutils", "uutils", ON_GNU},
    {"busybox", "BusyBox", ON_BUSYBOX | ON_SOME_BUSYBOX},
    {"toybox", "toybox", ON_TOYBOX},
    {"mawk", "mawk's", ON_MAWK},
    {"bsd", "BSD", ON_BSD},
};

/* NULL unless the rule is certain to apply to the program that the step runs. */
static const struct flavor *failing_flavor(const struct step *step,
                                           const struct option_syntax *syntax,
                                           const struct option_rule *rule) {
    struct program program = step_program(step);
    const char *id = program_flavor(step->probe, &program);
    for (size_t i = 0; id && i < COUNT_OF(flavors); i++) {
        unsigned shared = strcmp(id, flavors[i].id) == 0 ? flavors[i].bits & rule->fails_on : 0;
        if (shared == ON_SOME_BUSYBOX
                ? busybox_lacks(step->probe, program.target, rule->option, syntax->busybox_start)
                : shared)
            return &flavors[i];
    }
    return NULL;
}

static void judge_use(const struct step *step, const struct option_syntax *syntax,
                      const struct option_use *use) {
    struct arena *arena = &step->probe->arena;
    for (const struct option_rule *rule = option_rules; rule < option_rules + option_rule_count;
         rule++) {
        struct edit edit = {0};
        if (strcmp(rule->option, use->name) != 0 || strcmp(rule->program, syntax->program) != 0 ||
            (rule->holds && !rule->holds(use, &edit)) || !step_spend_lookup(step))
            continue;
        const struct flavor *flavor = failing_flavor(step, syntax, rule);
        if (!flavor)
            continue;
        struct finding finding = {
            .kind = FINDING_OPTION,
            .word = arena_format(arena, "%s %s", step->name, rule->option),
            .why = arena_format(arena, "%s %s %s", flavor->name, rule->program,
                                rule->why ? rule->why : "lacks it"),
            .fix = rule->fix,
            .unsure = step->changed & CHANGED_INSTALLED,
        };
        texts_add(arena, &finding.names, step->name);
        step_report(step, finding, edit.text ? &edit : NULL);
    }
}

void judge_options(const struct step *step) {
    const struct option_syntax *syntax = option_syntax_of(step->name);
    if (syntax)
        option_uses(step, syntax, judge_use);
}
