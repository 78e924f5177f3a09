/* Gradle. Its build is a program, so only the few usual ways to ask for a JDK are looked for. */
#include "env_probe/project/building.h"

#include <string.h>

#include "env_probe/parse/requirement.h"
#include "env_probe/project/java/jdk.h"
#include "env_probe/project/java/wrapper.h"
#include "env_probe/project/runtime.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"

struct gradle {
    struct wrapper wrapper;
    const char *root;       /* The folder of its settings, or else its own. */
    const char *settings;   /* Their text. */
    struct jdk_range java;  /* For the JDK that Gradle runs on. */
    unsigned toolchain;     /* The one release that compiles, or 0. */
    const char *build_file; /* Its name. */
};

static const char *settings_in(const struct project *project, const char *folder) {
    const char *text = building_read(project, folder, "settings.gradle");
    return *text ? text : building_read(project, folder, "settings.gradle.kts");
}

/* The release that follows the word in one line: `= '17'`, `= JavaVersion.VERSION_1_8`, `(21)`. */
static unsigned release_after(struct arena *arena, struct span line, const char *word) {
    const char *at = span_find(line, word);
    const char *value = span_copy(arena, span_from(line, (size_t)(at - line.start) + strlen(word)));
    value += strspn(value, " \t=('\"");
    if (span_starts(span_of(value), "JavaVersion.VERSION_"))
        value += strlen("JavaVersion.VERSION_");
    return jdk_release(span_starts(span_of(value), "1_") ? value + strlen("1_") : value);
}

/* The release that the word is given. 0 if it is given several, or one that is computed. */
static unsigned only_release(struct arena *arena, const char *build, const char *word) {
    unsigned found = 0;
    struct span line;
    for (struct span rest = span_of(build); span_next(&rest, '\n', &line);) {
        line = span_trim(line);
        if (!span_find(line, word) || span_starts(line, "//") || span_starts(line, "/*") ||
            span_starts(line, "*"))
            continue;
        unsigned release = release_after(arena, line, word);
        if (!release || (found && found != release))
            return 0;
        found = release;
    }
    return found;
}

/* Whether Gradle is told of other JDKs than the one that starts it. */
static bool has_own_jdks(const struct project *project, const char *root) {
    return strstr(building_read(project, root, "gradle.properties"), "org.gradle.java.") ||
           *building_read(project, root, "gradle/gradle-daemon-jvm.properties");
}

static bool runs_at_least(const struct gradle *gradle, const char *version) {
    return gradle->wrapper.version && version_compare(gradle->wrapper.version, version) >= 0;
}

/* The newest JDK that any Gradle of its major version runs on, by Gradle's compatibility matrix. */
static unsigned last_jdk_for(const struct gradle *gradle) {
    if (!gradle->wrapper.version || runs_at_least(gradle, "9"))
        return 0;
    return runs_at_least(gradle, "8") ? 24 : runs_at_least(gradle, "7") ? 19 : 15;
}

static void find_java(const struct project *project, struct gradle *gradle) {
    struct arena *arena = &project->probe->arena;
    if (has_own_jdks(project, gradle->root))
        return;
    gradle->build_file = checkout_first(project->probe, &project->checkout,
                                        "build.gradle build.gradle.kts", SYS_REGULAR);
    const char *build =
        gradle->build_file ? building_read(project, project->checkout.directory, gradle->build_file)
                           : "";
    gradle->toolchain = only_release(arena, build, "JavaLanguageVersion.of");
    if (!gradle->toolchain)
        gradle->toolchain = only_release(arena, build, "jvmToolchain");
    /* A toolchain may also come from the root's build, or from a plugin in buildSrc. */
    if (!project->workspace && !text_has_any_case(build, "toolchain") &&
        !checkout_first(project->probe, &project->checkout, "buildSrc build-logic", SYS_DIRECTORY))
        gradle->java = (struct jdk_range){only_release(arena, build, "sourceCompatibility"), 0,
                                          gradle->build_file};
    if (runs_at_least(gradle, "9") && gradle->java.oldest < 17)
        gradle->java = (struct jdk_range){17, 0, "gradlew's Gradle"};
    unsigned last = last_jdk_for(gradle);
    if (last && jdk_release_in_use(project->probe) > last && gradle->java.oldest <= last)
        gradle->java = (struct jdk_range){gradle->java.oldest > 8 ? gradle->java.oldest : 8, last,
                                          "gradlew's Gradle"};
}

