/* The brief's first part: how the host runs commands. */
#include "env_probe/aspects/brief.h"

#include <inttypes.h>
#include <string.h>

#include "env_probe/detect/shell/command_shell.h"
#include "env_probe/read/host.h"

static const char *of_shell(struct brief *brief) {
    struct command_shell shell = command_shell_find(brief->probe);
    const char *habits = NULL;
    for (size_t i = 0; i < shell.unsupported.count; i++)
        habits = brief_join(brief, habits, ", ", shell.unsupported.items[i]);
    /* It fails silently and often, so it must not wait for room with the other traps. */
    for (size_t i = 0; i < shell.traps.count; i++)
        if (strstr(shell.traps.items[i], "echo -e"))
            habits = brief_join(brief, habits, ", ", "echo -e");
    if (!shell.name)
        return "Commands get no shell";
    /* A host that describes its commands is a coding agent, whose model takes bash for granted. */
    bool is_no_news = text_is(shell.name, "bash") && !habits && !shell.traps.count &&
                      brief->probe->call.command_flags;
    if (is_no_news || !brief_word(shell.name))
        return NULL;
    return brief_join(brief, brief_join(brief, "Commands run in", " ", shell.name), ": no ",
                      habits);
}

static const char *of_sandbox(struct brief *brief) {
    uint32_t flags = brief->probe->call.command_flags;
    const char *network = flags & JAATO_COMMANDS_NO_NETWORK ? "no network" : NULL;
    const char *writing = flags & JAATO_COMMANDS_READ_ONLY ? "no writing"
                          : flags & JAATO_COMMANDS_WRITE_WORKSPACE
                              ? "no writing outside the workspace and the temporary folder"
                              : NULL;
    if (!host_has_sandbox(brief->probe))
        return NULL;
    return arena_format(
        &brief->probe->arena,
        "A sandbox allows %s; the user can approve what needs more, such as an install",
        brief_join(brief, network, " and ", writing));
}

void brief_of_host(struct brief *brief) {
    struct probe *probe = brief->probe;
    (void)brief_add(brief, BRIEF_HOST, of_shell(brief));
    brief_add_note(brief, BRIEF_HOST, host_command_note(probe));
    if (probe->call.command_flags & JAATO_COMMANDS_START_AFRESH)
        (void)brief_add(brief, BRIEF_HOST, "Each command starts afresh");
    (void)brief_add(brief, BRIEF_HOST, of_sandbox(brief));
    if (probe->call.time_limit)
        (void)brief_add(brief, BRIEF_HOST,
                        arena_format(&probe->arena,
                                     "A command is stopped after %" PRIu32 " s: start a longer "
                                     "job in the background, with its output in a file",
                                     probe->call.time_limit));
}
