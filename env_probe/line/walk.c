/*
 * Follows a script's control flow. It never works out how a test will turn out: a command is sure
 * to matter only if the line goes wrong either way.
 */
#include "env_probe/line/walker.h"

#include <string.h>

/* NOLINTBEGIN(misc-no-recursion): walk_list bounds the depth. */

static void walk_list(struct walker *walker, const struct shell_command *first,
                      const struct context *context);

/* Walks what runs in a copy of the shell, where `cd` and `exit` do not last. */
static void walk_apart(struct walker *walker, const struct shell_command *first,
                       struct context *context) {
    struct shell_state state = walker->state;
    context->is_apart = context->depth > 0;
    walk_list(walker, first, context);
    walker->state = state;
}

/* For if, while, until and case. Only a first condition is sure to run. */
static void walk_branches(struct walker *walker, const struct shell_command *command,
                          struct context *context) {
    bool has_conditions = command->kind != SHELL_CASE, is_condition = has_conditions;
    bool guarded = context->around.guarded;
    context->is_last = false;
    if (command->kind == SHELL_WHILE || command->kind == SHELL_UNTIL)
        context->around.loop = command;
    for (const struct shell_body *body = command->bodies; body; body = body->next) {
        const char *before = walker->state.directory;
        context->around.guarded = guarded || (is_condition && body->next);
        context->around.unsure |= !has_conditions || body != command->bodies;
        walk_list(walker, body->first, context);
        doubt_directory(walker, before);
        is_condition = has_conditions && !is_condition;
    }
}

/* The body runs at least once if a value is written out, as a glob is even without a match. */
static void walk_for(struct walker *walker, const struct shell_command *loop,
                     struct context *context) {
    const char *before = walker->state.directory;
    const struct shell_word *value = loop->words ? loop->words->next : NULL;
    while (value && value->traits & SHELL_SPLITS)
        value = value->next;
    if (loop->words)
        note_assignment(walker, loop->words);
    context->around.unsure |= !value;
    context->is_last = false;
    walk_list(walker, loop->bodies->first, context);
    doubt_directory(walker, before);
}

static struct function *find_function(struct walker *walker, const char *name) {
    for (size_t i = walker->function_count; i--;)
        if (strcmp(walker->functions[i].name, name) == 0)
            return &walker->functions[i];
    return NULL;
}

static void define_function(struct walker *walker, const struct shell_command *definition) {
    /* bash and zsh call this function in place of each missing program. */
    if (span_starts(definition->words->source, "command_not_found_handle"))
        walker->changed |= CHANGED_PATH;
    if (walker->function_count < MAX_FUNCTIONS)
        walker->functions[walker->function_count++] =
            (struct function){definition->words->text, definition->bodies->first, false};
    else
        note_anything_changed(walker);
}

