#include "env_probe/project/makefile.h"

#include <string.h>

/* These change tracked files or the machine, so an `all` that runs one is more than a build. */
static const char chores[] = "format fmt lock install deploy publish release";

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
const char *makefile_test_target(struct probe *probe, const char *makefile) {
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

void makefile_add_lines(struct project *project, const char *makefile) {
    struct probe *probe = project->probe;
    const char *test = makefile_test_target(probe, makefile);
    /* Without one of these, the first rule may print help, install or deploy. */
    if (has_build_target(makefile))
        project->build.text = "make build";
    else if (first_target(probe, makefile, "all"))
        project->build.text = depends_on(probe, makefile, "all", chores) ? NULL : "make all";
    else if (first_target(probe, makefile, "default") || strstr(makefile, "$(CC)") ||
             strstr(makefile, "$(CXX)") || strstr(makefile, "\tcc ") ||
             strstr(makefile, "\tgcc ") || strstr(makefile, "CFLAGS"))
        project->build.text = "make";
    if (!test)
        return;
    /* A rule that depends on nothing would test whatever was built last. */
    bool must_build = project->build.text && !span_trim(prerequisites_of(makefile, test)).length;
    project->test.text =
        arena_format(&probe->arena, "%s%smake %s", must_build ? project->build.text : "",
                     must_build ? " && " : "", test);
}
