#include "env_probe/tool/schema.h"

#include "env_probe/base/json.h"

#define MARK_IN_ALL ""
#define MARK_ON_REQUEST "*"
#define WITH_NOTHING ""
#define WITH_NAMES "(names)"
#define WITH_COMMAND "(command)"
#define SCHEMA_NAME(name, ...) "\"" #name "\","
#define SCHEMA_TEXT(name, place, argument, source, text)                                           \
    #name MARK_##place WITH_##argument ": " text ". "

#define JSON_IN_ALL "true"
#define JSON_ON_REQUEST "false"
#define JSON_NOTHING "null"
#define JSON_NAMES "\"names\""
#define JSON_COMMAND "\"command\""
#define JSON_OF_HOST "false"
#define JSON_OF_COMMANDS "false"
#define JSON_OF_SESSION "true"

/* clang-format off */
#define ASPECT_JSON(name, place, argument, source, text) \
    "\"" #name "\":{\"text\":\"" text "\",\"in_all\":" JSON_##place \
    ",\"needs_session\":" JSON_##source ",\"takes\":" JSON_##argument "}"

const char aspects_json[] =
    "{" ASPECT_JSON(all, IN_ALL, NOTHING, OF_HOST, "the default: those that have no *")
#define NEXT_ASPECT_JSON(...) "," ASPECT_JSON(__VA_ARGS__)
    ASPECTS(NEXT_ASPECT_JSON) "}";

const char tool_schema[] =
    "{\"name\":\"get_environment\","
    "\"description\":\"Facts about this machine and your session. Ask before you assume a shell, "
        "a command, a flag or the date.\","
    "\"parameters\":{\"type\":\"object\",\"properties\":{"
        "\"aspect\":{\"type\":\"string\",\"enum\":[" ASPECTS(SCHEMA_NAME) "\"all\"],"
            "\"description\":\"Default: all, which omits those marked *. " ASPECTS(SCHEMA_TEXT) "\"},"
        "\"detail\":{\"type\":\"string\",\"enum\":[\"summary\",\"full\"],"
            "\"description\":\"For consumption: full adds a row per model.\"},"
        "\"names\":{\"type\":\"array\",\"items\":{\"type\":\"string\"},"
            "\"description\":\"Commands or modules to look up.\"},"
        "\"command\":{\"type\":\"string\",\"description\":\"A shell line.\"}"
    "},\"required\":[]},"
    "\"category\":\"system\",\"discoverability\":\"core\",\"traits\":[\"replay_safe\"]}";
/* clang-format on */

json_t *tool_schema_of(struct probe *probe, const jaato_instance *instance) {
    const char *unused = NULL;
    json_t *tool = parse_json_text(&probe->arena, span_of(tool_schema), &unused);
    json_t *parameter = value_at(value_at(value_at(tool, "parameters"), "properties"), "aspect");
    const char *text = text_at(parameter, "description");
    for (size_t i = 0; text && i < instance->host_aspect_count; i++) {
        const jaato_aspect *aspect = &instance->host_aspects[i];
        text = arena_format(&probe->arena, "%s%s%s%s%s. ", text, aspect->name,
                            aspect->flags & JAATO_ASPECT_IN_ALL ? MARK_IN_ALL : MARK_ON_REQUEST,
                            *aspect->description ? ": " : "", aspect->description);
    }
    if (text)
        put_text(probe, parameter, "description",
                 span_copy(&probe->arena, span_trim(span_of(text))));
    struct texts names = instance_aspect_names(probe, instance);
    put(probe, parameter, "enum", answer_texts(probe, &names));
    return tool;
}
