/* The input is a command line, a NUL, and the command's output. */
#include "test/fuzz/fuzz.h"

#include "env_probe/hint/hint.h"

static void require_one_short_line(const jaato_outcome *outcome, const char *shell) {
    static const char config[] = "{\"hints_after_commands\":true}";
    static const char *const environment[] = {"PATH=/usr/bin", NULL};
    static jaato_instance *instance;
    const jaato_plugin *plugin = jaato_plugin_init(JAATO_ABI_MAJOR);
    const jaato_setup setup = {
        .size = sizeof setup, .config = config, .config_length = sizeof config - 1};
    require(instance || plugin->create(&setup, &instance, NULL) == JAATO_OK);
    const jaato_call call = {.size = sizeof call,
                             .workspace = "/usr/include/arpa",
                             .command_shell = shell,
                             .environment = environment};
    jaato_text text = {.size = sizeof text};
    require(plugin->hint(instance, &call, outcome, &text) == JAATO_OK);
    json_t *hint = json_loadb(text.data, text.length, JSON_DECODE_ANY, NULL);
    const char *line = json_string_value(hint);
    require(json_is_null(hint) ||
            (line && strlen(line) <= MAX_HINT_BYTES &&
             span_starts(span_of(line), "[environment] ") && !strpbrk(line, "\n\r\x1b")));
    json_decref(hint);
    plugin->release(&text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const uint32_t kinds[] = {JAATO_OUTCOME_EXITED, JAATO_OUTCOME_REFUSED,
                                     JAATO_OUTCOME_TIMED_OUT};
    struct span output = {(const char *)data, size}, command;
    span_next(&output, '\0', &command);
    jaato_outcome outcome = {.size = sizeof outcome,
                             .flags = (uint32_t)(size / 4 % 16),
                             .exit_status = size % 4 != 0,
                             .command = command.start,
                             .command_length = (uint32_t)command.length,
                             .output = output.start,
                             .output_length = (uint32_t)output.length};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        outcome.kind = kinds[i];
        require_one_short_line(&outcome, size % 2 ? "/bin/dash" : "/bin/zsh");
    }
    return 0;
}
