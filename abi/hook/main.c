/*
 * jaato-env-hook CLIENT: reads one event of a coding agent, and prints the brief, a hint or
 * nothing. It always exits with 0, so it can never block a command.
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "abi/hook/describe.h"
#include "abi/hook/event.h"
#include "abi/hook/library.h"
#include "abi/hook/settings.h"
#include "abi/hook/startup.h"

enum { MAX_EVENT_BYTES = 1024 * 1024, MAX_SECONDS = 5 };

struct library {
    const jaato_plugin *plugin;
    jaato_instance *instance;
};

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

/* What is known of a client's commands without running anything. */
static jaato_call call_for(const struct client *client) {
    if (client->setting)
        (void)putenv((char *)client->setting);
    uint32_t unknown = client_has_startup(client) ? JAATO_COMMANDS_MORE_PROGRAMS : 0;
    return (jaato_call){.size = sizeof(jaato_call),
                        .command_shell = client->shell(),
                        .command_flags = client->command_flags | unknown,
                        .host_programs = client->programs};
}

/* Only a brief can afford to run the shell. */
static void learn_from_startup(const struct client *client, jaato_call *call) {
    if (!client_has_startup(client))
        return;
    struct startup startup = startup_of_shell(client, call->command_shell);
    if (!startup.path)
        return;
    if (client->has_login_path)
        (void)setenv("PATH", startup.path, 1);
    call->host_programs = startup.programs;
    call->command_flags &= ~(uint32_t)JAATO_COMMANDS_MORE_PROGRAMS;
}

static bool open_library(struct library *library) {
    static const char config[] = "{\"brief_in_system_prompt\":true,\"hints_after_commands\":true}";
    const jaato_setup setup = {
        .size = sizeof setup, .config = config, .config_length = sizeof config - 1};
    library->plugin = library_load();
    return library->plugin && library->plugin->create(&setup, &library->instance, NULL) == JAATO_OK;
}

/* The hint or the brief, as a string; or NULL. */
static json_t *ask(struct library library, const struct occasion *occasion, bool is_for_hint) {
    const jaato_plugin *plugin = library.plugin;
    jaato_text text = {.size = sizeof text};
    int32_t status =
        is_for_hint ? plugin->hint(library.instance, &occasion->call, &occasion->outcome, &text)
                    : plugin->instructions(library.instance, &occasion->call, &text);
    bool is_string = status == JAATO_OK && text.data[0] == '"';
    json_t *string = is_string ? json_loadb(text.data, text.length, JSON_DECODE_ANY, NULL) : NULL;
    plugin->release(&text);
    return string;
}

static bool has_hint(struct library library, const struct occasion *occasion) {
    json_t *hint = ask(library, occasion, true);
    json_decref(hint);
    return hint != NULL;
}

static bool has_failed(const jaato_outcome *outcome) {
    return outcome->kind != JAATO_OUTCOME_EXITED || outcome->exit_status != 0;
}

/* Whether a pass was on the wrong copy may rest on a venv that only a closer look finds. */
static bool may_have_run_tests(const jaato_outcome *outcome) {
    return strstr(outcome->command, "test");
}

/*
 * Any other command that seems to have worked costs only a first look, from the event alone.
 * That cannot see a sandbox, so it also asks what the library would say inside one.
 */
static bool may_need_hint(struct library library, const struct client *client,
                          const struct occasion *occasion) {
    struct occasion confined = *occasion;
    confined.call.command_flags |= JAATO_COMMANDS_NO_NETWORK | JAATO_COMMANDS_READ_ONLY;
    return has_failed(&occasion->outcome) || may_have_run_tests(&occasion->outcome) ||
           has_hint(library, occasion) || (client->look_closer && has_hint(library, &confined));
}

static void answer(const struct client *client, const json_t *event, bool is_project_entry) {
    struct occasion occasion = {call_for(client),
                                {.size = sizeof(jaato_outcome), .kind = JAATO_OUTCOME_EXITED}};
    occasion.call.workspace = event_text(event, "cwd");
    const struct subscription *subscription = client->read(event, &occasion);
    struct library library = {NULL, NULL};
    if (!subscription || !open_library(&library))
        return;
    bool is_for_hint = subscription->is_for_hint;
    /* The client runs a project's entry and the user's own, and the model needs only one answer. */
    if ((!is_for_hint || may_need_hint(library, client, &occasion)) &&
        !(is_project_entry && settings_have_own_entry(client, subscription))) {
        if (!is_for_hint)
            learn_from_startup(client, &occasion.call);
        if (client->look_closer)
            client->look_closer(event, &occasion);
        json_t *text = ask(library, &occasion, is_for_hint);
        if (text)
            print_json(client->answer(event, text));
        json_decref(text);
    }
    library.plugin->destroy(library.instance);
}

static void print_usage(void) {
    (void)fputs("usage: jaato-env-hook CLIENT [--project] < EVENT\n"
                "       jaato-env-hook CLIENT --describe\n"
                "       jaato-env-hook --clients\n"
                "`jaato-env setup CLIENT` installs it. CLIENT is one of:",
                stderr);
    for (const struct client *const *client = client_table; *client; client++)
        (void)fprintf(stderr, " %s", (*client)->name);
    (void)fputs("\n", stderr);
}

static void give_up(int signal_number) {
    (void)signal_number;
    _exit(0);
}

int main(int count, char **words) {
    const struct client *client = count == 2 || count == 3 ? client_named(words[1]) : NULL;
    const char *option = count == 3 ? words[2] : "";
    bool is_project_entry = strcmp(option, "--project") == 0;
    /* A mount that hangs, or a client that has gone, must not hold up or fail the agent. */
    (void)signal(SIGALRM, give_up);
    (void)signal(SIGPIPE, give_up);
    (void)alarm(MAX_SECONDS);
    json_object_seed((size_t)getpid()); /* Or jansson would read /dev/urandom for each event. */
    if (client && (count == 2 || is_project_entry)) {
        json_t *event = read_event();
        answer(client, event, is_project_entry);
        json_decref(event);
    } else if (client && strcmp(option, "--describe") == 0) {
        jaato_call call = call_for(client);
        learn_from_startup(client, &call);
        print_json(describe_commands(&call));
    } else if (count == 2 && strcmp(words[1], "--clients") == 0) {
        print_json(describe_clients());
    } else {
        print_usage();
    }
    return 0;
}
