/* The plugin's entry point: its descriptor, its executor table, and the dispatch of each call. */
#include "abi/jaato_plugin.h"

#include <stdlib.h>
#include <string.h>

#include "env_probe/base/json.h"
#include "env_probe/base/sized.h"
#include "env_probe/hint/hint.h"
#include "env_probe/tool/host_aspect.h"
#include "env_probe/tool/request.h"
#include "env_probe/tool/schema.h"

/* All that one call owns. A usual answer fits the storage, and needs no allocation. */
struct work {
    struct probe probe;
    struct buffer output;
    char output_storage[2048];
    bool is_error;
};

static const char *given_or(const char *given, const char *otherwise) {
    return given && *given ? given : otherwise;
}

static void begin(struct work *work, jaato_instance *instance, const jaato_call *call) {
    struct probe *probe = &work->probe;
    *probe = (struct probe){.platform = sys_platform(), .system = {probe, ""}, .real = {probe, ""}};
    work->is_error = false;
    work->output = buffer_over(work->output_storage, sizeof work->output_storage);
    if (!instance)
        return;
    sized_copy(&probe->call, sizeof probe->call, call);
    probe->call.workspace = given_or(probe->call.workspace, instance->workspace);
    probe->call.command_shell = given_or(probe->call.command_shell, instance->command_shell);
    probe->call.command_note = given_or(probe->call.command_note, NULL);
    probe->call.pending_venv = given_or(probe->call.pending_venv, NULL);
    probe->system.root = instance->sysroot;
    probe->cache = &instance->cache;
}

static bool can_hold_text(const jaato_text *text) {
    return text && text->size >= offsetof(jaato_text, owner) + sizeof text->owner;
}

/* The host's buffer is written only now: a callback may have used it for a nested call. */
static bool hand_over(const struct buffer *output, jaato_text *text) {
    /* A host need not release after a `create` that succeeded, whose text is empty. */
    if (!output->length) {
        text->data = "";
        text->length = 0;
        return true;
    }
    char *copy = text->buffer;
    if (!copy || output->length >= text->capacity)
        text->owner = copy = malloc(output->length + 1);
    if (!copy)
        return false;
    text->data = memcpy(copy, output->data, output->length + 1);
    text->length = (uint32_t)output->length;
    return true;
}

static int32_t finish(struct work *work, jaato_text *text) {
    static const char no_memory[] = "{\"error\":\"Out of memory.\",\"hint\":\"Try again.\"}";
    int32_t status = work->is_error ? JAATO_ERROR : JAATO_OK;
    if (work->probe.arena.out_of_memory || work->output.out_of_memory)
        status = JAATO_NO_MEMORY;
    if (can_hold_text(text)) {
        text->owner = NULL;
        if (status == JAATO_NO_MEMORY || !hand_over(&work->output, text)) {
            status = JAATO_NO_MEMORY;
            text->data = no_memory;
            text->length = sizeof no_memory - 1;
        }
    }
    buffer_free(&work->output);
    arena_free(&work->probe.arena);
    return status;
}

static void add_answer(struct work *work, json_t *answer) {
    work->is_error = answer_is_error(answer);
    write_json_text(&work->output, answer);
}

/* Returns false, with the error written, if the host left out something that every call needs. */
static bool begin_call(struct work *work, jaato_instance *instance, const jaato_call *call,
                       const jaato_text *text) {
    begin(work, instance, call);
    if (instance && can_hold_text(text) && (!call || call->size))
        return true;
    add_answer(work, answer_error(&work->probe, "See jaato_plugin.h.", "Invalid call: %s",
                                  instance ? "its size is not set" : "no instance"));
    return false;
}

static void add_key(struct work *work, const char *key) {
    buffer_add_text(&work->output, work->output.length ? "," : "{");
    write_json_text(&work->output, answer_text(&work->probe, key));
    buffer_add_text(&work->output, ":");
}

/* One aspect's error spoils no other, so `all` itself never fails. */
static void answer_all(struct work *work, jaato_instance *instance, const struct request *request) {
    struct probe *probe = &work->probe;
    struct texts notes_on_arguments = probe->notes;
    probe->notes = (struct texts){0};
    for (const struct aspect *aspect = aspects; aspect < aspects + ASPECT_COUNT; aspect++) {
        if ((aspect->place != IN_ALL && aspect != request->added_to_all) ||
            !aspect_is_offered(probe, aspect))
            continue;
        add_key(work, aspect->name);
        write_json_text(&work->output, aspect_answer(probe, aspect, &request->arguments));
    }
    for (size_t i = 0; i < instance->host_aspect_count; i++) {
        const jaato_aspect *aspect = &instance->host_aspects[i];
        if (!(aspect->flags & JAATO_ASPECT_IN_ALL))
            continue;
        add_key(work, aspect->name);
        (void)host_aspect_answer(probe, aspect, true, "summary", &work->output);
    }
    if (notes_on_arguments.count && !instance_host_aspect(instance, span_of("notes"))) {
        add_key(work, "notes");
        write_json_text(&work->output, answer_texts(probe, &notes_on_arguments));
    }
    buffer_add_text(&work->output, "}");
}

