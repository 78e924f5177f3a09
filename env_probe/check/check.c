/* Shows a line's steps to the rules, and judges its rewrite in turn. */
#include "env_probe/check/pass.h"

#include "env_probe/check/rules/rules.h"

/* A fix can uncover a problem: once `source x` has a shell, that shell may lack `source`. */
enum { MAX_ROUNDS = 4 };

static const struct {
    unsigned kinds;
    void (*judge)(const struct step *step);
} step_rules[] = {
    {KIND_BIT(FINDING_SYNTAX), judge_builtins},
    {KIND_BIT(FINDING_PROGRAM), judge_program},
    {KIND_BIT(FINDING_MODULE) | KIND_BIT(FINDING_INSTALL), judge_modules},
    {KIND_BIT(FINDING_OPTION), judge_options},
    {KIND_BIT(FINDING_INSTALL), judge_installs},
    {KIND_BIT(FINDING_REFUSED), judge_refused_script},
};

const char *finding_kind_name(enum finding_kind kind) {
    static const char *const names[] = {"program", "module",  "syntax", "no_shell",
                                        "option",  "install", "refused"};
    return names[kind];
}

static void judge_step(const struct pass *pass, const struct step *step) {
    if (step->script)
        judge_script_syntax(step, step->script);
    else if (!step->wrapper)
        judge_command_syntax(step);
    for (size_t i = 0; step->typed && !step->is_computed && i < COUNT_OF(step_rules); i++)
        if (pass->kinds & step_rules[i].kinds)
            step_rules[i].judge(step);
}

/* Returns whether every part could be judged. */
static bool judge_line(struct pass *pass) {
    struct line *line = pass->line;
    bool is_foreign = line->whole.shell->family == IN_FOREIGN;
    if (line->given == HOST_GIVES_NO_SHELL && !is_foreign &&
        judge_no_shell(&line->whole, line->text))
        return true;
    if (line->is_guess) {
        if (is_foreign && line->given != HOST_MAY_GIVE_SHELL)
            judge_foreign_syntax(&line->whole, line->text);
        return false;
    }
    for (const struct step *step = line->steps; step; step = step->next)
        if (!step->runner)
            judge_step(pass, step);
    pass->was_judged = true;
    return line->is_complete;
}

/* One pass. It adds to the findings of the pass before it, if any. NULL when out of memory. */
static struct pass *judge_pass(struct line *line, unsigned kinds, const struct pass *before) {
    struct pass *pass = line ? arena_allocate(&line->probe->arena, sizeof *pass) : NULL;
    if (!pass)
        return NULL;
    line->reader = pass;
    pass->line = line;
    pass->kinds = kinds;
    pass->is_rewrite = before;
    pass->verdict = before ? before->verdict : (struct verdict){.complete = true};
    pass->verdict.limit = line->limit;
    pass->verdict.complete &= !line->limit && judge_line(pass);
    return pass;
}

static struct pass *judge_rewrite(const struct pass *before, const char *text) {
    return judge_pass(line_read(before->line->probe, span_of(text), false), before->kinds, before);
}

/* A later fix may remove the need for a shell, and a ; changes which permission rules match. */
static const char *without_needless_semicolon(struct span given, const struct pass *last) {
    struct span rewrite = last->line->text;
    if (!span_ends(rewrite, ";") || span_find(given, ";"))
        return rewrite.start;
    const char *shorter = arena_copy(&last->line->probe->arena, rewrite.start, rewrite.length - 1);
    const struct pass *pass = judge_rewrite(last, shorter);
    bool is_same_line = span_is(span_trim(given), shorter);
    return pass && pass->was_judged && !pass->has_problem && !is_same_line ? shorter
                                                                           : rewrite.start;
}

/* Another spelling of a denied command could pass the rule that denies it. */
static void keep_to_deny_rules(const struct line *line, struct verdict *verdict) {
    bool is_denied = verdict->count && host_ruling_on(line->probe, line->text) == HOST_DENIES_ONE;
    for (size_t i = 0; is_denied && i < verdict->count; i++)
        verdict->findings[i].fix = NULL;
    if (is_denied || (verdict->rewrite && !host_may_advise(line->probe, verdict->rewrite)))
        verdict->rewrite = NULL;
}

struct verdict check_line(struct line *line, unsigned kinds) {
    const struct pass *pass = judge_pass(line, kinds, NULL);
    for (int round = 1; pass && pass->has_problem && round < MAX_ROUNDS; round++) {
        const char *rewritten = rewritten_line(pass);
        if (!rewritten)
            break;
        pass = judge_rewrite(pass, rewritten);
    }
    if (!pass)
        return (struct verdict){0};
    struct verdict verdict = pass->verdict;
    if (pass->is_rewrite && pass->was_judged && !pass->has_problem)
        verdict.rewrite = without_needless_semicolon(line->text, pass);
    keep_to_deny_rules(line, &verdict);
    return verdict;
}
