/*
 * Follows a script's control flow. It never works out how a test will turn out: a command is sure
 * to matter only if the line goes wrong either way.
 */
#include "env_probe/line/walker.h"

#include <string.h>

#include "env_probe/check/rules/rules.h"

/* NOLINTBEGIN(misc-no-recursion): walk_list bounds the depth. */

static void walk_list(struct pass *pass, const struct shell_command *first, struct context context);

/* Walks what runs in a copy of the shell, where `cd` and `exit` do not last. */
static void walk_apart(struct pass *pass, const struct shell_command *first,
                       struct context context) {
    const char *directory = pass->directory;
    bool may_have_left = pass->may_have_left;
    context.is_apart = context.depth > 0;
    walk_list(pass, first, context);
    pass->directory = directory;
    pass->may_have_left = may_have_left;
}

/* For if, while, until and case. Only a first condition is sure to run. */
static void walk_branches(struct pass *pass, const struct shell_command *command,
                          struct context context) {
    bool has_conditions = command->kind != SHELL_CASE, is_condition = has_conditions;
    context.is_last = false;
    for (const struct shell_body *body = command->bodies; body; body = body->next) {
        struct context own = context;
        own.guarded |= is_condition && body->next;
        own.unsure |= !has_conditions || body != command->bodies;
        walk_list(pass, body->first, own);
        is_condition = has_conditions && !is_condition;
    }
}

/* The body runs at least once if a value is written out, as a glob is even without a match. */
static void walk_for(struct pass *pass, const struct shell_command *loop, struct context context) {
    const struct shell_word *value = loop->words ? loop->words->next : NULL;
    while (value && value->traits & SHELL_SPLITS)
        value = value->next;
    if (loop->words)
        note_assignment(pass, loop->words);
    context.unsure |= !value;
    context.is_last = false;
    walk_list(pass, loop->bodies->first, context);
}

static struct function *find_function(struct pass *pass, const char *name) {
    for (size_t i = pass->function_count; i--;)
        if (strcmp(pass->functions[i].name, name) == 0)
            return &pass->functions[i];
    return NULL;
}

static void define_function(struct pass *pass, const struct shell_command *definition) {
    /* bash and zsh call this function in place of each missing program. */
    if (span_starts(definition->words->source, "command_not_found_handle"))
        pass->changed |= CHANGED_PATH;
    if (pass->function_count < MAX_FUNCTIONS)
        pass->functions[pass->function_count++] =
            (struct function){definition->words->text, definition->bodies->first, false};
    else
        note_anything_changed(pass);
}

bool walk_function(struct pass *pass, const char *name, struct context context) {
    struct function *function = find_function(pass, name);
    if (!function)
        return false;
    /* Only the first call is followed, which keeps the walk linear and ends a recursion. */
    if (function->was_walked) {
        pass->directory = NULL;
        return true;
    }
    function->was_walked = true;
    walk_list(pass, function->body, context);
    return true;
}

static bool discards_errors(const struct shell_command *command) {
    bool is_discarded[3] = {false};
    for (const struct shell_redirect *each = command->redirects; each; each = each->next) {
        bool is_null = text_among(each->target->text, "/dev/null -");
        if (text_is(each->symbol, ">&") && text_is(each->target->text, "1"))
            is_null = is_discarded[1];
        if (each->symbol[0] == '&' || (each->source.start[0] == '>' && each->symbol[1] == '&'))
            is_discarded[1] = is_discarded[2] = is_null;
        else if (each->descriptor == 1 || each->descriptor == 2)
            is_discarded[each->descriptor] = is_null;
    }
    return is_discarded[2];
}

