/* Turns a simple command into steps, and shows each to the rules. */
#include "env_probe/line/walker.h"

#include <string.h>

#include "env_probe/check/rules/rules.h"
#include "env_probe/read/path.h"

static const struct {
    unsigned kinds;
    void (*judge)(const struct step *step);
} rules[] = {
    {KIND_BIT(FINDING_SYNTAX), judge_builtins},
    {KIND_BIT(FINDING_PROGRAM), judge_program},
    {KIND_BIT(FINDING_MODULE) | KIND_BIT(FINDING_INSTALL), judge_modules},
    {KIND_BIT(FINDING_OPTION), judge_options},
    {KIND_BIT(FINDING_INSTALL), judge_installs},
    {KIND_BIT(FINDING_REFUSED), judge_refused_script},
};

struct step step_for(struct pass *pass, const struct shell_command *command,
                     struct context context) {
    return (struct step){.probe = pass->probe,
                         .pass = pass,
                         .command = command,
                         .shell = context.shell,
                         .words = command ? command->words : NULL,
                         .workspace = pass->workspace,
                         .directory = pass->directory,
                         .changed = pass->changed | context.changed,
                         .as_other_user = context.as_other_user,
                         .guarded = context.guarded,
                         .discards_errors = context.discards_errors,
                         .unsure = context.unsure};
}

static void find_input(struct step *step) {
    const struct shell_redirect *last = NULL;
    for (const struct shell_redirect *each = step->command->redirects; each; each = each->next)
        if (each->descriptor == 0)
            last = each;
    /* The command would get the body of <<- without its tabs. */
    if (last && last->heredoc.start && strcmp(last->symbol, "<<-") != 0) {
        struct span body = step->input = last->heredoc;
        step->input_expands =
            !(last->target->traits & SHELL_QUOTED) &&
            (span_find(body, "$") || span_find(body, "`") || span_find(body, "\\"));
    } else if (last && strcmp(last->symbol, "<<<") == 0 && shell_literal(last->target)) {
        step->input = span_of(last->target->text);
    }
}

/* After `exit`, `return` or `break`, the commands that follow may never run. */
static bool may_leave(const struct step *step, struct context context) {
    const char *status = shell_literal(step->words->next);
    /* With `cd x || exit 1` the line fails either way, unless that ends only an inner shell. */
    if (text_is(step->typed, "exit"))
        return !step->unsure || context.is_apart || !status || text_is(status, "0");
    return text_among(step->typed, "break continue return") ||
           (text_is(step->typed, "exec") && step->words->next);
}

/* NOLINTBEGIN(misc-no-recursion): visit bounds the depth. */

static void visit(struct step *step, struct context context) {
    struct pass *pass = step->pass;
    step->typed = shell_literal(step->words);
    if (!step->typed || context.depth++ > SHELL_MAX_DEPTH) {
        note_anything_changed(pass);
        pass->directory = step->wrapper ? pass->directory : NULL;
        return;
    }
    bool by_shell =
        !step->wrapper || (step->is_builtin && text_among(step->wrapper, "time command"));
    if (by_shell && !text_is(step->wrapper, "command") && walk_function(pass, step->typed, context))
        return;
    step->name = path_base(step->typed);
    step->changed |= pass->changed;
    step->is_builtin = by_shell && known_shell_has_builtin(step->shell, step->typed);
    for (size_t i = 0; i < COUNT_OF(rules); i++)
        if (pass->kinds & rules[i].kinds)
            rules[i].judge(step);

    struct step inner;
    if (unwrap(step, &inner)) {
        visit(&inner, context);
        /* We do not know what find or xargs puts in place of {}, nor what else find does. */
        if (inner.unsure && inner.more_arguments)
            pass->changed |= CHANGED_FILES | CHANGED_INSTALLED;
    } else if (!walk_inner_shell(step, context)) {
        note_changes(step);
    }
    pass->may_have_left |= step->is_builtin && may_leave(step, context);
}

void walk_simple_command(struct pass *pass, const struct shell_command *command,
                         struct context context) {
    for (const struct shell_word *word = command->assignments; word; word = word->next)
        note_assignment(pass, word);
    if (!command->words)
        return;
    struct step step = step_for(pass, command, context);
    find_input(&step);
    visit(&step, context);
}

/* NOLINTEND(misc-no-recursion) */
