/* Follows a script's control flow, to tell which commands are sure to run and which are guarded. */
#include "env_probe/check/flow/pass.h"

#include <string.h>

/* NOLINTBEGIN(misc-no-recursion): walk_list bounds the depth. */

static enum outcome walk_list(struct check *check, const struct shell_command *first,
                              struct context context);

/* Walks what runs in a copy of the shell, where `cd` and `exit` do not last. */
static enum outcome walk_apart(struct check *check, const struct shell_command *first,
                               struct context context) {
    const char *directory = check->directory;
    unsigned left = check->left;
    enum outcome outcome = walk_list(check, first, context);
    check->directory = directory;
    check->left = left;
    return outcome;
}

static enum outcome walk_condition(struct check *check, const struct shell_body *condition,
                                   struct context context) {
    context.guarded = true;
    context.is_last = false;
    return walk_list(check, condition->first, context);
}

static void walk_if(struct check *check, const struct shell_body *body, struct context context) {
    for (; body && body->next; body = body->next->next) {
        enum outcome outcome = walk_condition(check, body, context);
        context.unsure |= outcome == OUTCOME_UNKNOWN;
        if (outcome != OUTCOME_FAILS)
            walk_list(check, body->next->first, context);
        if (outcome == OUTCOME_SUCCEEDS)
            return;
    }
    if (body)
        walk_list(check, body->first, context);
}

static void walk_loop(struct check *check, const struct shell_command *loop,
                      struct context context) {
    const struct shell_body *body = loop->bodies;
    unsigned left_outer_loop = check->left & SCOPE_LOOP;
    if (loop->kind != SHELL_FOR) {
        enum outcome outcome = walk_condition(check, body, context);
        struct step condition = step_for(check, body->first, context);
        /* A loop is written to run, unless its condition may end it at once. */
        context.unsure |= loop->kind == SHELL_UNTIL
                              ? outcome != OUTCOME_FAILS
                              : outcome == OUTCOME_FAILS || body->first->negated ||
                                    asks_about_machine(body->first) || may_test_falsely(&condition);
        context.unsure = context.unsure || may_read_nothing(check, loop, context);
        body = body->next;
    } else if (loop->words) {
        context.unsure = context.unsure || may_loop_over_nothing(check, loop, context);
        note_assignment(check, loop->words);
    }
    context.is_last = false;
    walk_list(check, body->first, context);
    check->left = (check->left & ~(unsigned)SCOPE_LOOP) | left_outer_loop;
}

static struct function *find_function(struct check *check, const char *name) {
    for (size_t i = check->function_count; i--;)
        if (strcmp(check->functions[i].name, name) == 0)
            return &check->functions[i];
    return NULL;
}

static void define_function(struct check *check, const struct shell_command *definition) {
    /* bash and zsh call this function in place of each missing program. */
    if (span_starts(definition->words->source, "command_not_found_handle"))
        check->changed |= CHANGED_PATH;
    if (check->function_count < MAX_FUNCTIONS)
        check->functions[check->function_count++] =
            (struct function){definition->words->text, definition->bodies->first, false};
    else
        note_anything_changed(check);
}

bool walk_function(struct check *check, const char *name, struct context context) {
    struct function *function = find_function(check, name);
    if (!function)
        return false;
    /* Only the first call is followed, which keeps the walk linear and ends a recursion. */
    if (function->was_walked) {
        check->directory = NULL;
        return true;
    }
    function->was_walked = true;
    unsigned left_outer_function = check->left & SCOPE_FUNCTION;
    walk_list(check, function->body, context);
    check->left = (check->left & ~(unsigned)SCOPE_FUNCTION) | left_outer_function;
    return true;
}

/* What ${x:-$(y)} and its kin hold runs only for some values of x. */
static bool has_default_value(struct span source) {
    bool is_open = false;
    for (size_t i = 0; i + 1 < source.length; i++) {
        const char *at = source.start + i;
        if (is_open && (*at == '`' || (*at == '$' && at[1] == '(')))
            return true;
        is_open = (is_open && *at != '}') || (*at == '$' && at[1] == '{');
    }
    return false;
}

static enum outcome walk_command(struct check *check, const struct shell_command *command,
                                 struct context context) {
    context.unsure |= check->left != 0;
    context.hushed |= discards(command, 2);
    struct context inner = context;
    inner.is_last = false;
    inner.unsure = inner.unsure || (command->substitutions && has_default_value(command->source));
    for (const struct shell_body *body = command->substitutions; body; body = body->next)
        walk_apart(check, body->first, inner);

    struct step step = step_for(check, command, context);
    judge_command_syntax(&step);
    enum outcome outcome = outcome_of(&step, context.is_last);
    check->has_asked_machine |= asks_about_machine(command);
    note_redirects(&step);
    switch (command->kind) {
    case SHELL_SIMPLE:
        walk_simple_command(check, command, context);
        break;
    case SHELL_SUBSHELL:
        return walk_apart(check, command->bodies->first, context);
    case SHELL_GROUP:
        return walk_list(check, command->bodies->first, context);
    case SHELL_IF:
        walk_if(check, command->bodies, context);
        break;
    case SHELL_WHILE:
    case SHELL_UNTIL:
    case SHELL_FOR:
        walk_loop(check, command, context);
        break;
    case SHELL_CASE:
        context.unsure = true;
        for (const struct shell_body *body = command->bodies; body; body = body->next)
            walk_list(check, body->first, context);
        break;
    case SHELL_FUNCTION:
        define_function(check, command);
        break;
    case SHELL_TEST:
        break;
    }
    return outcome;
}

