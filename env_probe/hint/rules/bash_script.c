/* A script or a makefile that is written for bash, and that dash has run. */
#include "env_probe/hint/rule.h"

#include <string.h>

#include "env_probe/detect/program/program.h"
#include "env_probe/hint/files.h"
#include "env_probe/hint/message.h"

/* dash signs an error with the script's name; in a makefile's recipe, with its own. */
static const char *const lacks_feature[] = {
    "%: *: set: Illegal option -o pipefail",
    "%: *: source: not found",
    "%: *: [[: not found",
    "%: *: declare: not found",
    "%: *: pushd: not found",
    "%: *: function: not found",
    "%: *: Bad substitution",
    NULL,
};
static const char *const cannot_parse[] = {
    "%: *: Syntax error: \"(\" unexpected*",
    "%: *: Syntax error: \"&\" unexpected*",
    "%: *: Syntax error: redirection unexpected*",
    "%: *: Syntax error: Bad for loop variable*",
    NULL,
};
/* A syntax error has many causes, so the file must hold one of these. */
static const char *const only_in_bash[] = {"=(", "<(", "<<<", "function ", "for ((", "|&", NULL};

/* Whether a file's text, which may be NULL, bears the message out. */
typedef bool confirmer(const char *text);

static bool exists(const char *text) {
    return text;
}

static bool has_syntax_of_bash(const char *text) {
    return text && has_phrase(span_of(text), only_in_bash);
}

static void explain_recipe(struct failure *failure, const struct step *make,
                           confirmer *needs_bash) {
    struct site site = failure_site(failure, make);
    if (!span_find(make->command->source, "SHELL=") && needs_bash(site_text(&site, "Makefile")))
        hint_give(failure, (struct advice){"make", "it runs recipes in sh, and one needs bash",
                                           .fix = "add SHELL=bash"});
}

static void explain_script(struct failure *failure, confirmer *needs_bash) {
    const struct step *command = failure->programs;
    while (command && !text_is(step_script(command), failure->name))
        command = command->next_program;
    struct site site = failure_site(failure, command);
    const char *text = site_text(&site, failure->name);
    bool is_shell = span_ends(span_of(failure->name), ".sh") ||
                    (text && span_starts(span_of(text), "#!") &&
                     span_find((struct span){text, strcspn(text, "\n")}, "sh"));
    if (!is_shell || !needs_bash(text) || (command && text_among(command->name, ". source")))
        return;
    hint_give(failure, (struct advice){failure->name, "sh ran it, and it needs bash",
                                       "run it with bash", .command = command});
}

static void explain(struct failure *failure, confirmer *needs_bash) {
    const struct step *make = step_named(failure->programs, "make");
    /* bash says "line 3", where dash gives the bare number. */
    if (span_find(failure->message, ": line ") ||
        program_find(failure->probe, "bash").state != PROGRAM_FOUND)
        return;
    if (!text_is(failure->name, "/bin/sh"))
        explain_script(failure, needs_bash);
    else if (make && span_find(failure->run->output, "make: "))
        explain_recipe(failure, make, needs_bash);
}

static void explain_feature(struct failure *failure) {
    explain(failure, exists);
}

static void explain_syntax(struct failure *failure) {
    explain(failure, has_syntax_of_bash);
}

const struct rule bash_script_rules[] = {
    {AFTER_ERROR, lacks_feature, explain_feature},
    {AFTER_ERROR, cannot_parse, explain_syntax},
    {0},
};
