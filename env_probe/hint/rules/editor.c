/* A command that timed out in an editor or a pager. */
#include "env_probe/hint/rule.h"

#include "env_probe/hint/never_ends.h"
#include "env_probe/read/variables.h"

static bool advise(struct failure *failure, const struct step *command, const char *why,
                   const char *fix) {
    return hint_give(failure, (struct advice){command->name, why, .fix = fix});
}

/* What git and vim print first, and the codes with which a program takes over a terminal. */
static bool shows_editor(struct span output) {
    return span_find(output, "your editor") || span_find(output, "Vim: Warning") ||
           span_find(output, "\033[?1049h") || span_find(output, "\033[?1h");
}

static bool explain_git_editor(struct failure *failure, const struct site *site,
                               const struct step *git) {
    static const char why[] = "it opened an editor, which nobody can use here";
    struct probe *probe = failure->probe;
    const char *verb = step_verb(git);
    if (text_among(variable_get(probe, "GIT_EDITOR"), ": true") ||
        span_find(site->line, "EDITOR=") || span_find(site->line, ".editor") ||
        step_argument(git, "--no-edit --abort --dry-run"))
        return false;
    /* After a command that may be slow, git may never have started. */
    bool is_shown = shows_editor(failure->run->output);
    if (!is_shown && !follows_quick_commands(failure->programs, git))
        return false;
    bool has_message =
        step_has_letter(git, "mFC") || span_find(git->command->source, " --message") ||
        span_find(git->command->source, " --file") || span_find(git->command->source, " --fixup");
    const struct shell_word *amend = step_argument(git, "--amend");
    bool edits = step_argument(git, "--continue --edit -e") ||
                 (text_is(verb, "rebase") && step_argument(git, "-i --interactive"));
    if (text_is(verb, "commit") && amend && !has_message && !edits)
        return advise(failure, git, why, "add --no-edit, or -m and a message");
    if (!has_message && !(edits && amend) &&
        (text_is(verb, "commit") || (text_is(verb, "tag") && step_has_letter(git, "as"))))
        return advise(failure, git, why, "add -m and the message");
    /* These ask for a message only on a terminal, and by then have done all but the commit. */
    if (!edits && is_shown && !has_message && text_among(verb, "merge pull revert"))
        return advise(failure, git, why, "commit with --no-edit: all else is done");
    if (!edits || !text_among(verb, "cherry-pick commit merge rebase revert"))
        return false;
    /* The rebase that waited has begun, and git starts no second one. */
    bool has_begun = text_is(verb, "rebase") && !step_argument(git, "--continue");
    return advise(failure, git,
                  has_begun ? "it opened an editor, which nobody can use here, and left a rebase "
                              "in progress"
                            : why,
                  "set GIT_EDITOR=true, which keeps the text as it is");
}

static bool explain_screen(struct failure *failure, const struct step *command) {
    struct span output = failure->run->output;
    if (step_is(command, EDITOR) && !step_argument(command, "-c -es --batch --version") &&
        (shows_editor(output) || follows_quick_commands(failure->programs, command)))
        return advise(failure, command, "it is an editor, which nobody can use here",
                      "change the file with a command, such as sed");
    if (text_is(command->name, "crontab") && step_argument(command, "-e"))
        return advise(failure, command, "it opened an editor, which nobody can use here",
                      "write the table to a file, and give crontab that file");
    /* A pager waits only on a terminal, so the output must show one. */
    if (!span_find(output, "(END)") && !span_find(output, "--More--") &&
        !span_find(output, "\033[?1h") && !span_find(output, "not fully functional"))
        return false;
    static const char why[] = "it opened a pager, which waits for a key";
    if (text_is(command->name, "git") &&
        text_among(step_verb(command),
                   "blame branch config diff grep log reflog shortlog show stash tag"))
        return advise(failure, command, why, "add --no-pager after git");
    if (text_among(command->name, "less more"))
        return advise(failure, command, why, "use cat");
    return !command->next_program &&
           text_among(command->name, "journalctl man psql pydoc3 systemctl") &&
           advise(failure, command, why, "add | cat to it");
}

static void explain(struct failure *failure) {
    for (const struct step *each = failure->programs; each && !failure->hint;
         each = each->next_program) {
        if (each->time_limit || each->job)
            continue;
        struct site site = failure_site(failure, each);
        if (!text_is(each->name, "git") || !explain_git_editor(failure, &site, each))
            (void)explain_screen(failure, each);
    }
}

const struct rule editor_rules[] = {{AFTER_TIMEOUT, NULL, explain}, {0}};
