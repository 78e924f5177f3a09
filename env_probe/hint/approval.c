#include "env_probe/hint/approval.h"

#include <string.h>

#include "env_probe/line/line.h"

/* An install needs the network, and a cache outside the workspace: any sandbox stops it. */
static bool installs(const struct step *step) {
    static const char installing_verbs[] = "add ci download fetch install submodule sync";
    return step_is(step, SLOW) && step_argument(step, installing_verbs);
}

/* A fix in words is read as a line too. Its first word is then a program that has no row. */
static bool writes(const struct step *step) {
    return step->row->names && !step->is_builtin && !step_is(step, ONLY_READS);
}

static bool is_forbidden(struct probe *probe, const char *fix) {
    bool is_read_only = probe->call.command_flags & JAATO_COMMANDS_READ_ONLY;
    const struct line *line = line_read(probe, span_of(fix), false);
    for (const struct step *step = line ? line->programs : NULL; step; step = step->next_program)
        if (installs(step) || (is_read_only && writes(step)))
            return true;
    /* These fetch a package for one run. */
    return strstr(fix, "npx --yes ") || strstr(fix, " --with ");
}

const char *fix_within_sandbox(struct probe *probe, const char *fix) {
    if (!fix || !host_has_sandbox(probe) || !is_forbidden(probe, fix))
        return fix;
    return arena_format(&probe->arena, "ask the user to approve what the sandbox forbids: %s", fix);
}
