#include "abi/hook/event.h"

#include <stdlib.h>
#include <string.h>

const char *event_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

bool event_text_is(const json_t *object, const char *key, const char *text) {
    return strcmp(event_text(object, key), text) == 0;
}

const char *event_after(const char *text, const char *prefix) {
    return text && strncmp(text, prefix, strlen(prefix)) == 0 ? text + strlen(prefix) : NULL;
}

bool event_take_command(const json_t *event, const char *tool, jaato_outcome *outcome) {
    outcome->command = event_text(json_object_get(event, "tool_input"), "command");
    outcome->command_length = (uint32_t)strlen(outcome->command);
    return outcome->command_length && event_text_is(event, "tool_name", tool);
}

bool event_take_output(const json_t *output, jaato_outcome *outcome) {
    outcome->output = json_string_value(output);
    outcome->output_length = (uint32_t)json_string_length(output);
    return outcome->output != NULL;
}

const char *event_cut_last_line(jaato_outcome *outcome, const char *prefix) {
    uint32_t start = outcome->output_length;
    while (start > 0 && outcome->output[start - 1] != '\n')
        start--;
    const char *rest = event_after(outcome->output + start, prefix);
    if (rest)
        outcome->output_length = start ? start - 1 : 0;
    return rest;
}

int32_t event_number(const char *text) {
    long long number = strtoll(text, NULL, 10);
    return number < 0 ? 0 : (int32_t)(number < INT32_MAX ? number : INT32_MAX);
}

json_t *event_answer_with_context(const json_t *event, json_t *text) {
    return json_pack("{s{ss sO}}", "hookSpecificOutput", "hookEventName",
                     event_text(event, "hook_event_name"), "additionalContext", text);
}
