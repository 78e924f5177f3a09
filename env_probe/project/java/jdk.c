#include "env_probe/project/java/jdk.h"

#include <string.h>

#include "env_probe/detect/program/program.h"
#include "env_probe/detect/shell/quote.h"
#include "env_probe/project/runtime.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"

enum { MAX_RELEASE = 99 };

/* From javac, Maven's enforcer and Gradle. */
static const char signs_of_wrong_jdk[] =
    "release version|invalid target release|invalid source release|invalid flag: --release|"
    "is no longer supported|RequireJavaVersion|Detected JDK|UnsupportedClassVersionError|"
    "requires JVM|Unsupported class file major version";

unsigned jdk_release(const char *version) {
    uint64_t release = 0;
    if (version)
        (void)text_number(version + (span_starts(span_of(version), "1.") ? 2 : 0), &release);
    return release <= MAX_RELEASE ? (unsigned)release : 0;
}

/* The java of JAVA_HOME, or NULL if that is not set. */
static const char *java_of_home(struct probe *probe) {
    const char *home = variable_nonempty(probe, "JAVA_HOME");
    return home ? path_in(probe, home, probe->platform == SYS_WINDOWS ? "bin/java.exe" : "bin/java")
                : NULL;
}

unsigned jdk_release_in_use(struct probe *probe) {
    const char *path = java_of_home(probe);
    struct program java =
        path ? (struct program){"java", PROGRAM_FOUND, .path = path, .target = path}
             : program_find(probe, "java");
    return jdk_release(program_version(probe, &java));
}

static const char *requirement_of(struct arena *arena, struct jdk_range range) {
    if (range.newest)
        return arena_format(arena, ">=%u,<%u", range.oldest, range.newest + 1);
    return range.oldest ? arena_format(arena, ">=%u", range.oldest) : NULL;
}

void jdk_need(struct project *project, struct jdk_range range) {
    if (!java_of_home(project->probe))
        project_needs_version(project, "javac", requirement_of(&project->probe->arena, range),
                              range.source);
}

/* Maven and Gradle go by JAVA_HOME first, so a change of PATH may not do. */
static const char *advice_for(struct probe *probe, struct jdk_range range) {
    const char *requirement = requirement_of(&probe->arena, range);
    const char *java = runtime_that_fits(probe, "java", requirement ? requirement : ">=8").path;
    const char *home = path_parent(probe, path_parent(probe, java));
    if (!home || !file_exists(probe->system, path_in(probe, home, "bin/javac")))
        return NULL;
    home = shell_path(probe, home);
    return home ? arena_format(&probe->arena, "set JAVA_HOME=%s", home) : NULL;
}

static const char *range_in_words(struct arena *arena, struct jdk_range range) {
    if (range.newest == range.oldest)
        return arena_format(arena, "%u", range.oldest);
    return range.newest ? arena_format(arena, "%u to %u", range.oldest, range.newest)
                        : arena_format(arena, "%u or later", range.oldest);
}

void jdk_examine(struct project *project, struct jdk_range range) {
    struct probe *probe = project->probe;
    struct arena *arena = &probe->arena;
    const char *java = java_of_home(probe);
    struct sys_file file;
    if (java && path_is_absolute(java) && file_is_absent(file_stat(probe->system, java, &file))) {
        project_report(project, (struct problem){.kind = "wrong_java_home",
                                                 .cause = "JAVA_HOME names a folder without Java",
                                                 .advice = advice_for(probe, range),
                                                 .signs = texts_split(arena, "JAVA_HOME", '|'),
                                                 .unless = texts_split(arena, "JAVA_HOME=", '|')});
        return;
    }
    unsigned release = range.oldest ? jdk_release_in_use(probe) : 0;
    bool is_old = release < range.oldest, is_new = range.newest && release > range.newest;
    if (!release || (!is_old && !is_new))
        return;
    project_report(project, (struct problem){
                                .kind = is_old ? "old_runtime" : "new_runtime",
                                .cause = arena_format(arena, "%s asks for Java %s, but %s is %u",
                                                      range.source, range_in_words(arena, range),
                                                      java ? "JAVA_HOME's" : "java", release),
                                .advice = advice_for(probe, range),
                                .signs = texts_split(arena, signs_of_wrong_jdk, '|'),
                                .unless = texts_split(arena, "JAVA_HOME=", '|'),
                            });
}
