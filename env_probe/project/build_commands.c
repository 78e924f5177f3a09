/* The lines for projects that are compiled: Cargo, Go, autotools, CMake and plain make. */
#include "env_probe/project/commands.h"

#include <string.h>

#include "env_probe/parse/toml.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

enum { MAX_OPTION = 48 };

static struct texts programs(struct probe *probe, const char *names) {
    return texts_split(&probe->arena, names, ' ');
}

struct commands commands_for_cargo(struct probe *probe, const struct checkout *checkout) {
    if (!checkout_has_file(probe, checkout, "Cargo.toml"))
        return (struct commands){0};
    struct toml manifest =
        toml_parse(&probe->arena, span_of(checkout_read(probe, checkout, "Cargo.toml")));
    bool has_members = toml_has(&manifest, "workspace.members");
    return (struct commands){.kind = "cargo",
                             .build = has_members ? "cargo build --workspace" : "cargo build",
                             .test = has_members ? "cargo test --workspace" : "cargo test",
                             .programs = programs(probe, "cargo"),
                             .managers = "cargo"};
}

struct commands commands_for_go(struct probe *probe, const struct checkout *checkout) {
    if (!checkout_has_file(probe, checkout, "go.mod"))
        return (struct commands){0};
    return (struct commands){.kind = "go",
                             .build = "go build ./...",
                             .test = "go test ./...",
                             .programs = programs(probe, "go"),
                             .managers = "go"};
}

/* What follows the colon of a target's rule, up to any comment. Its start is NULL without one. */
static struct span prerequisites_of(const char *makefile, const char *target) {
    struct span line;
    for (struct span rest = span_of(makefile); span_next(&rest, '\n', &line);) {
        struct span targets;
        if (span_starts(line, "\t") || !span_find(line, ":") || !span_next(&line, ':', &targets) ||
            span_find(targets, "=") || span_find(targets, "#") || span_starts(line, "="))
            continue;
        for (struct span name; span_next(&targets, ' ', &name);)
            if (span_is(span_trim(name), target))
                return (struct span){line.start, strcspn(line.start, "#;\n")};
    }
    return (struct span){0};
}

/* The first of the space-separated targets that has a rule, or NULL. */
static const char *first_target(struct probe *probe, const char *makefile, const char *names) {
    struct texts targets = texts_split(&probe->arena, names, ' ');
    for (size_t i = 0; i < targets.count; i++)
        if (prerequisites_of(makefile, targets.items[i]).start)
            return targets.items[i];
    return NULL;
}

static bool depends_on(struct probe *probe, const char *makefile, const char *target,
                       const char *names) {
    struct span list = prerequisites_of(makefile, target);
    struct texts words = texts_split(
        &probe->arena, list.start ? span_copy(&probe->arena, span_trim(list)) : "", ' ');
    for (size_t i = 0; i < words.count; i++)
        if (text_among(words.items[i], names))
            return true;
    return false;
}

/* A target called `test` may only compile a program of that name. */
static const char *target_for_tests(struct probe *probe, const char *makefile) {
    bool only_compiles = depends_on(probe, makefile, "check", "test") ||
                         (depends_on(probe, makefile, "test", "test.c test.cc test.cpp test.o") &&
                          !strstr(makefile, "./"));
    return first_target(probe, makefile, only_compiles ? "check tests" : "test check tests");
}

/* A target called `build` may only make the folder of that name. */
static bool has_build_target(const char *makefile) {
    struct span list = prerequisites_of(makefile, "build");
    if (!list.start)
        return false;
    const char *recipe = list.start + strspn(list.start, " \t\r\n;@");
    size_t length = strcspn(recipe, "\n&;");
    return !span_starts(span_of(recipe), "mkdir") || (recipe[length] && recipe[length] != '\n') ||
           span_starts(span_of(recipe + length), "\n\t");
}

