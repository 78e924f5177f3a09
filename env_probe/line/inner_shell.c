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
    for (; word && word->text[0] == '-'; word = word->next) {
        const char *option = word->text;
        if (text_is(option, "--login") || (option[1] != '-' && strpbrk(option, "li")))
            *changed |= CHANGED_PATH | CHANGED_VARIABLES | CHANGED_OPTIONS; /* Start-up files. */
        else if (option[1] == '-' ? !text_among(option, "-- --norc --noprofile")
                                  : option[strspn(option, "-cefosuvx")] != '\0')
            return (struct span){0};
        has_c |= option[1] != '-' && strchr(option, 'c');
        has_s |= option[1] != '-' && strchr(option, 's');
        if (option[1] != '-' && strpbrk(option, "of"))
            *changed |= CHANGED_OPTIONS;
        if (option[1] != '-' && strchr(option, 'o') && word->next)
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

bool walk_inner_shell(const struct step *step, struct context context) {
    if (!text_among(step->name, "sh bash dash ash zsh ksh mksh"))
        return false;
    struct pass *pass = step->pass;
    context.changed = step->changed;
    struct span text = find_script(step, &context.changed);
    if (!text.start)
        return false;
    struct known_shell shell = {.family = IN_OTHER_POSIX};
    const char *path =
        text_among(step->typed, "/bin/sh /bin/bash") ? step->typed : step_program(step).path;
    if (path && step_spend_lookup(step)) {
        struct command_shell found = shell_at(step->probe, path);
        shell = known_shell_of(&found);
    }
    if (shell.family == IN_FOREIGN)
        shell = (struct known_shell){.family = IN_OTHER_POSIX};
    if (shell.family & IN_ANY_BASH && step_may_have_set(step, "BASH_ENV"))
        context.changed |= CHANGED_PATH;
    shell.is_inner = true;
    context.shell = &shell;
    context.as_other_user = step->as_other_user;
    context.unsure = step->unsure;

    const char *directory = pass->directory;
    pass->directory = step->directory;
    struct shell_script script = shell_parse(&step->probe->arena, text, context.depth);
    walk_script(pass, &script, context);
    pass->directory = directory;
    return true;
}
