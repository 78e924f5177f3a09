/* A command that timed out because it waits for something, and not because it is slow. */
#include "env_probe/hint/rule.h"

#include <errno.h>
#include <string.h>

#include "env_probe/hint/files.h"
#include "env_probe/hint/never_ends.h"

static bool advise(struct failure *failure, const struct step *command, const char *why,
                   const char *fix) {
    return hint_give(failure, (struct advice){command->name, why, .fix = fix});
}

static bool holds_output(const struct shell_command *job) {
    bool frees_output = false, frees_errors = false;
    for (const struct shell_redirect *each = job->redirects; each; each = each->next) {
        frees_output |= each->descriptor == 1;
        frees_errors |= each->descriptor == 2 || each->symbol[0] == '&';
    }
    return !frees_output || !frees_errors;
}

/* The shell that runs `a && b &` holds the output too, whatever its commands do with theirs. */
static bool is_list(const struct step *first, const struct shell_command *job) {
    while (first->job != job)
        first = first->next_program;
    return first->command != job && first->command->link == SHELL_AND;
}

static bool explain_job(struct failure *failure, const struct step *command) {
    static const char why[] =
        "a background job keeps the output open, so the command does not return";
    const struct shell_command *job = command->job;
    if (step_named(command, "wait kill pkill") ||
        (command->next_program && command->next_program->job == job))
        return false;
    if (is_list(failure->programs, job) || (command->has_input && holds_output(job)))
        return follows_quick_commands(command, NULL) &&
               advise(failure, command, why,
                      "put the whole job in parentheses, and >/tmp/job.log 2>&1 before its &");
    return holds_output(job) && advise(failure, command, why,
                                       job->redirects && job->redirects->descriptor == 1
                                           ? "put 2>&1 before its &"
                                           : "put >/tmp/job.log 2>&1 before its &");
}

static struct span last_line(struct span output) {
    size_t start = output.length;
    while (start && output.start[start - 1] != '\n')
        start--;
    return span_trim(span_from(output, start));
}

static bool explain_follower(struct failure *failure, const struct step *command) {
    struct endless endless = endless_form_of(&failure->probe->arena, command);
    return endless.why && advise(failure, command, endless.why, endless.fix);
}

static bool explain_server(struct failure *failure, const struct site *site,
                           const struct step *command) {
    const char *script = step_script(command) ? site_text(site, step_script(command)) : NULL;
    if (!is_server(command, script ? span_of(script) : command->command->source,
                   failure->run->output))
        return false;
    if (failure->run->flags & JAATO_RECORD_STILL_RUNNING)
        return advise(failure, command, "it is a server, and goes on running in the background",
                      "use it now: do not wait for it, or start it again");
    return advise(failure, command,
                  step_argument(command, "watch")
                      ? "it watches for changes until it is stopped"
                      : "it is a server, which runs until it is stopped",
                  fix_by_background(site, "it"));
}

/* An earlier command may have yet to write it, so the look of a file's name counts too. */
static bool is_file(const struct site *site, const struct shell_word *word) {
    return !shell_literal(word) ||
           (word->text[0] != '-' && *word->text &&
            (strchr(word->text, '.') || site_walk(site, word->text).error != ENOENT));
}

static bool reads_input(const struct site *site, const struct step *command) {
    const char *name = command->name;
    const struct shell_word *word = command->words->next;
    if (step_is(command, PROMPTS))
        return !word || (!word->next && text_among(word->text, "- -i"));
    if (text_is(name, "sqlite3"))
        return !word || !word->next;
    if (text_among(name, "read tee tr xargs"))
        return true;
    bool has_pattern = step_is(command, TAKES_PATTERN);
    if (!step_is(command, FILTER) ||
        (text_among(name, "grep egrep") &&
         (step_has_letter(command, "rR") || step_argument(command, "--recursive"))) ||
        (text_is(name, "jq") && step_has_letter(command, "n")) ||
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

/* Whether the code has the word, other than as a part of a longer name such as process.stdin. */
static bool has_name(const char *code, const char *word) {
    for (const char *at = strstr(code, word); at; at = strstr(at + 1, word))
        if (at == code || !span_is_word((struct span){at - 1, 1}, "._"))
            return true;
    return false;
}

static bool script_reads_input(const struct site *site, const struct step *command) {
    const char *name = step_script(command);
    bool is_python =
        python_is_name(span_of(command->name)) || (name && span_ends(span_of(name), ".py"));
    const char *code = name        ? site_text(site, name)
                       : is_python ? span_copy(&site->probe->arena, command->command->source)
                                   : NULL;
    if (!code)
        return false;
    if (is_python)
        return has_name(code, "input(") || has_name(code, "sys.stdin");
    return text_is(command->name, "node") ? has_name(code, "process.stdin")
                                          : strstr(code, "\nread ") != NULL;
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
    return span_ends(line, "?") || span_ends(line, "]:") ||
           (span_ends(line, ":") && strstr(text, "? ")) ||
           (span_ends(line, ")") && strstr(text, ": (")) ||
           (reads && strchr(":>", text[line.length - 1]));
}

static bool has_only_options(const struct shell_word *word) {
    while (word && word->text[0] == '-' && !text_among(word->text, "--all --branches"))
        word = word->next;
    return !word;
}

static bool explain_input(struct failure *failure, const struct site *site,
                          const struct step *command) {
    if (command->has_input || failure->probe->call.command_flags & JAATO_COMMANDS_EMPTY_INPUT)
        return false;
    bool has_started = follows_quick_commands(failure->programs, command);
    if (has_started && reads_input(site, command))
        return advise(failure, command, "it waits to read standard input, where nothing comes",
                      "give it a file or a pipe to read");
    const struct shell_word *shortlog = step_argument(command, "shortlog");
    if (has_started && text_is(command->name, "git") && shortlog &&
        has_only_options(shortlog->next))
        return advise(failure, command, "without a revision, shortlog reads standard input",
                      "add HEAD");
    bool reads = script_reads_input(site, command);
    bool is_last = !command->next_program || command->next_program->has_input;
    if (is_last && span_is(last_line(failure->run->output), "(Pdb)"))
        return advise(failure, command, "it stopped in Python's debugger",
                      "take out the breakpoint(), set_trace() or --pdb");
    if ((reads || is_last) && is_question(last_line(failure->run->output), reads))
        return advise(
            failure, command, "it asked a question, and waits for an answer on standard input",
            "ask the user if the answer is theirs to give; then pass it by an option or a pipe");
    return reads && has_started &&
           advise(failure, command, "its code reads standard input, where nothing comes",
                  "give it a file or a pipe to read, or add </dev/null");
}

static void explain(struct failure *failure) {
    for (const struct step *each = failure->programs; each && !failure->hint;
         each = each->next_program) {
        if (each->time_limit)
            continue;
        struct site site = failure_site(failure, each);
        bool has_started = follows_quick_commands(failure->programs, each);
        bool may_serve = has_started || shows_server(failure->run->output);
        if (each->job)
            (void)(may_serve && explain_job(failure, each));
        else
            (void)((has_started && explain_follower(failure, each)) ||
                   (may_serve && explain_server(failure, &site, each)) ||
                   explain_input(failure, &site, each));
    }
}

const struct rule waiting_rules[] = {{AFTER_TIMEOUT, NULL, explain}, {0}};
