/* A command that timed out because it waits for something, and not because it is slow. */
#include "env_probe/hint/rule.h"

#include <errno.h>
#include <string.h>

#include "env_probe/hint/files.h"
#include "env_probe/hint/never_ends.h"
#include "env_probe/read/host.h"
#include "env_probe/read/variables.h"

static bool advise(struct failure *failure, const struct typed *command, const char *why,
                   const char *fix) {
    return hint_give(failure, (struct advice){command->name, why, .fix = fix});
}

/* The line with `old` replaced, as this host runs it; else the same change in words. */
static const char *line_or(const struct site *site, struct span old, const char *text,
                           const char *words) {
    const char *line = site_line_with(site, old, text);
    return line ? line : words;
}

static const char *to_log(struct arena *arena, const struct typed *command) {
    return arena_format(arena, " >/tmp/%s.log 2>&1",
                        span_is_word(span_of(command->name), "._-") ? command->name : "job");
}

static bool holds_output(const struct shell_command *job) {
    bool frees_output = false, frees_errors = false;
    for (const struct shell_redirect *each = job->redirects; each; each = each->next) {
        frees_output |= each->descriptor == 1;
        frees_errors |= each->descriptor == 2 || each->symbol[0] == '&';
    }
    return !frees_output || !frees_errors;
}

static bool explain_job(struct failure *failure, const struct site *site,
                        const struct typed *command) {
    struct arena *arena = &failure->probe->arena;
    const struct shell_command *job = command->job;
    if (!holds_output(job) || typed_find(command, "wait kill pkill") ||
        (command->next && command->next->job == job))
        return false;
    const char *log = job->redirects ? " 2>&1" : to_log(arena, command);
    if (job->redirects && job->redirects->descriptor != 1)
        log = to_log(arena, command);
    struct span end = {job->source.start + job->source.length, 0};
    return advise(failure, command,
                  "a background job keeps the output open, so the command does not return",
                  line_or(site, end, log, arena_format(arena, "put%s before its &", log)));
}

static bool explain_git_editor(struct failure *failure, const struct site *site,
                               const struct typed *git) {
    static const char why[] = "it opened an editor, which nobody can use here";
    struct probe *probe = failure->probe;
    const char *verb = typed_verb(git);
    if (text_among(variable_get(probe, "GIT_EDITOR"), ": true") ||
        span_find(site->line, "EDITOR=") || span_find(site->line, ".editor") ||
        typed_argument(git, "--no-edit --abort --dry-run"))
        return false;
    bool has_message =
        typed_has_letter(git, "mFC") || span_find(git->command->source, " --message") ||
        span_find(git->command->source, " --file") || span_find(git->command->source, " --fixup");
    const struct shell_word *amend = typed_argument(git, "--amend");
    if (text_among(verb, "commit") && amend && !has_message)
        return advise(failure, git, why,
                      line_or(site, amend->source, "--amend --no-edit",
                              "add --no-edit, or -m and a message"));
    if (!has_message &&
        (text_among(verb, "commit") || (text_among(verb, "tag") && typed_has_letter(git, "as"))))
        return advise(failure, git, why, "add -m and the message");
    bool edits = typed_argument(git, "--continue --edit -e") ||
                 (text_among(verb, "rebase") && typed_argument(git, "-i --interactive"));
    if (!edits || !text_among(verb, "cherry-pick commit merge rebase revert"))
        return false;
    /* The rebase that waited has begun, and git starts no second one. */
    bool has_begun = text_among(verb, "rebase") && !typed_argument(git, "--continue");
    const char *line =
        site_line_with(site, (struct span){site->word.start, 0},
                       has_begun ? "git rebase --abort && GIT_EDITOR=true " : "GIT_EDITOR=true ");
    line = line && site->is_posix ? host_line_with_shell(probe, line) : NULL;
    return advise(failure, git, why,
                  line ? line : "set GIT_EDITOR=true, which keeps the text as it is");
}

static struct span last_line(struct span output) {
    size_t start = output.length;
    while (start && output.start[start - 1] != '\n')
        start--;
    return span_trim(span_from(output, start));
}

static bool explain_screen(struct failure *failure, const struct site *site,
                           const struct typed *command) {
    struct span output = failure->run->output;
    if (text_among(command->name, "emacs nano nvim vi vim") &&
        !typed_argument(command, "-c -es --batch --version"))
        return advise(failure, command, "it is an editor, which nobody can use here",
                      "change the file with a command, such as sed");
    if (text_among(command->name, "crontab") && typed_argument(command, "-e"))
        return advise(failure, command, "it opened an editor, which nobody can use here",
                      "write the table to a file, and give crontab that file");
    /* A pager waits only on a terminal, so the output must show one. */
    if (!span_find(output, "(END)") && !span_find(output, "--More--") &&
        !span_find(output, "\033[?1h") && !span_find(output, "not fully functional"))
        return false;
    static const char why[] = "it opened a pager, which waits for a key";
    if (text_among(command->name, "git"))
        return advise(failure, command, why,
                      line_or(site, site->word, "git --no-pager", "use git --no-pager"));
    if (text_among(command->name, "less more"))
        return advise(failure, command, why, line_or(site, site->word, "cat", "use cat"));
    return !command->next && advise(failure, command, why, "add | cat to it");
}

static bool explain_follower(struct failure *failure, const struct site *site,
                             const struct typed *command) {
    struct arena *arena = &failure->probe->arena;
    struct endless endless = endless_form_of(arena, command);
    return endless.why &&
           advise(failure, command, endless.why,
                  endless.old.start ? line_or(site, endless.old, endless.text, endless.fix)
                                    : endless.fix);
}

