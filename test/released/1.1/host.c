/*
 * A host written against ABI 1.1, using what that version added. Never adapt it to a newer
 * library. Usage: host LIBRARY WORKSPACE. It prints a label and an answer per line.
 */
#include "../../frozen/1.1/jaato_plugin.h"

#include <assert.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

static const jaato_plugin *plugin;
static jaato_instance *instance;
static int preparations;

static void prepare(void *context, jaato_commands *commands, jaato_reply *reply) {
    commands->environment = context;
    preparations++;
    reply->ok = 1;
}

static void gives_shell(void *context, const char *line, uint32_t length, jaato_reply *reply) {
    (void)context;
    reply->data = memchr(line, ';', length) ? "true" : "false";
    reply->length = (uint32_t)strlen(reply->data);
    reply->ok = 1;
}

static void show(const char *label, int32_t status, jaato_text *text) {
    printf("%s\t{\"status\":%d,\"answer\":%s}\n", label, status, text->data);
    plugin->release(text);
}

static void ask(const char *label, const jaato_call *call, const char *arguments) {
    jaato_text text = {.size = sizeof text};
    uint32_t length = (uint32_t)strlen(arguments);
    show(label, plugin->tools[0]->execute(instance, call, arguments, length, &text), &text);
}

static void hint(const char *label, const jaato_call *call, uint32_t kind, int32_t status,
                 const char *command, const char *output) {
    jaato_text text = {.size = sizeof text};
    jaato_outcome outcome = {.size = sizeof outcome,
                             .kind = kind,
                             .exit_status = status,
                             .command_length = (uint32_t)strlen(command),
                             .output_length = (uint32_t)strlen(output),
                             .command = command,
                             .output = output};
    show(label, plugin->hint(instance, call, &outcome, &text), &text);
}

int main(int count, char **words) {
    assert(count == 3);
    void *library = dlopen(words[1], RTLD_NOW);
    assert(library);
    jaato_plugin_init_fn init;
    *(void **)&init = dlsym(library, "jaato_plugin_init");
    plugin = init(JAATO_ABI_MAJOR);
    assert(plugin->size >= sizeof *plugin && plugin->abi_minor >= 1);
    assert(plugin->flags & JAATO_PLUGIN_PREPARES_COMMANDS);
    const char *config = "{\"hints_after_commands\":true}";
    jaato_setup setup = {
        .size = sizeof setup, .config = config, .config_length = (uint32_t)strlen(config)};
    assert(plugin->create(&setup, &instance, NULL) == JAATO_OK);

    const char *own[] = {"PATH=/nowhere", NULL}, *commands[] = {"PATH=/usr/bin:/bin", NULL};
    jaato_call call = {.size = sizeof call,
                       .workspace = words[2],
                       .command_shell = "/bin/dash",
                       .environment = own,
                       .context = (void *)commands,
                       .prepare_commands = prepare};
    ask("prepared", &call, "{\"aspect\":\"tools\",\"names\":[\"sed\"]}");
    assert(preparations == 1);
    ask("python", &call, "{\"aspect\":\"python\",\"names\":[\"json\",\"no_such_module\"]}");
    ask("check", &call, "{\"aspect\":\"check\",\"command\":\"source ./a\"}");
    ask("no command", &call, "{\"aspect\":\"check\"}");

    hint("syntax", &call, JAATO_OUTCOME_EXITED, 127, "source ./a", "sh: 1: source: not found");
    hint("worked", &call, JAATO_OUTCOME_EXITED, 0, "echo a", "a\n");
    hint("its own failure", &call, JAATO_OUTCOME_EXITED, 1, "false", "");

    call.gives_shell = gives_shell;
    call.command_flags = JAATO_COMMANDS_IN_WORKSPACE;
    ask("split by the host", &call, "{\"aspect\":\"check\",\"command\":\"cd detached\"}");
    hint("not started", &call, JAATO_OUTCOME_NOT_STARTED, 0, "cd detached",
         "executable 'cd' not found in PATH");
    hint("refused", &call, JAATO_OUTCOME_REFUSED, 0, "echo a", "denied");
    call.command_flags = JAATO_COMMANDS_NO_SHELL;
    ask("no shell", &call, "{\"aspect\":\"check\",\"command\":\"echo a\"}");
    plugin->destroy(instance);
    return 0;
}
