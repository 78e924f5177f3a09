/*
 * A host written against ABI 1.3, using what that version added. Never adapt it to a newer
 * library. Usage: host LIBRARY WORKSPACE. It prints a label and an answer per line.
 */
#include "../../frozen/1.3/jaato_plugin.h"

#include <assert.h>
#include <dlfcn.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static const jaato_plugin *plugin;
static jaato_instance *instance;

/* Only whether the answer has the word, as the rest of it is free wording. */
static void look_for(const char *word, const char *label, const jaato_call *call,
                     const char *arguments) {
    jaato_text text = {.size = sizeof text};
    int32_t status =
        plugin->tools[0]->execute(instance, call, arguments, (uint32_t)strlen(arguments), &text);
    printf("%s\t{\"status\":%d,\"has_word\":%s}\n", label, status,
           strstr(text.data, word) ? "true" : "false");
    plugin->release(&text);
}

static void reply_with(jaato_reply *reply, bool is_true) {
    reply->ok = 1;
    reply->data = is_true ? "true" : "false";
    reply->length = (uint32_t)strlen(reply->data);
}

static void gives_shell(void *context, const char *line, uint32_t length, jaato_reply *reply) {
    (void)context;
    reply_with(reply, memchr(line, ';', length));
}

/* The context is the one command that is denied. Without it, the host cannot tell. */
static void denies(void *context, const char *command, uint32_t length, jaato_reply *reply) {
    const char *denied = context;
    if (denied)
        reply_with(reply, length == strlen(denied) && memcmp(command, denied, length) == 0);
}

int main(int count, char **words) {
    assert(count == 3);
    void *library = dlopen(words[1], RTLD_NOW);
    assert(library);
    jaato_plugin_init_fn init;
    *(void **)&init = dlsym(library, "jaato_plugin_init");
    plugin = init(JAATO_ABI_MAJOR);
    assert(plugin->size >= sizeof *plugin && plugin->abi_minor >= 3);
    assert(plugin->create(NULL, &instance, NULL) == JAATO_OK);

    const char *variables[] = {"PATH=/usr/bin:/bin", NULL};
    const jaato_call plain = {.size = sizeof plain,
                              .workspace = words[2],
                              .command_shell = "/bin/dash",
                              .environment = variables};
    const char *all = "{\"aspect\":\"all\"}";
    jaato_call call = plain;
    look_for("\"context\"", "all", &call, all);
    call.flags = JAATO_CALL_NO_SESSION;
    look_for("\"context\"", "all without sessions", &call, all);

    const char *check = "{\"command\":\"ls *.yaml\"}";
    call = plain;
    call.gives_shell = gives_shell;
    call.denies = denies;
    look_for("\"rewrite\"", "rules that cannot be read", &call, check);
    call.context = (char[]){"git push"};
    look_for("\"rewrite\"", "another command is denied", &call, check);
    call.context = (char[]){"ls *.yaml"};
    look_for("\"rewrite\"", "this command is denied", &call, check);

    const char *brief = "{\"aspect\":\"brief\"}";
    call = plain;
    look_for("sandbox", "no sandbox", &call, brief);
    call.command_flags = JAATO_COMMANDS_NO_NETWORK | JAATO_COMMANDS_WRITE_WORKSPACE;
    look_for("sandbox", "sandbox", &call, brief);
    call.command_flags = JAATO_COMMANDS_READ_ONLY;
    look_for("sandbox", "read-only", &call, brief);
    call = plain;
    call.time_limit = 47;
    look_for("47 s", "time limit", &call, brief);
    plugin->destroy(instance);
    return 0;
}
