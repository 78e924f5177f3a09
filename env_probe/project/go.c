/* Go. The rules are those of https://go.dev/ref/mod and https://go.dev/doc/toolchain. */
#include "env_probe/project/building.h"

#include <string.h>

#include "env_probe/detect/program/program.h"
#include "env_probe/detect/version/go_version.h"
#include "env_probe/parse/pins.h"
#include "env_probe/parse/requirement.h"
#include "env_probe/project/runtime.h"
#include "env_probe/read/path.h"
#include "env_probe/read/variables.h"

static const char signs_of_old_go[] = "requires go|module requires Go|invalid go version|"
                                      "unknown directive|unknown block type|is not in GOROOT";
static const char ways_to_another_go[] = "GOTOOLCHAIN=|PATH=|bin/go ";

/* Whether go.work names the folder, after `use` or on a line of its own in that block. */
static bool uses(const char *work, const char *way) {
    struct span line;
    for (struct span rest = span_of(work); span_next(&rest, '\n', &line);) {
        const char *comment = span_find(line, "//");
        line.length = comment ? (size_t)(comment - line.start) : line.length;
        line = span_trim(line);
        if (span_starts(line, "use") && !span_is_word(line, "./_-"))
            line = span_trim(span_from(line, strlen("use")));
        if (span_starts(line, "(") && span_ends(line, ")"))
            line = (struct span){line.start + 1, line.length - 2};
        line = span_unquote(line);
        line.length -= span_ends(line, "/");
        if (span_is(line, way) || (span_starts(line, "./") && span_is(span_from(line, 2), way)))
            return true;
    }
    return false;
}

/* The folder of the go.work that the go command would find, or NULL. */
static const char *nearest_workspace(const struct project *project) {
    const char *chosen = variable_nonempty(project->probe, "GOWORK");
    if (chosen && !text_is(chosen, "auto"))
        return NULL;
    const struct texts *folders = &project->checkout.folders;
    for (size_t i = 0; i < folders->count; i++)
        if (*building_read(project, folders->items[i], "go.work"))
            return folders->items[i];
    return NULL;
}

/* The `go` line of a go.mod or go.work, without an ending such as "rc1"; or NULL. */
static const char *version_in(struct arena *arena, const char *text) {
    const char *version = span_copy(arena, pin_in_go_mod(text));
    version = arena_copy(arena, version, strspn(version, "0123456789."));
    return text_is_digit(*version) ? requirement_shown(version) : NULL;
}

/* `./...` ends at a module's edge. Go 1.25 brought the pattern for all modules of a workspace. */
static const char *all_modules(const char *version) {
    return version && version_compare(version, "1.25") >= 0 ? "work"
                                                            : "$(go list -m -f '{{.Path}}/...')";
}

/* Before 1.25, go starts a job for each of the machine's CPUs, whatever the container's quota. */
static const char *jobs_option(struct probe *probe) {
    struct jobs jobs = building_jobs(probe);
    return jobs.has_quota ? arena_format(&probe->arena, " -p %u", jobs.count) : "";
}

static void describe(struct project *project) {
    struct probe *probe = project->probe;
    struct arena *arena = &probe->arena;
    const char *directory = project->checkout.directory;
    const char *root = nearest_workspace(project);
    const char *work = root ? building_read(project, root, "go.work") : "";
    bool is_module = checkout_has_file(probe, &project->checkout, "go.mod");
    /* In a module that go.work leaves out, go refuses to work. */
    bool is_outsider = root && is_module && !uses(work, path_between(probe, root, directory));
    project->workspace = is_outsider ? NULL : root;
    project->manager = "go";

    const char *version =
        version_in(arena, project->workspace ? work : building_read(project, directory, "go.mod"));
    project_needs_version(project, "go", version ? arena_format(arena, ">=%s", version) : NULL,
                          project->workspace ? "go.work" : "go.mod");
    if (!is_module && !project->workspace)
        return;
    const char *go = is_outsider ? "GOWORK=off go" : "go";
    const char *packages =
        arena_format(arena, "%s %s", jobs_option(probe),
                     text_is(project->workspace, directory) ? all_modules(version) : "./...");
    /* Without -o, a module of one program leaves that in the checkout. */
    project->build.text =
        arena_format(arena, "%s build -o %s%s", go,
                     probe->platform == SYS_WINDOWS ? "NUL" : "/dev/null", packages);
    project->test.text = arena_format(arena, "%s test%s", go, packages);
    project->add.text = is_module ? arena_format(arena, "%s get", go) : NULL;
}

static void examine(struct project *project) {
    struct probe *probe = project->probe;
    const struct need *need = project->needs;
    struct program go = program_find(probe, "go");
    const char *version = go_fixed_version(probe, &go);
    if (!need || !version ||
        !runtime_report_if_old(project, (struct runtime_check){.program = "go",
                                                               .version = version,
                                                               .requirement = need->requirement,
                                                               .source = need->source,
                                                               .signs = signs_of_old_go}) ||
        !project->problems)
        return;
    project->problems->unless = texts_split(&probe->arena, ways_to_another_go, '|');
    if (!project->problems->advice && go_can_switch(version) && building_may_download(probe))
        project->problems->advice = "set GOTOOLCHAIN=auto, so that go downloads it";
}

const struct ecosystem go_ecosystem = {"go", "Go", "go.mod go.work", describe, examine};