static int32_t execute(jaato_instance *instance, const jaato_call *call, const char *arguments,
                       uint32_t length, jaato_text *answer) {
    struct work work;
    if (!begin_call(&work, instance, call, answer))
        return finish(&work, answer);
    struct request request;
    json_t *refusal = NULL;
    if (!request_parse(&work.probe, instance, (struct span){arguments, length}, &request,
                       &refusal)) {
        add_answer(&work, refusal);
    } else if (request.host_aspect) {
        work.is_error = host_aspect_answer(&work.probe, request.host_aspect, false, request.detail,
                                           &work.output);
    } else if (request.aspect) {
        add_answer(&work, aspect_answer(&work.probe, request.aspect, &request.arguments));
    } else {
        answer_all(&work, instance, &request);
    }
    return finish(&work, answer);
}

static int32_t describe(jaato_instance *instance, jaato_text *text) {
    struct work work;
    if (begin_call(&work, instance, NULL, text))
        add_answer(&work, tool_schema_of(&work.probe, instance));
    return finish(&work, text);
}

static int32_t instructions(jaato_instance *instance, const jaato_call *call, jaato_text *text) {
    struct work work;
    if (!begin_call(&work, instance, call, text))
        return finish(&work, text);
    if (instance->brief_in_system_prompt)
        add_answer(&work,
                   aspect_answer(&work.probe, &aspects[ASPECT_brief], &(struct arguments){0}));
    else
        buffer_add_text(&work.output, "null");
    return finish(&work, text);
}

static struct span span_or_empty(const char *start, uint32_t length) {
    return start ? (struct span){start, length} : span_of("");
}

static int32_t hint(jaato_instance *instance, const jaato_call *call, const jaato_outcome *given,
                    jaato_text *text) {
    struct work work;
    if (!begin_call(&work, instance, call, text))
        return finish(&work, text);
    jaato_outcome outcome;
    sized_copy(&outcome, sizeof outcome, given);
    const struct run run = {outcome.kind, outcome.exit_status, outcome.flags,
                            span_or_empty(outcome.command, outcome.command_length),
                            span_or_empty(outcome.output, outcome.output_length)};
    const char *line = instance->hints_after_commands ? hint_for(&work.probe, run) : NULL;
    add_answer(&work, line ? answer_text(&work.probe, line) : json_null());
    return finish(&work, text);
}

static int32_t create(const jaato_setup *setup, jaato_instance **instance, jaato_text *error) {
    struct work work;
    json_t *refusal = NULL;
    begin(&work, NULL, NULL);
    jaato_instance *created = instance ? instance_create(&work.probe, setup, &refusal) : NULL;
    if (!instance)
        refusal = answer_error(&work.probe, "Pass its address.", "No place for the instance.");
    if (!created)
        add_answer(&work, refusal);
    int32_t status = finish(&work, error);
    if (status != JAATO_OK)
        instance_destroy(created);
    if (instance)
        *instance = status == JAATO_OK ? created : NULL;
    return status;
}

static void release(jaato_text *text) {
    if (!can_hold_text(text))
        return;
    free(text->owner);
    text->owner = NULL;
    text->data = NULL;
    text->length = 0;
}

static const jaato_tool get_environment = {
    .size = sizeof(jaato_tool),
    .flags = JAATO_TOOL_AUTO_APPROVED,
    .name = "get_environment",
    .schema = tool_schema,
    .execute = execute,
    .describe = describe,
};

static const jaato_tool *const tools[] = {&get_environment};

static const jaato_plugin descriptor = {
    .size = sizeof(jaato_plugin),
    .abi_major = JAATO_ABI_MAJOR,
    .abi_minor = JAATO_ABI_MINOR,
    .tool_count = COUNT_OF(tools),
    .name = "environment",
    .version = PLUGIN_VERSION,
    .config_schema = instance_config_schema,
    .tools = tools,
    .create = create,
    .destroy = instance_destroy,
    .release = release,
    .instructions = instructions,
    .hint = hint,
    .flags = JAATO_PLUGIN_PREPARES_COMMANDS,
    .aspects = aspects_json,
};

const jaato_plugin *jaato_plugin_init(uint32_t requested_major) {
    return requested_major == JAATO_ABI_MAJOR ? &descriptor : NULL;
}
