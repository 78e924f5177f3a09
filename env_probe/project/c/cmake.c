/* CMake. */
#include "env_probe/project/project.h"

#include <string.h>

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

/* Some projects keep sources in build/, and a copied checkout brings its original's build. */
static bool is_build_folder_taken(struct probe *probe, const struct checkout *checkout) {
    static const char label[] = "# Install script for directory: ";
    struct span rest = span_of(checkout_read(probe, checkout, "build/cmake_install.cmake")), line;
    if (span_starts(rest, label) && probe->platform != SYS_WINDOWS && span_next(&rest, '\n', &line))
        return !span_is(span_from(line, strlen(label)), checkout->directory);
    return checkout_first(probe, checkout,
                          "build/CMakeLists.txt build/cmake/CMakeLists.txt build/Makefile.am",
                          SYS_REGULAR);
}

static void describe(struct project *project) {
    struct probe *probe = project->probe;
    const struct checkout *checkout = &project->checkout;
    struct arena *arena = &probe->arena;
    const char *lists = checkout_read(probe, checkout, "CMakeLists.txt");
    const char *folder = is_build_folder_taken(probe, checkout) ? "_build" : "build";
    const char *option = option_for_tests(probe, lists);
    project->build.text = arena_format(arena, "cmake --build %s", folder);
    if (option || text_has_any_case(lists, "enable_testing") || text_has_any_case(lists, "ctest"))
        project->test.text =
            arena_format(arena, "%s && ctest --test-dir %s --output-on-failure --no-tests=error",
                         project->build.text, folder);
    /* A run that failed also leaves a cache, but never the script that installs. */
    project->is_set_up =
        checkout_has_file(probe, checkout, arena_format(arena, "%s/cmake_install.cmake", folder)) &&
        !(option &&
          strstr(checkout_read(probe, checkout, arena_format(arena, "%s/CMakeCache.txt", folder)),
                 arena_format(arena, "\n%s:BOOL=OFF", option)));
    project_needs(project, project->is_set_up ? "cmake cc" : "cmake cc make");
    project->setup.text = arena_format(arena, "cmake -S . -B %s%s", folder,
                                       option ? arena_format(arena, " -D%s=ON", option) : "");
}

const struct ecosystem cmake_ecosystem = {"cmake", "C", "CMakeLists.txt", describe, NULL};
