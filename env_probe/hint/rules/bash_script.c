/* A script or a makefile that is written for bash, and that dash has run. */
#include "env_probe/hint/rule.h"

#include <string.h>

#include "env_probe/detect/program/program.h"
#include "env_probe/hint/files.h"

/* dash signs an error with the script's name; in a makefile's recipe, with its own. */
static const char *const patterns[] = {
    "%: *: set: Illegal option -o pipefail",
    "%: *: source: not found",
    "%: *: [[: not found",
    "%: *: declare: not found",
    "%: *: pushd: not found",
    "%: *: function: not found",
    "%: *: Bad substitution",
    "%: *: Syntax error: *",
    NULL,
};
/* A syntax error has many causes, so the file must hold one of these. */
static const char *const only_in_bash[] = {"=(", "<(", "<<<", "function ", "for ((", "|&", NULL};

static bool needs_bash(const struct failure *failure, const char *text) {
    if (!text || !strstr(failure->pattern, "Syntax error"))
        return text;
    const char *const *form = only_in_bash;
    while (*form && !strstr(text, *form))
        form++;
    return *form && (span_find(failure->message, "\"(\" unexpected") ||
                     span_find(failure->message, "redirection unexpected") ||
                     span_find(failure->message, "for loop variable") ||
                     span_find(failure->message, "\"&\" unexpected"));
}

static void explain_recipe(struct failure *failure, const struct typed *make) {
    struct site site = failure_site(failure, make);
    if (needs_bash(failure, site_text(&site, "Makefile")))
        hint_give(failure, (struct advice){"make", "it runs recipes in sh, and one needs bash",
                                           .fix = "add SHELL=bash"});
}

static void explain_script(struct failure *failure) {
    const struct typed *command = failure->commands;
    while (command && !text_among(typed_script(command), failure->name))
        command = command->next;
    struct site site = failure_site(failure, command);
    const char *text = site_text(&site, failure->name);
    bool is_shell = span_ends(span_of(failure->name), ".sh") ||
                    (text && span_starts(span_of(text), "#!") &&
                     span_find((struct span){text, strcspn(text, "\n")}, "sh"));
    if (!is_shell || !needs_bash(failure, text) ||
        (command && text_among(command->name, ". source")))
        return;
    hint_give(failure, (struct advice){failure->name, "sh ran it, and it needs bash",
                                       "run it with bash", .command = command});
}

static void explain(struct failure *failure) {
    const struct typed *make = typed_find(failure->commands, "make");
    /* bash says "line 3", where dash gives the bare number. */
    if (span_find(failure->message, ": line ") ||
        program_find(failure->probe, "bash").state != PROGRAM_FOUND)
        return;
    if (!text_is(failure->name, "/bin/sh"))
        explain_script(failure);
    else if (make && span_find(failure->run->output, "make: "))
        explain_recipe(failure, make);
}

const struct rule bash_script_rule = {AFTER_ERROR, patterns, explain};