static void describe(struct project *project) {
    struct probe *probe = project->probe;
    const struct texts *folders = &project->checkout.folders;
    struct gradle *gradle = arena_allocate(&probe->arena, sizeof *gradle);
    if (!gradle)
        return;
    *gradle = (struct gradle){.wrapper = wrapper_find(probe, &project->checkout, "gradle"),
                              .root = project->checkout.directory,
                              .settings = ""};
    for (size_t i = 0; i < folders->count && !*gradle->settings; i++) {
        gradle->settings = settings_in(project, folders->items[i]);
        gradle->root = *gradle->settings ? folders->items[i] : gradle->root;
    }
    project->workspace = strstr(gradle->settings, "include") ? gradle->root : NULL;
    project->manager = "gradle";
    project->details = gradle;
    find_java(project, gradle);

    /* In a subproject's folder, a task's name means that project and those below it. */
    const char *start = gradle->wrapper.typed ? gradle->wrapper.typed : "gradle";
    project->build.text = arena_format(&probe->arena, "%s assemble", start);
    project->test.text = arena_format(&probe->arena, "%s test", start);
    if (!gradle->wrapper.typed)
        project_needs(project, "gradle");
    jdk_need(project, gradle->toolchain ? (struct jdk_range){gradle->toolchain, gradle->toolchain,
                                                             gradle->build_file}
                                        : gradle->java);
}

/* Gradle downloads a JDK through a resolver, as it did unasked before version 8, and keeps it. */
static bool may_provide_jdk(const struct project *project, const struct gradle *gradle) {
    struct probe *probe = project->probe;
    const char *own = variable_nonempty(probe, "GRADLE_USER_HOME");
    const char *home = variable_nonempty(probe, "HOME");
    if (!own && home)
        own = path_in(probe, home, ".gradle");
    return !runs_at_least(gradle, "8") || text_has_any_case(gradle->settings, "toolchain") ||
           !own || file_exists(probe->system, path_in(probe, own, "jdks")) ||
           file_exists(probe->system, path_in(probe, own, "gradle.properties"));
}

static void report_if_no_toolchain(struct project *project, const struct gradle *gradle) {
    struct probe *probe = project->probe;
    unsigned in_use = gradle->toolchain ? jdk_release_in_use(probe) : 0;
    if (!in_use || in_use == gradle->toolchain || may_provide_jdk(project, gradle) ||
        runtime_that_fits(probe, "java", arena_format(&probe->arena, "%u", gradle->toolchain)).path)
        return;
    project_report(project, (struct problem){
                                .kind = "missing_toolchain",
                                .cause = arena_format(
                                    &probe->arena, "%s asks for exactly JDK %u, but java is %u",
                                    gradle->build_file, gradle->toolchain, in_use),
                                .signs = texts_split(&probe->arena,
                                                     "Cannot find a Java installation|"
                                                     "No matching toolchains found",
                                                     '|'),
                            });
}

static void examine(struct project *project) {
    const struct gradle *gradle = project->details;
    if (!gradle)
        return;
    jdk_examine(project, gradle->java);
    report_if_no_toolchain(project, gradle);
    wrapper_report_fault(project, &gradle->wrapper, "gradle");
}

const struct ecosystem gradle_ecosystem = {
    "gradle", "Java", "build.gradle build.gradle.kts settings.gradle settings.gradle.kts", describe,
    examine};
