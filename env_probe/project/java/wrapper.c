#include "env_probe/project/java/wrapper.h"

#include <string.h>

#include "env_probe/detect/program/program.h"
#include "env_probe/parse/requirement.h"
#include "env_probe/parse/setting.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"

static const struct kind {
    const char *program, *script, *properties;
    const char *jar; /* mvnw has none, or downloads it. */
} kinds[] = {
    {"mvn", "mvnw", ".mvn/wrapper/maven-wrapper.properties", NULL},
    {"gradle", "gradlew", "gradle/wrapper/gradle-wrapper.properties",
     "gradle/wrapper/gradle-wrapper.jar"},
};

/* As in .../gradle-8.14.2-bin.zip and .../apache-maven-3.9.6-bin.zip. */
static const char *version_in(struct arena *arena, const char *properties) {
    const char *file = path_base(span_copy(arena, setting_in(properties, "distributionUrl")));
    file += strcspn(file, "0123456789");
    return *file ? requirement_shown(arena_copy(arena, file, strspn(file, "0123456789."))) : NULL;
}

static bool lacks(struct probe *probe, const struct checkout *checkout, const char *folder,
                  const char *name) {
    const char *path = NULL;
    return name && file_is_absent(checkout_file(probe, checkout, folder, name, SYS_REGULAR, &path));
}

static struct wrapper examine_script(struct probe *probe, const struct checkout *checkout,
                                     const char *folder, const struct kind *kind,
                                     const char *script) {
    struct arena *arena = &probe->arena;
    struct span first_line = {script, strcspn(script, "\n")};
    const char *lost = lacks(probe, checkout, folder, kind->properties) ? kind->properties
                       : lacks(probe, checkout, folder, kind->jar)      ? kind->jar
                                                                        : NULL;
    if (lost)
        return (struct wrapper){
            .fault = arena_format(arena, "%s cannot start without %s", kind->script, lost)};
    if (span_ends(first_line, "\r") && probe->platform != SYS_WINDOWS)
        return (struct wrapper){
            .fault = arena_format(arena, "%s cannot start with CRLF line ends", kind->script)};

    const char *properties = "";
    (void)checkout_text(probe, checkout, folder, kind->properties, &properties);
    /* The way holds only dots and slashes, as the folder is this one or above it. */
    const char *way = path_between(probe, checkout->directory, folder);
    const char *interpreter =
        file_may_execute(probe->real, path_in(probe, folder, kind->script)) == 0 ? ""
        : span_find(first_line, "bash")                                          ? "bash "
                                                                                 : "sh ";
    return (struct wrapper){.typed = arena_format(arena, "%s%s/%s", interpreter, way, kind->script),
                            .version = version_in(arena, properties)};
}

struct wrapper wrapper_find(struct probe *probe, const struct checkout *checkout,
                            const char *program) {
    for (const struct kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++)
        for (size_t i = 0; text_is(program, kind->program) && i < checkout->folders.count; i++) {
            const char *folder = checkout->folders.items[i], *script = "";
            if (checkout_text(probe, checkout, folder, kind->script, &script) == 0)
                return examine_script(probe, checkout, folder, kind, script);
        }
    return (struct wrapper){0};
}

void wrapper_report_fault(struct project *project, const struct wrapper *wrapper,
                          const char *program) {
    struct probe *probe = project->probe;
    if (!wrapper->fault)
        return;
    bool is_here = program_find(probe, program).state == PROGRAM_FOUND;
    project_report(project,
                   (struct problem){
                       .kind = "broken_wrapper",
                       .cause = wrapper->fault,
                       .advice = is_here ? arena_format(&probe->arena, "use %s", program) : NULL,
                       .signs = texts_split(&probe->arena,
                                            "GradleWrapperMain|gradle-wrapper.jar|"
                                            "MavenWrapperMain|maven-wrapper.properties",
                                            '|'),
                   });
}
