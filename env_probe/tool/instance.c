#include "env_probe/tool/instance.h"

#include <string.h>

#include "env_probe/aspects/answer.h"
#include "env_probe/base/sized.h"
#include "env_probe/read/path.h"
#include "env_probe/tool/request.h"

enum { MAX_HOST_ASPECTS = 256, MAX_NAME = 128 };

const char instance_config_schema[] =
    "{\"type\":\"object\",\"properties\":{"
    "\"workspace_path\":{\"type\":\"string\","
    "\"description\":\"The directory in which the agent's commands run.\"},"
    "\"command_shell\":{\"type\":\"string\","
    "\"description\":\"The shell that runs them, where the host does not say.\"},"
    "\"sysroot\":{\"type\":\"string\","
    "\"description\":\"Read system files from under this folder.\"},"
    "\"brief_in_system_prompt\":{\"type\":\"boolean\",\"default\":false,"
    "\"description\":\"Put the brief aspect in the system prompt.\"},"
    "\"hints_after_commands\":{\"type\":\"boolean\",\"default\":false,"
    "\"description\":\"Add the cause and the fix to a command that the machine made fail.\"}}}";

const struct aspect *aspect_named(struct span name) {
    for (size_t i = 0; i < ASPECT_COUNT; i++)
        if (span_is_any_case(name, aspects[i].name))
            return &aspects[i];
    return NULL;
}

const jaato_aspect *instance_host_aspect(const jaato_instance *instance, struct span name) {
    for (size_t i = 0; i < instance->host_aspect_count; i++)
        if (span_is_any_case(name, instance->host_aspects[i].name))
            return &instance->host_aspects[i];
    return NULL;
}

struct texts instance_aspect_names(struct probe *probe, const jaato_instance *instance) {
    struct texts names = {0};
    for (size_t i = 0; i < ASPECT_COUNT; i++)
        if (aspect_is_offered(probe, &aspects[i]) &&
            !instance_host_aspect(instance, span_of(aspects[i].name)))
            texts_add(&probe->arena, &names, aspects[i].name);
    for (size_t i = 0; i < instance->host_aspect_count; i++)
        texts_add(&probe->arena, &names, instance->host_aspects[i].name);
    texts_add(&probe->arena, &names, "all");
    return names;
}

/* The functions below return NULL, or what is wrong with the setup. */

static const char *take_path(struct arena *arena, const json_t *config, const char *key,
                             const char **path) {
    const json_t *value = value_at(config, key);
    if (!value || json_is_null(value))
        return NULL;
    if (!json_is_string(value))
        return arena_format(arena, "%s must be a string", key);
    if (span_trim(span_of(json_string_value(value))).length)
        *path = span_copy(arena, span_of(json_string_value(value)));
    return NULL;
}

static const char *take_flag(struct arena *arena, const json_t *config, const char *key,
                             bool *flag) {
    const json_t *value = value_at(config, key);
    struct span word = span_unquote(span_of(json_is_string(value) ? json_string_value(value) : ""));
    *flag = json_is_true(value) || span_is_any_case(word, "true");
    if (!value || json_is_null(value) || json_is_boolean(value) ||
        span_among_any_case(word, "true false"))
        return NULL;
    return arena_format(arena, "%s must be true or false", key);
}

static const char *check_sysroot(jaato_instance *instance) {
    struct span root = span_unquote(span_of(instance->sysroot));
    while (root.length && root.start[root.length - 1] == '/')
        root.length--;
    instance->sysroot = span_copy(&instance->arena, root);
    struct sys_file file;
    if (!root.length)
        return NULL;
    if (sys_platform() == SYS_WINDOWS)
        return "sysroot is not available on Windows";
    if (sys_stat(instance->sysroot, &file) != 0 || file.kind != SYS_DIRECTORY)
        return "sysroot must be a directory";
    /* Make it absolute now, as the process may change its directory later. */
    char absolute[SYS_PATH_SIZE] = "";
    if (!path_is_absolute(instance->sysroot) && sys_current_directory(absolute) != 0)
        return "sysroot must be an absolute path";
    if (path_join(absolute, absolute, instance->sysroot) != 0)
        return "sysroot is over the limit of 4095 bytes";
    instance->sysroot = span_copy(&instance->arena, span_of(absolute));
    return NULL;
}

