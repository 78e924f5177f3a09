/*
 * The host for the system call trace: traced LIBRARY REQUEST... prints one answer a line. A request
 * is the tool's JSON arguments, or else a failed command line to get a hint for.
 */
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

#include "abi/jaato_plugin.h"

int main(int count, char **words) {
    static const char config[] = "{\"hints_after_commands\":true,\"command_shell\":\"/bin/sh\"}";
    static const char output[] =
        "sh: 1: nope: not found\nModuleNotFoundError: No module named 'absent_one'\n";
    const jaato_setup setup = {
        .size = sizeof setup, .config = config, .config_length = sizeof config - 1};
    void *library = count > 1 ? dlopen(words[1], RTLD_NOW) : NULL;
    jaato_plugin_init_fn init = NULL;
    if (library)
        *(void **)&init = dlsym(library, "jaato_plugin_init");
    const jaato_plugin *plugin = init ? init(JAATO_ABI_MAJOR) : NULL;
    jaato_instance *instance = NULL;
    if (!plugin || plugin->create(&setup, &instance, NULL) != JAATO_OK)
        return 2;
    for (int i = 2; i < count; i++) {
        jaato_text text = {.size = sizeof text};
        const jaato_outcome outcome = {.size = sizeof outcome,
                                       .kind = JAATO_OUTCOME_EXITED,
                                       .exit_status = 1,
                                       .command = words[i],
                                       .command_length = (uint32_t)strlen(words[i]),
                                       .output = output,
                                       .output_length = sizeof output - 1};
        if (words[i][0] == '{')
            plugin->tools[0]->execute(instance, NULL, words[i], outcome.command_length, &text);
        else
            plugin->hint(instance, NULL, &outcome, &text);
        puts(text.data);
        plugin->release(&text);
    }
    plugin->destroy(instance);
    return 0;
}
