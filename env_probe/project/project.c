#include "env_probe/project/project.h"

#include <string.h>

#include "env_probe/detect/shell/command_shell.h"
#include "env_probe/detect/shell/quote.h"
#include "env_probe/read/host.h"
#include "env_probe/read/path.h"

enum { MAX_WORD = 48 };

const char *project_word(const char *text) {
    bool is_plain = text && strlen(text) <= MAX_WORD && span_is_word(span_of(text), "._+-@/");
    return is_plain && *text != '-' ? text : NULL;
}

void project_needs_version(struct project *project, const char *program, const char *requirement,
                           const char *source) {
    struct need **need = &project->needs;
    while (*need && !text_is((*need)->program, program))
        need = &(*need)->next;
    if (!*need)
        *need = arena_allocate(&project->probe->arena, sizeof **need);
    if (*need && !(*need)->requirement)
        **need = (struct need){program, requirement, source, (*need)->next};
}

void project_needs(struct project *project, const char *programs) {
    struct texts names = texts_split(&project->probe->arena, programs, ' ');
    for (size_t i = 0; i < names.count; i++)
        project_needs_version(project, names.items[i], NULL, NULL);
}

void project_report(struct project *project, struct problem problem) {
    struct problem **end = &project->problems;
    while (*end)
        end = &(*end)->next;
    *end = arena_allocate(&project->probe->arena, sizeof problem);
    if (*end)
        **end = problem;
}

const struct problem *project_problems(struct project *project) {
    if (!project->is_examined && project->ecosystem->examine)
        project->ecosystem->examine(project);
    project->is_examined = true;
    return project->problems;
}

/* Without a shell, a host may also look for `./a` in its own directory. */
static bool needs_shell(const char *line) {
    return strpbrk(line, "&|<>$*;") || strcspn(line, "/=") < strcspn(line, " ");
}

/* Where a `cd` may last, a subshell keeps it from spoiling the next line that we give. */
static const char *in_folder(struct probe *probe, const char *way, const char *line) {
    const char *moved = arena_format(&probe->arena, "cd %s && %s", shell_path(probe, way), line);
    const struct dialect *dialect = command_shell_find(probe).dialect;
    bool has_subshells = dialect && text_among(dialect->syntax, "posix bash zsh ksh");
    if (!has_subshells || probe->call.command_flags & JAATO_COMMANDS_START_AFRESH)
        return moved;
    return arena_format(&probe->arena, "(%s)", moved);
}

static const char *way_to(const struct project *project, struct project_line line,
                          const char *from) {
    return path_between(project->probe, from,
                        line.folder ? line.folder : project->checkout.directory);
}

const char *project_typed(const struct project *project, struct project_line line,
                          const char *from) {
    struct probe *probe = project->probe;
    if (!line.text)
        return NULL;
    const char *way = way_to(project, line, from);
    if (probe->call.command_flags & JAATO_COMMANDS_IN_WORKSPACE &&
        !path_is_within(line.folder ? line.folder : project->checkout.directory,
                        probe->resolved_directory))
        return NULL;
    const char *typed = text_is(way, ".") ? line.text : in_folder(probe, way, line.text);
    if (needs_shell(typed))
        return host_line_with_shell(probe, typed);
    return host_may_advise(probe, typed) ? typed : NULL;
}

const char *project_typed_to_add(const struct project *project, const char *from) {
    struct probe *probe = project->probe;
    struct project_line line = project->add;
    if (!line.text)
        return NULL;
    line.text = arena_format(&probe->arena, "%s NAME", line.text);
    const char *typed = project_typed(project, line, from);
    /* With a shell it could pass a deny rule for one package, and we cannot ask about each. */
    return typed && probe->call.denies && needs_shell(typed) ? NULL : typed;
}

const char *problem_cause(const struct project *project, const struct problem *problem,
                          const char *from) {
    struct probe *probe = project->probe;
    const char *folder = project->checkout.directory;
    if (text_is(folder, from) || !path_is_within(folder, from))
        return problem->cause;
    return arena_format(&probe->arena, "in %s, %s",
                        shell_path(probe, path_between(probe, from, folder)), problem->cause);
}

const char *problem_fix(const struct project *project, const struct problem *problem,
                        const char *from) {
    const char *typed = project_typed(project, problem->fix, from);
    return typed ? typed : problem->advice;
}
