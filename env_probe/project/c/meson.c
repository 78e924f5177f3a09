/* Meson. */
#include "env_probe/project/building.h"

#include <string.h>

#include "env_probe/base/json.h"
#include "env_probe/project/c/generator.h"
#include "env_probe/project/runtime.h"

static const char names_for_tests[] = "test tests testing build_tests build-tests enable_tests "
                                      "enable-tests with_tests unit_tests unit-tests";

/* What follows `keyword :` in a call, without its quotes. Empty if it is not there. */
static struct span argument_of(const char *call, const char *keyword) {
    for (const char *at = strstr(call, keyword); at; at = strstr(at + 1, keyword)) {
        const char *value = at + strlen(keyword) + strspn(at + strlen(keyword), " \t");
        if (*value++ == ':')
            return span_unquote((struct span){value, strcspn(value, ",)\n#")});
    }
    return span_of("");
}

/* The -D that turns the tests on, where they are off unless asked for; else "". */
static const char *option_for_tests(const struct project *project) {
    struct arena *arena = &project->probe->arena;
    const char *text = building_read(project, project->checkout.directory, "meson.options");
    if (!*text)
        text = building_read(project, project->checkout.directory, "meson_options.txt");
    for (const char *at = strstr(text, "option("), *next; at; at = next) {
        at += strlen("option(");
        next = strstr(at, "option(");
        const char *call = arena_copy(arena, at, next ? (size_t)(next - at) : strlen(at));
        struct span name = span_unquote((struct span){call, strcspn(call, ",")});
        struct span value = argument_of(call, "value");
        if (span_among(name, names_for_tests) && span_among(value, "false disabled"))
            return arena_format(arena, " -D%s=%s", span_copy(arena, name),
                                span_is(value, "false") ? "true" : "enabled");
    }
    return "";
}

static const char *source_of(const struct project *project, const char *folder) {
    struct arena *arena = &project->probe->arena;
    const char *directory = project->checkout.directory, *problem = NULL;
    const char *text = building_read(project, directory,
                                     arena_format(arena, "%s/meson-info/meson-info.json", folder));
    json_t *info = *text ? parse_json_text(arena, span_of(text), &problem) : NULL;
    const char *source = text_at(value_at(info, "directories"), "source");
    source = source ? span_copy(arena, span_of(source)) : NULL;
    json_decref(info);
    /* A run that failed early has recorded nothing, and the next one takes its folder. */
    bool is_begun = !*text && checkout_has_folder(project->probe, &project->checkout,
                                                  arena_format(arena, "%s/meson-private", folder));
    return is_begun ? directory : source;
}

static void describe(struct project *project) {
    struct probe *probe = project->probe;
    struct arena *arena = &probe->arena;
    const char *build = generator_find_top(project, "meson.build", "project");
    const char *folder = generator_folder(project, source_of);
    struct span requirement = argument_of(build, "meson_version");
    project_needs_version(project, "meson",
                          requirement.length ? span_copy(arena, requirement) : NULL, "meson.build");
    project_needs(project, "ninja");
    project_needs(project, strstr(build, "'c'") ? "cc" : "");
    project_needs(project, strstr(build, "'cpp'") ? "c++" : "");
    if (!folder)
        return;
    project->setup.text =
        arena_format(arena, "meson setup %s%s", folder, option_for_tests(project));
    project->is_set_up =
        checkout_has_file(probe, &project->checkout, arena_format(arena, "%s/build.ninja", folder));
    /* Left to itself, ninja starts two more jobs than there are CPUs. */
    struct jobs jobs = building_jobs(probe);
    project->build.text = arena_format(arena, "meson compile -C %s -j %u", folder, jobs.count);
    if (strstr(build, "test"))
        project->test.text = arena_format(
            arena, "%s && meson test -C %s --print-errorlogs%s", project->build.text, folder,
            jobs.has_quota ? arena_format(arena, " --num-processes %u", jobs.count) : "");
}

static void examine(struct project *project) {
    if (project->needs)
        (void)runtime_report_if_old(
            project, (struct runtime_check){.program = "meson",
                                            .requirement = project->needs->requirement,
                                            .source = "meson.build"});
}

const struct ecosystem meson_ecosystem = {"meson", "C or C++", "meson.build", describe, examine};