static void add_make_lines(struct probe *probe, const char *makefile, struct commands *commands) {
    const char *test = target_for_tests(probe, makefile);
    /* Without one of these, the first rule may print help, install or deploy. */
    if (has_build_target(makefile))
        commands->build = "make build";
    else if (first_target(probe, makefile, "all"))
        commands->build = "make all";
    else if (first_target(probe, makefile, "default") || strstr(makefile, "$(CC)") ||
             strstr(makefile, "$(CXX)") || strstr(makefile, "\tcc ") ||
             strstr(makefile, "\tgcc ") || strstr(makefile, "CFLAGS"))
        commands->build = "make";
    if (!test)
        return;
    /* A rule that depends on nothing would test whatever was built last. */
    bool must_build = commands->build && !span_trim(prerequisites_of(makefile, test)).length;
    commands->test = arena_format(&probe->arena, "%s%smake %s", must_build ? commands->build : "",
                                  must_build ? " && " : "", test);
}

struct commands commands_for_make(struct probe *probe, const struct checkout *checkout) {
    const char *name =
        checkout_first(probe, checkout, "GNUmakefile makefile Makefile", SYS_REGULAR);
    if (!name)
        return (struct commands){0};
    const char *makefile = checkout_read(probe, checkout, name);
    struct commands commands = {.kind = "make"};
    add_make_lines(probe, makefile, &commands);
    if (commands.build || commands.test)
        commands.programs = programs(probe, strstr(makefile, "$(CC)") ? "make cc" : "make");
    return commands;
}

struct commands commands_for_autotools(struct probe *probe, const struct checkout *checkout) {
    const char *source = checkout_first(probe, checkout, "configure.ac configure.in", SYS_REGULAR);
    bool has_script = checkout_has_file(probe, checkout, "configure");
    if (!has_script && !source)
        return (struct commands){0};
    bool has_automake = checkout_has_file(probe, checkout, "Makefile.am");
    struct commands commands = {.kind = "autotools", .programs = programs(probe, "make cc")};
    if (has_automake) {
        commands.test = "make check";
    } else {
        const char *name = checkout_first(probe, checkout, "Makefile.in Makefile", SYS_REGULAR);
        add_make_lines(probe, name ? checkout_read(probe, checkout, name) : "", &commands);
    }
    commands.build = "make";
    /* A run that failed also leaves a log, so the generated makefile must be there too. */
    if (checkout_has_file(probe, checkout, "Makefile") &&
        checkout_first(probe, checkout, "config.status configure.log config.mak config.mk",
                       SYS_REGULAR))
        return commands;
    if (has_script) {
        bool may_run =
            file_may_execute(probe->real, path_in(probe, checkout->directory, "configure")) == 0;
        commands.setup = may_run ? "./configure" : "sh configure";
        return commands;
    }
    const char *text = checkout_read(probe, checkout, source);
    commands.setup = "autoreconf -fi && ./configure";
    texts_add(&probe->arena, &commands.programs, "autoreconf");
    texts_add(&probe->arena, &commands.programs, has_automake ? "automake" : NULL);
    if (strstr(text, "LT_INIT") || strstr(text, "PROG_LIBTOOL"))
        texts_add(&probe->arena, &commands.programs, "libtoolize");
    return commands;
}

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

struct commands commands_for_cmake(struct probe *probe, const struct checkout *checkout) {
    struct arena *arena = &probe->arena;
    if (!checkout_has_file(probe, checkout, "CMakeLists.txt"))
        return (struct commands){0};
    const char *lists = checkout_read(probe, checkout, "CMakeLists.txt");
    const char *folder = is_build_folder_taken(probe, checkout) ? "_build" : "build";
    const char *option = option_for_tests(probe, lists);
    struct commands commands = {.kind = "cmake", .programs = programs(probe, "cmake cc")};
    commands.build = arena_format(arena, "cmake --build %s", folder);
    if (option || text_has_any_case(lists, "enable_testing") || text_has_any_case(lists, "ctest"))
        commands.test =
            arena_format(arena, "%s && ctest --test-dir %s --output-on-failure --no-tests=error",
                         commands.build, folder);
    /* A run that failed also leaves a cache, but never the script that installs. */
    if (checkout_has_file(probe, checkout, arena_format(arena, "%s/cmake_install.cmake", folder)) &&
        !(option &&
          strstr(checkout_read(probe, checkout, arena_format(arena, "%s/CMakeCache.txt", folder)),
                 arena_format(arena, "\n%s:BOOL=OFF", option))))
        return commands;
    texts_add(arena, &commands.programs, "make");
    commands.setup = arena_format(arena, "cmake -S . -B %s%s", folder,
                                  option ? arena_format(arena, " -D%s=ON", option) : "");
    return commands;
}
