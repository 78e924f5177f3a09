/* A project's own way to run its tests, beside the line that its ecosystem gives. */
#include "env_probe/project/project.h"

#include <string.h>

#include "env_probe/detect/program/program.h"
#include "env_probe/project/makefile.h"

static bool has_line_starting(const char *text, const char *start, const char *followers) {
    struct span line;
    for (struct span rest = span_trim(span_of(text)); span_next(&rest, '\n', &line);)
        if (span_starts(line, start) && line.length > strlen(start) &&
            strchr(followers, line.start[strlen(start)]) && !span_find(line, ":="))
            return true;
    return false;
}

static const char *in_makefile(struct probe *probe, const char *text) {
    const char *target = makefile_test_target(probe, text);
    return target ? arena_format(&probe->arena, "make %s", target) : NULL;
}

/* A recipe with a parameter that has no default could not be run as we would give it. */
static const char *in_justfile(struct probe *probe, const char *text) {
    (void)probe;
    bool has_recipe =
        has_line_starting(text, "test", ":") || has_line_starting(text, "@test", ":") ||
        has_line_starting(text, "test ", "*") || has_line_starting(text, "@test ", "*");
    return has_recipe ? "just test" : NULL;
}

/* A task is a key directly below `tasks:`, so it is indented as the first line there is. */
static const char *in_taskfile(struct probe *probe, const char *text) {
    (void)probe;
    bool is_in_tasks = false;
    size_t task_indent = 0;
    struct span line;
    for (struct span rest = span_trim(span_of(text)); span_next(&rest, '\n', &line);) {
        size_t indent = strspn(line.start, " ");
        line = span_trim(line);
        if (!line.length || span_starts(line, "#"))
            continue;
        if (!indent)
            is_in_tasks = span_starts(line, "tasks:");
        else if (is_in_tasks && !task_indent)
            task_indent = indent;
        if (is_in_tasks && indent == task_indent &&
            (span_is(line, "test:") || span_starts(line, "test: ")))
            return "task test";
    }
    return NULL;
}

static const char *in_noxfile(struct probe *probe, const char *text) {
    (void)probe;
    return has_line_starting(text, "def tests", "(")  ? "nox -s tests"
           : has_line_starting(text, "def test", "(") ? "nox -s test"
                                                      : NULL;
}

/* tox.ini often holds only other tools' settings. `py` is the Python that runs tox. */
static const char *in_tox_settings(struct probe *probe, const char *text) {
    (void)probe;
    bool has_tests = has_line_starting(text, "[testenv", "]") ||
                     has_line_starting(text, "[env_run_base", "]") ||
                     has_line_starting(text, "[tool.tox", "].");
    return has_tests ? "tox -e py" : NULL;
}

static const struct runner {
    const char *program, *files; /* It reads the first of the files that is there. */
    const char *(*test_line)(struct probe *probe, const char *text);
} runners[] = {
    {"make", "GNUmakefile makefile Makefile", in_makefile},
    {"just", "justfile Justfile .justfile", in_justfile},
    {"task", "Taskfile.yml taskfile.yml Taskfile.yaml taskfile.yaml", in_taskfile},
    {"nox", "noxfile.py", in_noxfile},
    {"tox", "tox.ini tox.toml pyproject.toml", in_tox_settings},
};

struct project_line project_runner(const struct project *project) {
    struct probe *probe = project->probe;
    const char *known = project->test.text ? project->test.text : "";
    /* The makefile of these is their own, or is one that they write. */
    bool owns_makefile = text_among(project->ecosystem->kind, "make autotools");
    for (const struct runner *runner = runners + owns_makefile;
         runner < runners + COUNT_OF(runners); runner++) {
        const char *file = checkout_first(probe, &project->checkout, runner->files, SYS_REGULAR);
        const char *line =
            file ? runner->test_line(probe, checkout_read(probe, &project->checkout, file)) : NULL;
        /* A model uses what we name, so a runner that is not here would only cost it a step. */
        if (line && !strstr(known, line) &&
            program_find(probe, runner->program).state == PROGRAM_FOUND)
            return (struct project_line){line, NULL};
    }
    return (struct project_line){0};
}
