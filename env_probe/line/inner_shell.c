/* Follows the script that a line hands to another shell, with -c or in a heredoc. */
#include "env_probe/line/walker.h"

#include <string.h>

/* The word's text, as a span of the line itself where that says the same: edits need that. */
static struct span script_in(const struct shell_word *word) {
    struct span inside = span_unquote(word->source);
    return span_is(inside, word->text) ? inside : span_of(word->text);
}

/* Reads the shell's options. The start of the result is NULL if its script is not in the line. */
static struct span find_script(const struct step *step, unsigned *changed) {
    bool has_c = false, has_s = false;
    const struct shell_word *word = step->words->next;
    for (; word && (word->text[0] == '-' || word->text[0] == '+'); word = word->next) {
        const char *option = word->text;
        if (text_is(option, "--login") || (option[1] != '-' && strpbrk(option, "li")))
            *changed |= CHANGED_PATH | CHANGED_VARIABLES | CHANGED_OPTIONS; /* Start-up files. */
        else if (option[1] == '-' ? !text_among(option, "-- --norc --noprofile")
                                  : option[strspn(option, "+-cEefOosuvx")] != '\0')
            return (struct span){0};
        has_c |= option[1] != '-' && strchr(option, 'c');
        has_s |= option[1] != '-' && strchr(option, 's');
        if (option[1] != '-' && strpbrk(option, "Oof"))
            *changed |= CHANGED_OPTIONS;
        if (option[1] != '-' && strpbrk(option, "Oo") && word->next)
            word = word->next;
    }
    if (has_c && word && !strstr(word->text, SHELL_UNKNOWN_PART))
        return script_in(word);
    bool reads_input = !has_c && (!word || has_s);
    if (reads_input && step->input.start && !step->input_expands)
        return step->input;
    if (has_c || reads_input)
        step_incomplete(step);
    return (struct span){0};
}

static struct command_shell shell_at(struct probe *probe, const char *path) {
    jaato_call call = probe->call;
    probe->call.command_shell = path;
    probe->call.command_flags = 0;
    struct command_shell shell = command_shell_find(probe);
    probe->call = call;
    return shell;
}

static const struct known_shell *find_inner_shell(const struct step *step) {
    struct known_shell *shell = arena_allocate(&step->probe->arena, sizeof *shell);
    if (!shell)
        return NULL;
    const char *path =
        text_among(step->typed, "/bin/sh /bin/bash") ? step->typed : step_program(step).path;
    if (path && step_spend_lookup(step)) {
        struct command_shell found = shell_at(step->probe, path);
        *shell = known_shell_of(&found);
    }
    if (!(shell->family & IN_ANY_SHELL))
        *shell = (struct known_shell){.family = IN_OTHER_POSIX};
    shell->is_inner = true;
    return shell;
}

bool walk_inner_shell(struct walker *walker, const struct step *step,
                      const struct context *context) {
    unsigned changed = step->changed;
    struct span text = step_is(step, SHELL) ? find_script(step, &changed) : (struct span){0};
    const struct known_shell *shell = text.start ? find_inner_shell(step) : NULL;
    if (!shell)
        return false;
    if (shell->family & IN_ANY_BASH && step_may_have_set(step, "BASH_ENV"))
        changed |= CHANGED_PATH;
    struct context inner = *context;
    inner.around.command = NULL;
    inner.around.words = NULL;
    inner.around.shell = shell;
    inner.around.changed = changed;
    inner.around.runner = step->runner;
    inner.around.time_limit = step->time_limit;
    inner.around.has_input = step->has_input;
    inner.around.as_other_user = step->as_other_user;
    inner.around.unsure = step->unsure;

    struct shell_state state = walker->state;
    walker->state.directory = step->directory;
    walk_script(walker, shell_parse(&step->probe->arena, text, inner.depth), &inner);
    walker->state = state;
    return true;
}