static const struct shell_command *end_of_pipeline(const struct shell_command *command) {
    while (command->link == SHELL_PIPE)
        command = command->next;
    return command;
}

static bool has_xargs_or_loop(const struct shell_command *first, const struct shell_command *last) {
    for (const struct shell_command *each = first; each && each != last->next; each = each->next)
        if (each->kind != SHELL_SIMPLE || span_find(each->source, "xargs"))
            return true;
    return false;
}

static enum outcome walk_pipeline(struct check *check, const struct shell_command *first,
                                  struct context context) {
    const struct shell_command *last = end_of_pipeline(first);
    const char *directory = check->directory;
    enum outcome outcome = OUTCOME_UNKNOWN;
    /* Working out what a pipe holds takes looks, so it is done only for those that ask. */
    bool asks_for_input = has_xargs_or_loop(first, last);
    for (const struct shell_command *command = first; command && command != last->next;
         command = command->next) {
        struct context own = context;
        own.pipeline = first;
        /* To throw errors away and go on is a way of trying. */
        own.guarded |= first->negated || (discards(command, 2) && !context.is_last);
        if (asks_for_input && command != last)
            context.pipe_may_be_empty = may_print_nothing(check, command, own);
        outcome = walk_command(check, command, own);
    }
    /* Shells differ in which parts of a pipeline run apart. */
    if ((first != last || last->link == SHELL_BACKGROUND) && check->directory != directory)
        check->directory = NULL;
    if (!first->negated || outcome == OUTCOME_UNKNOWN)
        return outcome;
    return outcome == OUTCOME_FAILS ? OUTCOME_SUCCEEDS : OUTCOME_FAILS;
}

static bool does_nothing(const struct shell_command *command) {
    return command && command->kind == SHELL_SIMPLE && !command->next && !command->redirects &&
           text_among(shell_literal(command->words), "true :");
}

/* Walks the pipelines from `first` to `last`, which && and || join. */
static enum outcome walk_chain(struct check *check, const struct shell_command *first,
                               const struct shell_command *last, struct context context) {
    size_t fallbacks = 0;
    for (const struct shell_command *command = first; command != last; command = command->next)
        fallbacks += command->link == SHELL_OR;
    enum outcome outcome = OUTCOME_SUCCEEDS;
    enum shell_link link = SHELL_AND;
    while (first != last->next) {
        enum outcome needed = link == SHELL_AND ? OUTCOME_SUCCEEDS : OUTCOME_FAILS;
        struct context own = context;
        own.unsure |= outcome == OUTCOME_UNKNOWN;
        own.guarded |= fallbacks > 0 || does_nothing(last->next);
        own.is_last &= !fallbacks;
        if (outcome == needed || outcome == OUTCOME_UNKNOWN) {
            enum outcome result = walk_pipeline(check, first, own);
            /* Whatever came before, `|| true` succeeds and `&& false` fails. */
            outcome = outcome == needed || result != needed ? result : OUTCOME_UNKNOWN;
        }
        link = end_of_pipeline(first)->link;
        fallbacks -= link == SHELL_OR;
        first = end_of_pipeline(first)->next;
    }
    return outcome;
}

static enum outcome walk_list(struct check *check, const struct shell_command *first,
                              struct context context) {
    enum outcome outcome = OUTCOME_UNKNOWN;
    if (++context.depth > SHELL_MAX_DEPTH) { /* Through functions that call each other. */
        check->verdict.limit = LIMIT_OF_DEPTH;
        note_anything_changed(check);
        return outcome;
    }
    while (first) {
        const struct shell_command *last = first;
        while (last->link != SHELL_THEN && last->link != SHELL_BACKGROUND)
            last = last->next;
        struct context own = context;
        own.is_last &= !last->next;
        outcome = walk_chain(check, first, last, own);
        first = last->next;
    }
    return outcome;
}

void walk_script(struct check *check, const struct shell_script *script, struct context context) {
    if (script->status != SHELL_PARSED) {
        if (script->status == SHELL_TOO_DEEP)
            check->verdict.limit = LIMIT_OF_DEPTH;
        note_anything_changed(check);
        return;
    }
    check->was_parsed = true;
    struct step step = step_for(check, NULL, context);
    judge_script_syntax(&step, script);
    walk_apart(check, script->first, context);
}

/* NOLINTEND(misc-no-recursion) */
