/*
 * jaato-env-hook CLIENT: reads one event of Claude Code or Codex, and prints the brief, a hint or
 * nothing. It always exits with 0, so it can never block a command.
 */
#include <jansson.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "abi/hook/library.h"
#include "abi/hook/startup.h"

enum { MAX_EVENT_BYTES = 1024 * 1024, MAX_SECONDS = 5 };

static const char usage[] = "usage: jaato-env-hook claude|codex [--describe] < EVENT\n"
                            "`jaato-env setup claude` or `jaato-env setup codex` installs it.\n";

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static json_t *read_event(void) {
    static char text[MAX_EVENT_BYTES + 1];
    size_t length = fread(text, 1, sizeof text, stdin);
    return length <= MAX_EVENT_BYTES
               ? json_loadb(text, length, JSON_ALLOW_NUL | JSON_DECODE_INT_AS_REAL, NULL)
               : NULL;
}

/* Takes over the value. It is printed whole or not at all. */
static void print_json(json_t *value) {
    char *text = json_dumps(value, JSON_COMPACT);
    if (text)
        (void)puts(text);
    free(text);
    json_decref(value);
}

/* The call for this client's commands. Only a session's start can afford to run the shell. */
static jaato_call call_for(const struct client *client, bool runs_shell) {
    const char *shell = client_shell(client);
    struct startup startup =
        runs_shell ? startup_of_shell(client, shell) : (struct startup){NULL, client->programs};
    if (startup.path && client->has_login_path)
        (void)setenv("PATH", startup.path, 1);
    (void)putenv((char *)client->setting);
    return (jaato_call){.size = sizeof(jaato_call),
                        .command_shell = shell,
                        .command_flags = client->command_flags |
                                         (startup.path ? 0 : JAATO_COMMANDS_MORE_PROGRAMS),
                        .host_programs = startup.programs};
}

/* For the MCP server, which answers for the same commands. */
static void describe(const struct client *client) {
    jaato_call call = call_for(client, true);
    print_json(json_pack("{ss? ss? si ss?}", "shell", call.command_shell, "path", getenv("PATH"),
                         "flags", (int)call.command_flags, "programs", call.host_programs));
}

static void set_output(jaato_outcome *outcome, const json_t *text) {
    outcome->output = json_string_value(text);
    outcome->output_length = (uint32_t)json_string_length(text);
}

/* A failure's `error` is "Exit code 127", a newline and the output; else the command never ran. */
static bool read_failure(const struct client *client, const json_t *event, jaato_outcome *outcome) {
    static const char start[] = "Exit code ";
    const char *error = text_at(event, "error");
    if (strncmp(error, start, strlen(start)) != 0 ||
        json_is_true(json_object_get(event, "is_interrupt")))
        return false;
    set_output(outcome, json_object_get(event, "error"));
    outcome->exit_status = (int32_t)strtol(error + strlen(start), NULL, 10);
    outcome->flags = strstr(error, " truncated]") ? client->after_failure : 0;
    return true;
}

static bool read_response(const struct client *client, const json_t *response,
                          jaato_outcome *outcome) {
    const json_t *output =
        json_is_string(response) ? response : json_object_get(response, "stdout");
    set_output(outcome, output);
    if (json_object_get(response, "timedOutAfterMs")) {
        outcome->kind = JAATO_OUTCOME_TIMED_OUT;
        outcome->flags =
            json_object_get(response, "backgroundTaskId") ? JAATO_RECORD_STILL_RUNNING : 0;
        return true;
    }
    outcome->flags = client->after_success;
    /* A command that was started in the background has not ended. */
    return json_is_string(output) && !json_object_get(response, "backgroundTaskId") &&
           !json_is_true(json_object_get(response, "interrupted"));
}

static bool read_outcome(const struct client *client, const json_t *event, jaato_outcome *outcome) {
    const char *name = text_at(event, "hook_event_name");
    outcome->command = text_at(json_object_get(event, "tool_input"), "command");
    outcome->command_length = (uint32_t)strlen(outcome->command);
    if (strcmp(text_at(event, "tool_name"), "Bash") != 0 || !outcome->command_length)
        return false;
    if (strcmp(name, "PostToolUseFailure") == 0)
        return read_failure(client, event, outcome);
    return strcmp(name, "PostToolUse") == 0 &&
           read_response(client, json_object_get(event, "tool_response"), outcome);
}

static void answer(const struct client *client, const json_t *event) {
    static const char config[] = "{\"brief_in_system_prompt\":true,\"hints_after_commands\":true}";
    const char *name = text_at(event, "hook_event_name");
    /* A session that is resumed or forked still has the brief in its context. */
    bool is_start = strcmp(name, "SessionStart") == 0 &&
                    strcmp(text_at(event, "source"), "resume") != 0 &&
                    strcmp(text_at(event, "source"), "fork") != 0;
    jaato_outcome outcome = {.size = sizeof outcome, .kind = JAATO_OUTCOME_EXITED};
    const jaato_plugin *plugin =
        is_start || read_outcome(client, event, &outcome) ? library_load() : NULL;
    const jaato_setup setup = {
        .size = sizeof setup, .config = config, .config_length = sizeof config - 1};
    jaato_instance *instance = NULL;
    if (!plugin || plugin->create(&setup, &instance, NULL) != JAATO_OK)
        return;
    jaato_call call = call_for(client, is_start);
    call.workspace = text_at(event, "cwd");
    jaato_text text = {.size = sizeof text};
    int32_t status = is_start ? plugin->instructions(instance, &call, &text)
                              : plugin->hint(instance, &call, &outcome, &text);
    json_t *context =
        status == JAATO_OK ? json_loadb(text.data, text.length, JSON_DECODE_ANY, NULL) : NULL;
    if (json_is_string(context))
        print_json(json_pack("{s{ss sO}}", "hookSpecificOutput", "hookEventName", name,
                             "additionalContext", context));
    json_decref(context);
    plugin->release(&text);
    plugin->destroy(instance);
}

static void give_up(int signal_number) {
    (void)signal_number;
    _exit(0);
}

int main(int count, char **words) {
    const struct client *client = count >= 2 ? client_named(words[1]) : NULL;
    /* A mount that hangs, or a client that has gone, must not hold up or fail the agent. */
    (void)signal(SIGALRM, give_up);
    (void)signal(SIGPIPE, give_up);
    (void)alarm(MAX_SECONDS);
    json_object_seed((size_t)getpid()); /* Or jansson would read /dev/urandom for each event. */
    if (client && count == 2) {
        json_t *event = read_event();
        answer(client, event);
        json_decref(event);
    } else if (client && count == 3 && strcmp(words[2], "--describe") == 0) {
        describe(client);
    } else {
        (void)fputs(usage, stderr);
    }
    return 0;
}
