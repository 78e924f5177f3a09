#include "env_probe/project/c/cmake_presets.h"

#include <string.h>

#include "env_probe/base/json.h"
#include "env_probe/detect/program/program.h"
#include "env_probe/parse/requirement.h"
#include "env_probe/project/building.h"

enum { MAX_PRESETS = 100, MAX_ANCESTORS = 16 };

static const char usual_names[] = "default dev develop debug";
static const char *const variables_for_other_machines[] = {"CMAKE_TOOLCHAIN_FILE",
                                                           "CMAKE_C_COMPILER",
                                                           "CMAKE_CXX_COMPILER",
                                                           "CMAKE_SYSTEM_NAME",
                                                           "CC",
                                                           "CXX"};
/* The CMake that brought each version of the file, from 1 on. */
static const char *const first_cmakes[] = {"3.19", "3.20", "3.21", "3.23", "3.24",
                                           "3.25", "3.27", "3.28", "3.30", "3.31"};

static const json_t *preset_named(const json_t *presets, const char *name) {
    for (size_t i = 0; name && i < json_array_size(presets) && i < MAX_PRESETS; i++)
        if (text_is(text_at(json_array_get(presets, i), "name"), name))
            return json_array_get(presets, i);
    return NULL;
}

/* Only a comparison with the system's name is understood. */
static bool holds(const struct probe *probe, const json_t *condition) {
    if (!condition || json_is_null(condition) || json_is_true(condition))
        return true;
    const char *system = probe->platform == SYS_WINDOWS  ? "Windows"
                         : probe->platform == SYS_DARWIN ? "Darwin"
                                                         : "Linux";
    bool is_this_system = text_is(text_at(condition, "rhs"), system);
    return text_is(text_at(condition, "lhs"), "${hostSystemName}") &&
           text_is(text_at(condition, "type"), is_this_system ? "equals" : "notEquals");
}

static bool is_for_this_machine(const struct probe *probe, const json_t *preset) {
    for (size_t i = 0; i < COUNT_OF(variables_for_other_machines); i++)
        if (value_at(value_at(preset, "cacheVariables"), variables_for_other_machines[i]) ||
            value_at(value_at(preset, "environment"), variables_for_other_machines[i]))
            return false;
    return !value_at(preset, "toolchainFile") && holds(probe, value_at(preset, "condition"));
}

/*
 * Whether it and all that it inherits from are for this machine; `generator` gets the nearest
 * one's. A parent that is in an included file is not found, so its children are left out.
 */
static bool is_usable(const struct probe *probe, const json_t *presets, const json_t *preset,
                      const char **generator) {
    const json_t *waiting[MAX_ANCESTORS] = {preset};
    for (size_t count = 1, visited = 0; count; visited++) {
        preset = waiting[--count];
        const json_t *parents = value_at(preset, "inherits");
        size_t left = json_is_string(parents) ? 1 : json_array_size(parents);
        if (!preset || visited + count + left >= MAX_ANCESTORS ||
            !is_for_this_machine(probe, preset))
            return false;
        *generator = *generator ? *generator : text_at(preset, "generator");
        while (left--) {
            const json_t *name = json_is_string(parents) ? parents : json_array_get(parents, left);
            waiting[count++] = preset_named(presets, json_string_value(name));
        }
    }
    return true;
}

static struct preset best_of(struct probe *probe, const json_t *presets) {
    struct preset first = {0};
    for (size_t i = 0; i < json_array_size(presets) && i < MAX_PRESETS; i++) {
        const json_t *preset = json_array_get(presets, i);
        const char *name = project_word(text_at(preset, "name"));
        const char *generator = NULL;
        if (!name || json_is_true(value_at(preset, "hidden")) ||
            !is_usable(probe, presets, preset, &generator))
            continue;
        struct preset found = {span_copy(&probe->arena, span_of(name)),
                               text_is(generator, "Ninja")};
        /* The others make several configurations, or an IDE's project. */
        if (generator && !found.uses_ninja && !text_is(generator, "Unix Makefiles"))
            continue;
        if (span_among_any_case(span_of(name), usual_names))
            return found;
        first = first.name ? first : found;
    }
    return first;
}

static bool cmake_can_read(struct probe *probe, const json_t *file) {
    double format = json_number_value(value_at(file, "version"));
    struct program cmake = program_find(probe, "cmake");
    const char *version = program_version(probe, &cmake);
    size_t known = COUNT_OF(first_cmakes);
    if (format < 1)
        return false;
    const char *first = format <= (double)known ? first_cmakes[(size_t)format - 1] : "4.2";
    return !version || version_compare(version, first) >= 0;
}

struct preset cmake_preset_choose(const struct project *project) {
    struct probe *probe = project->probe;
    const char *text = building_read(project, project->checkout.directory, "CMakePresets.json");
    const char *problem = NULL;
    json_t *file =
        *text ? parse_json_text(&probe->arena, span_trim(span_of(text)), &problem) : NULL;
    struct preset preset = {0};
    if (file && cmake_can_read(probe, file))
        preset = best_of(probe, value_at(file, "configurePresets"));
    json_decref(file);
    return preset;
}
