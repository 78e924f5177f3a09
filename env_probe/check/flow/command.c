/* Turns a simple command into steps, and shows each to the judges. */
#include "env_probe/check/flow/pass.h"

#include <string.h>

#include "env_probe/read/path.h"

static const struct {
    unsigned kinds;
    void (*judge)(const struct step *step);
} judges[] = {
    {KIND_BIT(FINDING_SYNTAX), judge_syntax},
    {KIND_BIT(FINDING_PROGRAM), judge_program},
    {KIND_BIT(FINDING_MODULE) | KIND_BIT(FINDING_INSTALL), judge_modules},
    {KIND_BIT(FINDING_OPTION), judge_options},
    {KIND_BIT(FINDING_INSTALL), judge_installs},
};

struct step step_for(struct check *check, const struct shell_command *command,
                     struct context context) {
    return (struct step){.probe = check->probe,
                         .check = check,
                         .command = command,
                         .shell = context.shell,
                         .words = command ? command->words : NULL,
                         .directory = check->directory,
                         .changed = check->changed | context.changed,
                         .as_other_user = context.as_other_user,
                         .guarded = context.guarded,
                         .hushed = context.hushed,
                         .unsure = context.unsure};
}

/* The body of <<- as the command gets it. */
static struct span without_leading_tabs(struct arena *arena, struct span body) {
    char *text = arena_allocate(arena, body.length + 1);
    size_t length = 0;
    for (size_t i = 0; text && i < body.length; i++)
        if (body.start[i] != '\t' || (length && text[length - 1] != '\n'))
            text[length++] = body.start[i];
    return (struct span){text, length};
}

/* The heredoc of a plain `cat <<E` that is piped into the command, or NULL. */
static const struct shell_redirect *piped_heredoc(const struct shell_command *first,
                                                  const struct shell_command *command) {
    bool is_cat = first && first->next == command && first->kind == SHELL_SIMPLE &&
                  text_among(shell_literal(first->words), "cat") && !first->words->next;
    return is_cat && first->redirects && !first->redirects->next ? input_redirect(first) : NULL;
}

static void find_input(struct step *step, struct context context) {
    const struct shell_redirect *last = input_redirect(step->command);
    last = last ? last : piped_heredoc(context.pipeline, step->command);
    if (last && last->heredoc.start) {
        struct span body = last->heredoc;
        step->input =
            last->symbol[2] == '-' ? without_leading_tabs(&step->probe->arena, body) : body;
        step->input_expands =
            !(last->target->traits & SHELL_QUOTED) &&
            (span_find(body, "$") || span_find(body, "`") || span_find(body, "\\"));
    } else if (last && strcmp(last->symbol, "<<<") == 0 && shell_literal(last->target)) {
        step->input = span_of(last->target->text);
    }
}

/* After `exit`, `return` or `break`, the commands that follow may never run. */
static void note_leaving(const struct step *step) {
    struct check *check = step->check;
    const char *status = shell_literal(step->words->next);
    /* With `cd x || exit 1` the line fails either way, so what follows is still judged. */
    bool may_succeed =
        !step->unsure || check->has_asked_machine || !status || text_among(status, "0");
    if (text_among(step->typed, "break continue"))
        check->left |= SCOPE_LOOP;
    else if (text_among(step->typed, "return"))
        check->left |= SCOPE_FUNCTION;
    else if ((text_among(step->typed, "exec") && step->words->next) ||
             (text_among(step->typed, "exit") && may_succeed))
        check->left |= SCOPE_SHELL;
}

/* GNU's xargs runs its command once even so, but not with -r or -I. BSD's never does. */
static bool skips_empty_input(const struct step *xargs, const struct step *inner) {
    for (const struct shell_word *word = xargs->words; word && word != inner->words;
         word = word->next)
        if (word->text[0] == '-' && strchr(word->text, 'r'))
            return true;
    return !inner->more_arguments || xargs->probe->platform == SYS_DARWIN;
}

/* NOLINTBEGIN(misc-no-recursion): visit bounds the depth. */

static void visit(struct step *step, struct context context) {
    struct check *check = step->check;
    step->typed = shell_literal(step->words);
    if (!step->typed || ++context.depth > SHELL_MAX_DEPTH) {
        note_anything_changed(check);
        check->directory = step->wrapper ? check->directory : NULL;
        return;
    }
    bool by_shell =
        !step->wrapper || (step->is_builtin && text_among(step->wrapper, "time command"));
    if (by_shell && !text_among(step->wrapper, "command") &&
        walk_function(check, step->typed, context))
        return;
    step->name = path_base(step->typed);
    step->changed |= check->changed;
    step->is_builtin = by_shell && known_shell_has_builtin(step->shell, step->typed);
    for (size_t i = 0; i < COUNT_OF(judges); i++)
        if (check->kinds & judges[i].kinds)
            judges[i].judge(step);

    struct step inner;
    if (text_among(step->name, "find")) {
        for (const struct shell_word *rest = step->words; unwrap_find(step, &rest, &inner);) {
            inner.unsure = context.unsure = context.unsure || !find_has_match(step);
            visit(&inner, context);
        }
        note_changes(step);
    } else if (unwrap(step, &inner)) {
        if (text_among(step->name, "xargs") && skips_empty_input(step, &inner))
            inner.unsure = context.unsure =
                context.unsure || may_read_nothing(check, step->command, context);
        visit(&inner, context);
    } else if (!walk_inner_shell(step, context)) {
        note_changes(step);
    }
    if (step->is_builtin)
        note_leaving(step);
}

void walk_simple_command(struct check *check, const struct shell_command *command,
                         struct context context) {
    for (const struct shell_word *word = command->assignments; word; word = word->next)
        note_assignment(check, word);
    if (!command->words)
        return;
    struct step step = step_for(check, command, context);
    find_input(&step, context);
    visit(&step, context);
}

/* NOLINTEND(misc-no-recursion) */
