#include "env_probe/project/makefile.h"

#include <string.h>

enum { MAX_FOLLOWED = 32 };

/* These change tracked files or the machine, so a target that runs one is more than a build. */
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

/* The targets that a rule names: its prerequisites, and those that its recipe gives to make. */
static void add_called(struct probe *probe, struct span rule, struct texts *targets) {
    bool is_continued = true;
    struct span rest = span_of(rule.start), line;
    while (span_next(&rest, '\n', &line) && (is_continued || span_starts(line, "\t"))) {
        bool names_targets = is_continued || span_find(line, "MAKE") || span_find(line, "make ");
        line = span_trim(line);
        is_continued = names_targets && span_ends(line, "\\");
        for (struct span word; span_next(&line, ' ', &word) && !span_starts(word, "#");)
            if (targets->count < MAX_FOLLOWED && (names_targets || span_is(word, "lock")))
                texts_add_once(&probe->arena, targets, span_copy(&probe->arena, span_trim(word)));
    }
}

static bool does_chores(struct probe *probe, const char *makefile, const char *target) {
    struct texts targets = texts_split(&probe->arena, target, ' ');
    for (size_t i = 0; i < targets.count; i++) {
        if (text_among(targets.items[i], chores))
            return true;
        struct span rule = prerequisites_of(makefile, targets.items[i]);
        if (rule.start)
            add_called(probe, rule, &targets);
    }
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
    const char *build = has_build_target(makefile) ? "build" : first_target(probe, makefile, "all");
    if (build)
        project->build.text = arena_format(&probe->arena, "make %s", build);
    else if (first_target(probe, makefile, "default") || strstr(makefile, "$(CC)") ||
             strstr(makefile, "$(CXX)") || strstr(makefile, "\tcc ") ||
             strstr(makefile, "\tgcc ") || strstr(makefile, "CFLAGS"))
        project->build.text = "make";
    if (does_chores(probe, makefile, build ? build : "default"))
        project->build.text = NULL;
    if (!test)
        return;
    /* A rule that depends on nothing would test whatever was built last. */
    bool must_build = project->build.text && !span_trim(prerequisites_of(makefile, test)).length;
    project->test.text =
        arena_format(&probe->arena, "%s%smake %s", must_build ? project->build.text : "",
                     must_build ? " && " : "", test);
}
