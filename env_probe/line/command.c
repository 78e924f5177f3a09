/* Turns a simple command into steps. */
#include "env_probe/line/walker.h"

#include <string.h>

#include "env_probe/read/path.h"

enum { MAX_PROGRAMS = 100 };

struct step *add_step(struct walker *walker, const struct step *model) {
    struct step *step = arena_allocate(&model->probe->arena, sizeof *step);
    if (!step)
        return NULL;
    *step = *model;
    step->next = step->next_program = NULL;
    step->directory = walker->state.directory;
    step->activation = walker->state.activation;
    step->variables = walker->variables;
    step->changed |= walker->changed;
    *walker->steps_end = step;
    walker->steps_end = &step->next;
    return step;
}

static void add_program(struct walker *walker, struct step *step) {
    if (walker->program_count++ >= MAX_PROGRAMS)
        return;
    *walker->programs_end = step;
    walker->programs_end = &step->next_program;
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
static bool may_leave(const struct step *step, const struct context *context) {
    const char *status = shell_literal(step->words->next);
    /* With `cd x || exit 1` the line fails either way, unless that ends only an inner shell. */
    if (text_is(step->typed, "exit"))
        return !step->unsure || context->is_apart || !status || text_is(status, "0");
    return text_among(step->typed, "break continue return") ||
           (text_is(step->typed, "exec") && step->words->next);
}

/* NOLINTBEGIN(misc-no-recursion): visit bounds the depth. */

static void visit(struct walker *walker, struct step *step, struct context *context);

static void visit_wrapped(struct walker *walker, struct step *outer, struct step *model,
                          struct context *context) {
    bool is_complete = walker->line->is_complete;
    unsigned changed = walker->changed;
    if (text_is(outer->name, "find")) /* It does work of its own too. */
        add_program(walker, outer);
    struct step *inner = add_step(walker, model);
    if (!inner)
        return;
    inner->directory = model->directory;
    visit(walker, inner, context);
    /* Nothing in a runner's environment is judged, so it does not matter what we could follow. */
    if (inner->runner) {
        walker->line->is_complete = is_complete;
        walker->changed = changed;
    }
    /* We do not know what find or xargs puts in place of {}, nor what else find does. */
    if (inner->runner || (inner->unsure && inner->more_arguments))
        walker->changed |= CHANGED_FILES | CHANGED_INSTALLED;
}

static void visit(struct walker *walker, struct step *step, struct context *context) {
    const char *word = step->words->text;
    bool by_shell =
        !step->wrapper || (step->is_builtin && text_among(step->wrapper, "time command"));
    step->typed = step->name = NULL;
    step->row = program_row_of(NULL);
    step->is_computed = !shell_literal(step->words) || context->depth++ > SHELL_MAX_DEPTH;
    if (by_shell && !text_is(step->wrapper, "command") && walk_function(walker, word, context))
        return;
    if (text_is(step->wrapper, "npx") && *word != '@') /* It takes a version too: pnpm@10. */
        word = arena_copy(&step->probe->arena, word, strcspn(word, "@"));
    step->typed = word;
    step->name = path_base(word);
    step->row = program_row_of(step->name);
    step->is_builtin = by_shell && known_shell_has_builtin(step->shell, word);

    struct step inner;
    if (step->is_computed) {
        add_program(walker, step);
        note_anything_changed(walker);
        /* The word may stand for cd, unless it is a path. */
        if (!step->wrapper && step->name == word)
            walker->state.directory = NULL;
    } else if (unwrap(walker, step, &inner)) {
        visit_wrapped(walker, step, &inner, context);
    } else if (!walk_inner_shell(walker, step, context)) {
        add_program(walker, step);
        note_changes(walker, step);
    }
    walker->state.may_have_left |= step->is_builtin && may_leave(step, context);
}

void walk_simple_command(struct walker *walker, struct context *context) {
    const struct shell_command *command = context->around.command;
    for (const struct shell_word *word = command->assignments; word; word = word->next)
        note_assignment(walker, word);
    struct step *step = add_step(walker, &context->around);
    if (!step || !command->words)
        return;
    find_input(step);
    visit(walker, step, context);
}

/* NOLINTEND(misc-no-recursion) */
