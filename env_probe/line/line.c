/* Decides how the host will read a line, and has it walked. */
#include "env_probe/line/walker.h"

#include <string.h>

#include "env_probe/read/process.h"

static const struct known_shell no_shell = {.family = IN_NO_SHELL, .name = "the host"};
static const struct known_shell any_shell = {.family = IN_OTHER_POSIX};

static const struct known_shell *find_shell(struct probe *probe) {
    struct command_shell found = command_shell_find(probe);
    struct known_shell *shell = arena_allocate(&probe->arena, sizeof *shell);
    /* A host with no shell at all still gets lines that were written for a POSIX one. */
    if (!shell || !found.name)
        return &any_shell;
    *shell = known_shell_of(&found);
    return shell;
}

static const char *find_workspace(struct line *line) {
    struct probe *probe = line->probe;
    const char *real = NULL;
    /* On Windows we cannot follow links, so we could not tell where a path leads. */
    bool is_known = probe->platform != SYS_WINDOWS &&
                    command_directory(probe, &line->given_workspace) == 0 &&
                    command_directory_resolved(probe, &real) == 0;
    return is_known ? real : NULL;
}

static void walk_line(struct line *line) {
    struct arena *arena = &line->probe->arena;
    const char *workspace = line->whole.workspace;
    struct walker walker = {
        .line = line, .steps_end = &line->steps, .programs_end = &line->programs};
    walker.state.directory = workspace;
    walker.state.came_by_link = workspace && strcmp(workspace, line->given_workspace) != 0;

    struct context context = {.around = line->whole, .is_last = true};
    bool is_foreign = line->whole.shell->family == IN_FOREIGN;
    bool is_split =
        line->given == HOST_GIVES_NO_SHELL && !(is_foreign && line->probe->platform == SYS_WINDOWS);
    struct shell_script script =
        is_split ? shell_split(arena, line->text) : shell_parse(arena, line->text, 0);
    if (is_split || is_foreign)
        context.around.shell = is_split ? &no_shell : &any_shell;
    line->is_guess = line->given == HOST_MAY_GIVE_SHELL || (is_foreign && !is_split) ||
                     script.status != SHELL_PARSED;
    if (script.status == SHELL_NOT_FOLLOWED)
        script = shell_split(arena, line->text);
    if (!line->is_guess || line->has_run || script.status != SHELL_PARSED)
        walk_script(&walker, script, &context);
}

struct line *line_read(struct probe *probe, struct span text, bool has_run) {
    struct line *line = arena_allocate(&probe->arena, sizeof *line);
    if (!line)
        return NULL;
    *line = (struct line){.probe = probe, .text = text, .has_run = has_run, .is_complete = true};
    const char *workspace = find_workspace(line);
    line->given = host_shell_for(probe, text);
    line->whole = (struct step){.probe = probe,
                                .line = line,
                                .shell = find_shell(probe),
                                .row = program_row_of(NULL),
                                .workspace = workspace,
                                .directory = workspace};
    walk_line(line);
    return line;
}
