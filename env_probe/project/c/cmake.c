/* CMake. */
#include "env_probe/project/building.h"

#include <string.h>

#include "env_probe/detect/shell/quote.h"
#include "env_probe/parse/setting.h"
#include "env_probe/project/c/cmake_presets.h"
#include "env_probe/project/c/generator.h"
#include "env_probe/project/ignored.h"
#include "env_probe/project/runtime.h"

enum { MAX_OPTION = 48 };

/*
 * The name in `option(FOO_BUILD_TESTS "..." OFF)`: many projects build their tests only if asked.
 */
static const char *option_for_tests(struct probe *probe, const char *lists) {
    const char *lower = span_lower(&probe->arena, span_of(lists));
    for (const char *at = strstr(lower, "option"); at; at = strstr(at + 1, "option")) {
        const char *open = at + strlen("option") + strspn(at + strlen("option"), " ");
        if (*open != '(')
            continue;
        const char *start = open + 1 + strspn(open + 1, " \t\r\n");
        struct span name = {start, strspn(start, "abcdefghijklmnopqrstuvwxyz0123456789_")};
        if (name.length > MAX_OPTION)
            continue;
        /* What stands before the last word tells the switch for all tests from one for a few. */
        struct texts words = texts_split(&probe->arena, span_copy(&probe->arena, name), '_');
        if (!words.count || !text_among(words.items[words.count - 1], "test tests testing") ||
            (words.count > 2 &&
             !text_among(words.items[words.count - 2], "build enable with unit")))
            continue;
        const char *quote = start + name.length + strcspn(start + name.length, "\")");
        const char *rest = *quote == '"' ? quote + 1 + strcspn(quote + 1, "\"") : quote;
        struct span value =
            span_trim((struct span){rest + (*rest == '"'), strcspn(rest + (*rest == '"'), ")")});
        return span_among(value, "on true 1")
                   ? NULL
                   : arena_copy(&probe->arena, lists + (start - lower), name.length);
    }
    return NULL;
}

/* A project() that names no language has C and C++. */
static void need_compilers(struct project *project, const char *lists) {
    const char *arguments = generator_arguments(&project->probe->arena, lists, "project");
    bool has_c = false, has_cxx = false, has_other = false;
    while (*(arguments += strspn(arguments, " \t\r\n\""))) {
        struct span word = {arguments, strcspn(arguments, " \t\r\n\"")};
        has_c |= span_is(word, "C");
        has_cxx |= span_is(word, "CXX");
        has_other |= span_among(word, "NONE Fortran CUDA Swift LANGUAGES");
        arguments += word.length;
    }
    bool has_both = !has_c && !has_cxx && !has_other;
    if (project->probe->platform == SYS_WINDOWS)
        return; /* There CMake finds Visual Studio by itself. */
    project_needs(project, has_c || has_both ? "cc" : "");
    project_needs(project, has_cxx || has_both ? "c++" : "");
}

/* As in cmake_minimum_required(VERSION 3.16...3.28). */
static const char *requirement_in(struct arena *arena, const char *lists) {
    const char *arguments = generator_arguments(arena, lists, "cmake_minimum_required");
    arguments += strcspn(arguments, "0123456789$");
    struct span version = {arguments, strspn(arguments, "0123456789.")};
    const char *dots = span_find(version, "...");
    int length = (int)(dots ? (size_t)(dots - arguments) : version.length);
    return length ? arena_format(arena, ">=%.*s", length, arguments) : NULL;
}

static const char *read_in_build(const struct project *project, const char *folder,
                                 const char *name) {
    return building_read(project, project->checkout.directory,
                         arena_format(&project->probe->arena, "%s/%s", folder, name));
}

static const char *source_of(const struct project *project, const char *folder) {
    struct span source = setting_in(read_in_build(project, folder, "CMakeCache.txt"),
                                    "CMAKE_HOME_DIRECTORY:INTERNAL");
    return source.length ? span_copy(&project->probe->arena, source) : NULL;
}

/* A run that failed also leaves a cache, but never the script that installs. */
static bool is_configured(const struct project *project, const char *folder, const char *option) {
    struct arena *arena = &project->probe->arena;
    return *read_in_build(project, folder, "cmake_install.cmake") &&
           !(option && strstr(read_in_build(project, folder, "CMakeCache.txt"),
                              arena_format(arena, "\n%s:BOOL=OFF", option)));
}

/* Unlike Meson, CMake does not hide its folder from git. */
static const char *hiding_of(const struct project *project, const char *folder) {
    struct probe *probe = project->probe;
    if (probe->platform == SYS_WINDOWS || *read_in_build(project, folder, ".gitignore") ||
        git_ignores(probe, &project->checkout, folder))
        return "";
    return arena_format(&probe->arena, "mkdir -p %s && echo '*' > %s/.gitignore && ", folder,
                        folder);
}

static void describe_setup(struct project *project, const char *folder, const char *option) {
    struct probe *probe = project->probe;
    struct arena *arena = &probe->arena;
    /* A preset's generator may not be that of a build that is there, which CMake would refuse. */
    const char *cache = read_in_build(project, folder, "CMakeCache.txt");
    bool is_for_ninja = span_is(setting_in(cache, "CMAKE_GENERATOR:INTERNAL"), "Ninja");
    struct preset preset = cmake_preset_choose(project);
    if (*cache && preset.uses_ninja != is_for_ninja)
        preset = (struct preset){.uses_ninja = is_for_ninja};
    project->setup.text = arena_format(arena, "%scmake %s%s -B %s%s", hiding_of(project, folder),
                                       preset.name ? "--preset " : "-S ",
                                       preset.name ? shell_word(probe, preset.name) : ".", folder,
                                       option ? arena_format(arena, " -D%s=ON", option) : "");
    project->is_set_up = is_configured(project, folder, option);
    if (preset.uses_ninja || probe->platform != SYS_WINDOWS)
        project_needs(project, preset.uses_ninja ? "ninja" : "make");
}

static void describe(struct project *project) {
    struct probe *probe = project->probe;
    struct arena *arena = &probe->arena;
    const char *lists = generator_find_top(project, "CMakeLists.txt", "cmake_minimum_required");
    const char *folder = generator_folder(project, source_of);
    project_needs_version(project, "cmake", requirement_in(arena, lists), "CMakeLists.txt");
    need_compilers(project, lists);
    if (!folder)
        return;
    const char *option = option_for_tests(probe, lists);
    describe_setup(project, folder, option);
    project->build.text =
        arena_format(arena, "cmake --build %s -j %u", folder, building_jobs(probe).count);
    if (option || text_has_any_case(lists, "enable_testing") || text_has_any_case(lists, "ctest"))
        project->test.text =
            arena_format(arena, "%s && ctest --test-dir %s --output-on-failure --no-tests=error",
                         project->build.text, folder);
}

static void examine(struct project *project) {
    if (project->needs)
        (void)runtime_report_if_old(
            project, (struct runtime_check){.program = "cmake",
                                            .requirement = project->needs->requirement,
                                            .source = "CMakeLists.txt"});
}

const struct ecosystem cmake_ecosystem = {"cmake", "C or C++", "CMakeLists.txt", describe, examine};