static const char *take_config(jaato_instance *instance, const json_t *config) {
    struct arena *arena = &instance->arena;
    instance->sysroot = "";
    const char *problem =
        take_flag(arena, config, "brief_in_system_prompt", &instance->brief_in_system_prompt);
    if (!problem)
        problem = take_flag(arena, config, "hints_after_commands", &instance->hints_after_commands);
    if (!problem)
        problem = take_path(arena, config, "workspace_path", &instance->workspace);
    if (!problem)
        problem = take_path(arena, config, "command_shell", &instance->command_shell);
    if (!problem)
        problem = take_path(arena, config, "sysroot", &instance->sysroot);
    return problem ? problem : check_sysroot(instance);
}

static const char *take_aspect(jaato_instance *instance, const jaato_aspect *given) {
    struct arena *arena = &instance->arena;
    jaato_aspect aspect;
    sized_copy(&aspect, sizeof aspect, given);
    struct span name = span_trim(span_of(aspect.name ? aspect.name : ""));
    if (!name.length || !aspect.answer)
        return "a host aspect needs a name and a callback";
    if (name.length > MAX_NAME)
        return "an aspect's name is over the limit of 128 bytes";
    aspect.name = text_as_utf8(arena, span_copy(arena, name));
    aspect.description = span_copy(arena, span_of(aspect.description ? aspect.description : ""));
    const struct aspect *ours = aspect_named(name);
    if ((ours && ours->place == IN_ALL) || span_is_any_case(name, "all") ||
        instance_host_aspect(instance, span_of(aspect.name)))
        return arena_format(arena, "the aspect name '%s' is taken", aspect.name);
    instance->host_aspects[instance->host_aspect_count++] = aspect;
    return NULL;
}

static const char *take_aspects(jaato_instance *instance, const jaato_setup *setup) {
    size_t count = setup->aspects ? setup->aspect_count : 0;
    if (count > MAX_HOST_ASPECTS)
        return "the host's aspects are over the limit of 256";
    instance->host_aspects = arena_allocate(&instance->arena, count * sizeof(jaato_aspect));
    const char *problem = NULL;
    for (size_t i = 0; instance->host_aspects && !problem && i < count; i++)
        problem = take_aspect(instance, setup->aspects[i]);
    return problem;
}

jaato_instance *instance_create(struct probe *probe, const jaato_setup *given, json_t **refusal) {
    jaato_setup setup;
    sized_copy(&setup, sizeof setup, given);
    struct arena arena = {0};
    jaato_instance *instance = arena_allocate(&arena, sizeof *instance);
    if (!instance)
        return NULL;
    instance->arena = arena;

    json_t *config = NULL;
    const char *problem =
        request_object(&probe->arena, (struct span){setup.config, setup.config_length}, &config);
    if (problem)
        problem = arena_format(&probe->arena, "the config is %s", problem);
    else
        problem = take_config(instance, config);
    json_decref(config);
    if (!problem)
        problem = given && !setup.size ? "its size is not set" : take_aspects(instance, &setup);
    probe->arena.out_of_memory |= instance->arena.out_of_memory;
    if (!problem && !probe->arena.out_of_memory)
        return instance;
    *refusal = answer_error(probe, "Correct the environment plugin's setup.", "Invalid setup: %s",
                            problem ? problem : "");
    instance_destroy(instance);
    return NULL;
}

void instance_destroy(jaato_instance *instance) {
    if (!instance)
        return;
    file_cache_free(&instance->cache);
    struct arena arena = instance->arena;
    arena_free(&arena);
}
