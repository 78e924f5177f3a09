/*
 * A host written against ABI 1.2, using what that version added. Never adapt it to a newer
 * library. Usage: host LIBRARY WORKSPACE. It prints a label and an answer per line.
 */
#include "../../frozen/1.2/jaato_plugin.h"

#include <assert.h>
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

static const jaato_plugin *plugin;
static jaato_instance *instance;

static void show(const char *label, int32_t status, jaato_text *text) {
    printf("%s\t{\"status\":%d,\"answer\":%s}\n", label, status, text->data);
    plugin->release(text);
}

static void ask(const char *label, const jaato_call *call, const char *arguments) {
    jaato_text text = {.size = sizeof text};
    uint32_t length = (uint32_t)strlen(arguments);
    show(label, plugin->tools[0]->execute(instance, call, arguments, length, &text), &text);
}

static void hint(const char *label, const jaato_call *call, jaato_outcome outcome) {
    jaato_text text = {.size = sizeof text};
    outcome.size = sizeof outcome;
    outcome.command_length = (uint32_t)strlen(outcome.command);
    outcome.output_length = (uint32_t)strlen(outcome.output);
    show(label, plugin->hint(instance, call, &outcome, &text), &text);
}

static jaato_outcome exited(int32_t status, uint32_t flags, const char *line, const char *output) {
    return (jaato_outcome){.kind = JAATO_OUTCOME_EXITED,
                           .exit_status = status,
                           .flags = flags,
                           .command = line,
                           .output = output};
}

static jaato_outcome timed_out(uint32_t flags, const char *line) {
    return (jaato_outcome){
        .kind = JAATO_OUTCOME_TIMED_OUT, .flags = flags, .command = line, .output = ""};
}

int main(int count, char **words) {
    assert(count == 3);
    void *library = dlopen(words[1], RTLD_NOW);
    assert(library);
    jaato_plugin_init_fn init;
    *(void **)&init = dlsym(library, "jaato_plugin_init");
    plugin = init(JAATO_ABI_MAJOR);
    assert(plugin->size >= sizeof *plugin && plugin->abi_minor >= 2);
    printf("aspects\t%s\n", plugin->aspects);
    const char *config = "{\"hints_after_commands\":true,\"brief_in_system_prompt\":true}";
    jaato_setup setup = {
        .size = sizeof setup, .config = config, .config_length = (uint32_t)strlen(config)};
    assert(plugin->create(&setup, &instance, NULL) == JAATO_OK);

    const char *variables[] = {"PATH=/usr/bin:/bin", NULL};
    jaato_call call = {.size = sizeof call,
                       .workspace = words[2],
                       .command_shell = "/bin/dash",
                       .environment = variables,
                       .command_flags = JAATO_COMMANDS_START_AFRESH | JAATO_COMMANDS_EMPTY_INPUT,
                       .host_programs = "brought other"};
    jaato_text brief = {.size = sizeof brief};
    show("brief", plugin->instructions(instance, &call, &brief), &brief);
    ask("the host's program", &call, "{\"aspect\":\"tools\",\"names\":[\"brought\",\"absent\"]}");
    ask("check of it", &call, "{\"command\":\"brought --help\"}");

    const char *not_found = "sh: 1: python: not found\n";
    hint("missing", &call, exited(127, 0, "python a.py", not_found));
    hint("no status", &call, exited(0, JAATO_RECORD_NO_STATUS, "python a.py", not_found));
    hint("no status, and fine", &call, exited(0, JAATO_RECORD_NO_STATUS, "echo a", "a\n"));
    hint("cut", &call, exited(127, JAATO_RECORD_CUT_OUTPUT, "python a.py", not_found));
    hint("never ends", &call, timed_out(0, "tail -f pnpm-lock.yaml"));
    hint("still runs", &call, timed_out(JAATO_RECORD_STILL_RUNNING, "tail -f pnpm-lock.yaml"));

    call.command_flags = JAATO_COMMANDS_KEEP_DIRECTORY | JAATO_COMMANDS_MORE_PROGRAMS;
    hint("proved missing", &call, exited(127, 0, "python a.py", not_found));
    hint("perhaps there", &call, exited(1, 0, "python a.py", ""));
    hint("moved", &call, exited(0, JAATO_RECORD_LAST_DIRECTORY, "cd ../work", ""));
    plugin->destroy(instance);
    return 0;
}