bool walk_function(struct walker *walker, const char *name, const struct context *context) {
    struct function *function = find_function(walker, name);
    if (!function)
        return false;
    /* Only the first call is followed, which keeps the walk linear and ends a recursion. */
    if (function->was_walked) {
        walker->state.directory = NULL;
        return true;
    }
    function->was_walked = true;
    walk_list(walker, function->body, context);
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

/* As in git commit -m "Use `tree` here", where the backquotes were meant as Markdown. */
static bool has_backquotes_in_prose(const struct shell_command *command) {
    const struct shell_command *first = command->substitutions->first;
    if (!first || first->next)
        return false;
    for (const struct shell_word *word = command->words; word; word = word->next)
        if (word->traits & SHELL_EXPANDS && span_find(word->source, "`") && strchr(word->text, ' '))
            return true;
    return false;
}

static void walk_substitutions(struct walker *walker, const struct context *context) {
    const struct shell_command *command = context->around.command;
    struct context inner = *context;
    inner.is_last = false;
    inner.around.has_output = true;
    inner.around.is_in_prose |= has_backquotes_in_prose(command);
    /* In ${x:-$(y)}, y runs only for some values of x. */
    inner.around.unsure |= span_find(command->source, "${") != NULL;
    for (const struct shell_body *body = command->substitutions; body; body = body->next)
        walk_apart(walker, body->first, &inner);
}

/* The context is the command's own, and is used up. */
static void walk_command(struct walker *walker, const struct shell_command *command,
                         struct context *context) {
    struct step *around = &context->around;
    around->command = command;
    around->words = command->words;
    around->unsure |= walker->state.may_have_left;
    around->discards_errors |= discards_errors(command);
    if (command->substitutions)
        walk_substitutions(walker, context);
    for (const struct shell_redirect *each = command->redirects; each; each = each->next) {
        around->has_input |= each->descriptor == 0;
        around->has_output |= each->descriptor == 1;
    }
    if (command->kind == SHELL_SIMPLE)
        walk_simple_command(walker, context);
    else if (!add_step(walker, around))
        return;
    else if (command->kind == SHELL_SUBSHELL)
        walk_apart(walker, command->bodies->first, context);
    else if (command->kind == SHELL_GROUP)
        walk_list(walker, command->bodies->first, context);
    else if (command->kind == SHELL_FOR)
        walk_for(walker, command, context);
    else if (command->kind == SHELL_FUNCTION)
        define_function(walker, command);
    else
        walk_branches(walker, command, context);
    note_side_effects(walker, command);
}

static const struct shell_command *end_of_pipeline(const struct shell_command *command) {
    while (command->link == SHELL_PIPE)
        command = command->next;
    return command;
}

static void walk_pipeline(struct walker *walker, const struct shell_command *first,
                          const struct context *context) {
    const char *directory = walker->state.directory;
    const struct shell_command *command = first;
    unsigned before = walker->changed, after = before;
    for (;; command = command->next) {
        struct context own = *context;
        /* A line that throws a command's errors away and goes on expects that it may fail. */
        own.around.guarded |= first->negated || (discards_errors(command) && !context->is_last);
        own.around.has_input |= command != first;
        own.around.has_output |= command->link == SHELL_PIPE;
        own.is_last &= command->link != SHELL_PIPE;
        /* The programs start together, so none can count on what another installs. */
        walker->changed = command->kind == SHELL_SIMPLE ? before : after;
        walk_command(walker, command, &own);
        after |= walker->changed;
        /* Shells differ in which parts of a pipeline run in a copy of the shell. */
        if (first->link == SHELL_PIPE)
            doubt_directory(walker, directory);
        if (command->link != SHELL_PIPE)
            break;
    }
    walker->changed = after;
}

static bool does_nothing(const struct shell_command *command) {
    return command && command->kind == SHELL_SIMPLE && !command->next && !command->redirects &&
           text_among(shell_literal(command->words), "true :");
}

/* Walks the pipelines from `first` to `last`, which && and || join. The context is used up. */
static void walk_chain(struct walker *walker, const struct shell_command *first,
                       const struct shell_command *last, struct context *context) {
    for (const struct shell_command *command = first; command != last; command = command->next)
        context->is_last &= command->link != SHELL_OR;
    bool guarded = context->around.guarded || does_nothing(last->next);
    const char *after_first = NULL; /* Only the first pipeline is sure to run. */
    for (const struct shell_command *next = first, *end = NULL; end != last; next = end->next) {
        bool is_fallback = end && end->link == SHELL_OR;
        if (is_fallback)
            doubt_directory(walker, after_first);
        end = end_of_pipeline(next);
        /* In `a && b; c` and in `a || b`, the line goes on whether or not a works. */
        context->around.guarded = guarded || (end != last && !context->is_last);
        walk_pipeline(walker, next, context);
        /* At the end of a line, `a && b` fails whether it is a or b that does. */
        context->around.unsure |= !context->is_last;
        if (next == first)
            after_first = walker->state.directory;
        if (is_fallback || end == last)
            doubt_directory(walker, after_first);
    }
}

static void walk_list(struct walker *walker, const struct shell_command *first,
                      const struct context *context) {
    if (context->depth >= SHELL_MAX_DEPTH) { /* Through functions that call each other. */
        walker->line->limit = LIMIT_OF_DEPTH;
        note_anything_changed(walker);
        return;
    }
    while (first) {
        const struct shell_command *last = first;
        while (last->link != SHELL_THEN && last->link != SHELL_BACKGROUND)
            last = last->next;
        bool is_job = last->link == SHELL_BACKGROUND;
        struct shell_state state = walker->state;
        struct context own = *context;
        own.depth++;
        own.is_last &= !last->next && !is_job;
        own.around.job = is_job ? last : own.around.job;
        walk_chain(walker, first, last, &own);
        walker->state = is_job ? state : walker->state;
        first = last->next;
    }
}

void walk_script(struct walker *walker, struct shell_script script, const struct context *context) {
    struct shell_script *kept = arena_allocate(&walker->line->probe->arena, sizeof *kept);
    struct step *start =
        kept && script.status == SHELL_PARSED ? add_step(walker, &context->around) : NULL;
    if (!start) {
        if (script.status == SHELL_TOO_DEEP)
            walker->line->limit = LIMIT_OF_DEPTH;
        note_anything_changed(walker);
        return;
    }
    *kept = script;
    start->script = kept;
    struct context own = *context;
    walk_apart(walker, script.first, &own);
}

/* NOLINTEND(misc-no-recursion) */
