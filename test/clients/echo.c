/* Stands in for the library, and answers the hook with what the hook has told it. */
#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "abi/jaato_plugin.h"

static int32_t create(const jaato_setup *setup, jaato_instance **instance, jaato_text *error) {
    (void)setup, (void)error;
    *instance = NULL;
    return JAATO_OK;
}

static void destroy(jaato_instance *instance) {
    (void)instance;
}

static void release(jaato_text *text) {
    free(text->owner);
}

static int32_t hint(jaato_instance *instance, const jaato_call *call, const jaato_outcome *outcome,
                    jaato_text *text) {
    (void)instance;
    json_t *told =
        json_pack("{ss si si ss? si si si ss%}", "workspace", call->workspace, "commands",
                  (int)call->command_flags, "time_limit", (int)call->time_limit, "venv",
                  getenv("VIRTUAL_ENV"), "kind", (int)outcome->kind, "status", outcome->exit_status,
                  "record", (int)outcome->flags, "output", outcome->output ? outcome->output : "",
                  (size_t)outcome->output_length);
    char *object = json_dumps(told, 0);
    json_t *string = json_string(object);
    text->data = text->owner = json_dumps(string, JSON_ENCODE_ANY);
    text->length = (uint32_t)strlen(text->data);
    json_decref(string);
    free(object);
    json_decref(told);
    return JAATO_OK;
}

static int32_t instructions(jaato_instance *instance, const jaato_call *call, jaato_text *text) {
    return hint(instance, call, &(jaato_outcome){0}, text);
}

const jaato_plugin *jaato_plugin_init(uint32_t abi_major) {
    static const jaato_plugin plugin = {.size = sizeof plugin,
                                        .abi_major = JAATO_ABI_MAJOR,
                                        .abi_minor = JAATO_ABI_MINOR,
                                        .create = create,
                                        .destroy = destroy,
                                        .release = release,
                                        .instructions = instructions,
                                        .hint = hint};
    return abi_major == JAATO_ABI_MAJOR ? &plugin : NULL;
}
