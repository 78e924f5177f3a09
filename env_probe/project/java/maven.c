/* Maven. No line installs to ~/.m2, where the other checkouts would find this one's jars. */
#include "env_probe/project/building.h"

#include <string.h>

#include "env_probe/detect/program/program.h"
#include "env_probe/detect/shell/quote.h"
#include "env_probe/parse/requirement.h"
#include "env_probe/project/java/pom.h"
#include "env_probe/project/java/wrapper.h"
#include "env_probe/project/runtime.h"
#include "env_probe/read/files.h"
#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"

struct maven {
    struct wrapper wrapper;
    struct jdk_range java;
    const char *version;     /* Of the Maven that the lines run, or NULL. */
    const char *requirement; /* What the pom asks of it, or NULL. */
    bool needs_toolchains;
};

static struct pom pom_in(const struct project *project, const char *folder) {
    return pom_parse(&project->probe->arena, building_read(project, folder, "pom.xml"));
}

/* The outermost folder whose modules lead to the project. `pom` takes on what it inherits. */
static const char *find_root(const struct project *project, struct pom *pom) {
    struct probe *probe = project->probe;
    const struct texts *folders = &project->checkout.folders;
    const char *root = project->checkout.directory;
    bool inherits = strstr(pom->main, "<parent>");
    for (size_t i = 1; i < folders->count; i++) {
        struct pom outer = pom_in(project, folders->items[i]);
        if (!pom_lists_module(&probe->arena, &outer, path_between(probe, folders->items[i], root)))
            continue;
        root = folders->items[i];
        if (inherits)
            *pom = pom_with_parent(&probe->arena, *pom, outer);
        inherits = inherits && strstr(outer.main, "<parent>");
    }
    return root;
}

/* The options that build a module with those that it needs. NULL if its path is not plain. */
static const char *selection_of(const struct project *project, const char *root) {
    struct probe *probe = project->probe;
    const char *way = path_between(probe, root, project->checkout.directory);
    if (text_is(way, "."))
        return "";
    return project_word(way) ? arena_format(&probe->arena, " -pl %s -am", shell_path(probe, way))
                             : NULL;
}

static void describe(struct project *project) {
    struct probe *probe = project->probe;
    struct arena *arena = &probe->arena;
    struct maven *maven = arena_allocate(arena, sizeof *maven);
    if (!maven)
        return;
    struct pom pom = pom_in(project, project->checkout.directory);
    bool has_modules = strstr(pom.main, "<module>") || strstr(pom.profiles, "<module>");
    const char *root = find_root(project, &pom);
    bool is_module = !text_is(root, project->checkout.directory);
    project->workspace = has_modules || is_module ? root : NULL;
    project->manager = "maven";
    project->details = maven;

    struct checkout at_root = checkout_at(probe, project->checkout, root);
    const char *oldest = pom_oldest_maven(arena, &pom);
    *maven = (struct maven){.wrapper = wrapper_find(probe, &at_root, "mvn"),
                            .java = pom_java(arena, &pom),
                            .requirement = oldest ? arena_format(arena, ">=%s", oldest) : NULL};
    maven->version = maven->wrapper.version;
    /* The project's own options may name another file. */
    maven->needs_toolchains =
        pom_needs_toolchains(arena, &pom) &&
        !strstr(building_read(project, root, ".mvn/maven.config"), "toolchains");
    if (!maven->wrapper.typed) {
        struct program mvn = program_find(probe, "mvn");
        maven->version = program_version(probe, &mvn);
        project_needs_version(project, "mvn", maven->requirement, "pom.xml");
    }
    jdk_need(project, maven->java);

    /* -pl does not take a module's own modules, so such a one is built with all the rest. */
    const char *selection = has_modules ? "" : selection_of(project, root);
    /* Without -ntp, the first run prints two lines for each of hundreds of downloads. */
    bool has_ntp = !maven->version || version_compare(maven->version, "3.6.1") >= 0;
    const char *start =
        arena_format(arena, "%s -B%s%s", maven->wrapper.typed ? maven->wrapper.typed : "mvn",
                     has_ntp ? " -ntp" : "", selection ? selection : "");
    project->build =
        (struct project_line){arena_format(arena, "%s package -DskipTests", start), root};
    /* A module may need another's jar, which `test` does not make. `package` runs the tests too. */
    project->test = (struct project_line){
        arena_format(arena, "%s %s", start, project->workspace ? "package" : "test"), root};
}

static void report_if_no_toolchains(struct project *project) {
    struct probe *probe = project->probe;
    const char *home = variable_nonempty(probe, "HOME");
    struct sys_file file;
    if (home &&
        file_is_absent(file_stat(probe->system, path_in(probe, home, ".m2/toolchains.xml"), &file)))
        project_report(
            project, (struct problem){.kind = "missing_toolchain",
                                      .cause = "pom.xml takes its JDK from "
                                               "~/.m2/toolchains.xml, which does not exist",
                                      .signs = texts_split(&probe->arena,
                                                           "Cannot find matching toolchain", '|')});
}

static void examine(struct project *project) {
    const struct maven *maven = project->details;
    if (!maven)
        return;
    jdk_examine(project, maven->java);
    if (maven->needs_toolchains)
        report_if_no_toolchains(project);
    if (maven->version && !maven->wrapper.typed)
        (void)runtime_report_if_old(project,
                                    (struct runtime_check){.program = "mvn",
                                                           .version = maven->version,
                                                           .requirement = maven->requirement,
                                                           .source = "pom.xml"});
    wrapper_report_fault(project, &maven->wrapper, "mvn");
}

const struct ecosystem maven_ecosystem = {"maven", "Java", "pom.xml", describe, examine};