static void walk_command(struct pass *pass, const struct shell_command *command,
                         struct context context) {
    context.unsure |= pass->may_have_left;
    context.discards_errors |= discards_errors(command);
    struct context inner = context;
    inner.is_last = false;
    /* In ${x:-$(y)}, y runs only for some values of x. */
    inner.unsure = inner.unsure || (command->substitutions && span_find(command->source, "${"));
    for (const struct shell_body *body = command->substitutions; body; body = body->next)
        walk_apart(pass, body->first, inner);

    struct step step = step_for(pass, command, context);
    judge_command_syntax(&step);
    if (command->kind == SHELL_SIMPLE)
        walk_simple_command(pass, command, context);
    else if (command->kind == SHELL_SUBSHELL)
        walk_apart(pass, command->bodies->first, context);
    else if (command->kind == SHELL_GROUP)
        walk_list(pass, command->bodies->first, context);
    else if (command->kind == SHELL_FOR)
        walk_for(pass, command, context);
    else if (command->kind == SHELL_FUNCTION)
        define_function(pass, command);
    else
        walk_branches(pass, command, context);
    note_side_effects(&step);
}

static const struct shell_command *end_of_pipeline(const struct shell_command *command) {
    while (command->link == SHELL_PIPE)
        command = command->next;
    return command;
}

static void walk_pipeline(struct pass *pass, const struct shell_command *first,
                          struct context context) {
    const char *directory = pass->directory;
    const struct shell_command *command = first;
    unsigned before = pass->changed, after = before;
    for (;; command = command->next) {
        struct context own = context;
        /* A line that throws a command's errors away and goes on expects that it may fail. */
        own.guarded |= first->negated || (discards_errors(command) && !context.is_last);
        own.is_last &= command->link != SHELL_PIPE;
        /* The programs start together, so none can count on what another installs. */
        pass->changed = command->kind == SHELL_SIMPLE ? before : after;
        walk_command(pass, command, own);
        after |= pass->changed;
        if (command->link != SHELL_PIPE)
            break;
    }
    pass->changed = after;
    /* Shells differ in which parts of a pipeline run in a copy of the shell. */
    if ((first != command || command->link == SHELL_BACKGROUND) && pass->directory != directory)
        pass->directory = NULL;
}

static bool does_nothing(const struct shell_command *command) {
    return command && command->kind == SHELL_SIMPLE && !command->next && !command->redirects &&
           text_among(shell_literal(command->words), "true :");
}

/* Walks the pipelines from `first` to `last`, which && and || join. */
static void walk_chain(struct pass *pass, const struct shell_command *first,
                       const struct shell_command *last, struct context context) {
    for (const struct shell_command *command = first; command != last; command = command->next)
        context.is_last &= command->link != SHELL_OR;
    while (first != last->next) {
        struct context own = context;
        /* In `a && b; c` and in `a || b`, the line goes on whether or not a works. */
        own.guarded |=
            (end_of_pipeline(first) != last && !context.is_last) || does_nothing(last->next);
        walk_pipeline(pass, first, own);
        /* At the end of a line, `a && b` fails whether it is a or b that does. */
        context.unsure |= !context.is_last;
        first = end_of_pipeline(first)->next;
    }
}

static void walk_list(struct pass *pass, const struct shell_command *first,
                      struct context context) {
    if (++context.depth > SHELL_MAX_DEPTH) { /* Through functions that call each other. */
        pass->verdict.limit = LIMIT_OF_DEPTH;
        note_anything_changed(pass);
        return;
    }
    while (first) {
        const struct shell_command *last = first;
        while (last->link != SHELL_THEN && last->link != SHELL_BACKGROUND)
            last = last->next;
        struct context own = context;
        own.is_last &= !last->next && last->link != SHELL_BACKGROUND;
        walk_chain(pass, first, last, own);
        first = last->next;
    }
}

void walk_script(struct pass *pass, const struct shell_script *script, struct context context) {
    if (script->status != SHELL_PARSED) {
        if (script->status == SHELL_TOO_DEEP)
            pass->verdict.limit = LIMIT_OF_DEPTH;
        note_anything_changed(pass);
        return;
    }
    pass->was_parsed = true;
    struct step step = step_for(pass, NULL, context);
    judge_script_syntax(&step, script);
    walk_apart(pass, script->first, context);
}

/* NOLINTEND(misc-no-recursion) */