static bool explain_server(struct failure *failure, const struct site *site,
                           const struct typed *command) {
    struct arena *arena = &failure->probe->arena;
    const char *script = typed_script(command) ? site_text(site, typed_script(command)) : NULL;
    if (!is_server(command, script ? span_of(script) : command->command->source,
                   failure->run->output))
        return false;
    if (failure->run->flags & JAATO_RECORD_STILL_RUNNING)
        return advise(failure, command, "it is a server, and goes on running in the background",
                      "use it now: do not wait for it, or start it again");
    const struct shell_command *whole = command->command;
    const char *tail = arena_format(
        arena, "%s &", whole->redirects && !holds_output(whole) ? "" : to_log(arena, command));
    struct span end = {whole->source.start + whole->source.length, 0};
    const char *words = arena_format(arena, "run it on a line of its own that ends in%s", tail);
    bool is_alone = !whole->next && command == failure->commands;
    const char *fix = is_alone ? line_or(site, end, tail, words) : words;
    /* In `cd web && npm start &`, the shell that runs the list would keep the output open. */
    if (!is_alone && !whole->next && !command->next && !whole->redirects &&
        may_repeat_line(site->line))
        fix = arena_format(arena, "(%s)%s", span_copy(arena, site->line), tail);
    return advise(failure, command,
                  "it is a server, which runs until it is stopped: start it in the background",
                  site->is_posix ? fix : "start it as a background job");
}

static bool is_file(const struct site *site, const struct shell_word *word) {
    return !shell_literal(word) ||
           (word->text[0] != '-' && *word->text && site_walk(site, word->text).error != ENOENT);
}

static bool reads_input(const struct site *site, const struct typed *command) {
    const char *name = command->name;
    const struct shell_word *word = command->words->next;
    if (text_among(name, "bash sh node psql mysql irb") || python_is_name(span_of(name)))
        return !word || (!word->next && text_among(word->text, "- -i"));
    if (text_among(name, "sqlite3"))
        return !word || !word->next;
    if (text_among(name, "read tee tr xargs bc"))
        return true;
    bool has_pattern = text_among(name, "awk egrep grep jq sed");
    if ((!has_pattern &&
         !text_among(name, "base64 cat cut head md5sum nl od sha256sum sort tac tail uniq wc")) ||
        (text_among(name, "grep egrep") &&
         (typed_has_letter(command, "rR") || typed_argument(command, "--recursive"))) ||
        (text_among(name, "jq") && typed_has_letter(command, "n")) ||
        span_find(command->command->source, "BEGIN"))
        return false;
    for (; word; word = word->next) {
        if (has_pattern && word->text[0] != '-')
            has_pattern = false;
        else if (is_file(site, word))
            return false;
    }
    return true;
}

static bool script_reads_input(const struct site *site, const struct typed *command) {
    const char *name = typed_script(command);
    const char *text = name ? site_text(site, name)
                       : python_is_name(span_of(command->name))
                           ? span_copy(&site->probe->arena, command->command->source)
                           : NULL;
    return text &&
           (strstr(text, " input(") || strstr(text, "=input(") || strstr(text, "(input(") ||
            strstr(text, "\ninput(") || span_starts(span_of(text), "input(") ||
            strstr(text, "\"input(") || strstr(text, "'input(") || strstr(text, "sys.stdin") ||
            strstr(text, "process.stdin") || strstr(text, "\nread "));
}

static bool is_question(struct span line, bool reads) {
    static const char *const choices[] = {"y/n",        "yes/no",   "(y)",         "password",
                                          "passphrase", "username", "press enter", "press any key"};
    char text[120];
    if (!line.length || line.length >= sizeof text)
        return false;
    memcpy(text, line.start, line.length);
    text[line.length] = '\0';
    for (size_t i = 0; i < COUNT_OF(choices); i++)
        if (text_has_any_case(text, choices[i]))
            return true;
    return span_ends(line, "?") || (span_ends(line, ")") && strstr(text, ": (")) ||
           (reads && strchr(":>", text[line.length - 1]));
}

static bool explain_input(struct failure *failure, const struct site *site,
                          const struct typed *command) {
    if (command->has_input || failure->probe->call.command_flags & JAATO_COMMANDS_EMPTY_INPUT)
        return false;
    if (reads_input(site, command))
        return advise(failure, command, "it waits to read standard input, where nothing comes",
                      "give it a file or a pipe to read");
    bool reads = script_reads_input(site, command);
    bool is_last = !command->next || command->next->has_input;
    if ((reads || is_last) && is_question(last_line(failure->run->output), reads))
        return advise(
            failure, command, "it asked a question, and waits for an answer on standard input",
            "ask the user if the answer is theirs to give; then pass it by an option or a pipe");
    return reads && advise(failure, command, "its code reads standard input, where nothing comes",
                           "give it a file or a pipe to read, or add </dev/null");
}

static void explain(struct failure *failure) {
    if (host_prepare_commands(failure->probe))
        return;
    for (const struct typed *each = failure->commands; each && !failure->hint; each = each->next) {
        if (!*each->name || each->has_time_limit)
            continue;
        struct site site = failure_site(failure, each);
        if (each->job)
            (void)explain_job(failure, &site, each);
        else
            (void)((text_among(each->name, "git") && explain_git_editor(failure, &site, each)) ||
                   explain_screen(failure, &site, each) || explain_follower(failure, &site, each) ||
                   explain_server(failure, &site, each) || explain_input(failure, &site, each));
    }
}

const struct rule waiting_rule = {AFTER_TIMEOUT, NULL, explain};
