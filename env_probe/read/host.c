#include "env_probe/read/host.h"

#include <string.h>

#include "session/shim.h"

const char *host_command_note(struct probe *probe) {
    const char *note = probe->call.command_note;
    return note ? arena_format(&probe->arena, "%.200s", note) : NULL;
}

const char *host_prepare_commands(struct probe *probe) {
    jaato_call *call = &probe->call;
    if (!call->prepare_commands)
        return probe->commands_problem;
    jaato_commands commands = {.size = sizeof commands};
    jaato_reply reply = {.size = sizeof reply};
    call->prepare_commands(call->context, &commands, &reply);
    call->prepare_commands = NULL;
    if (!reply.ok)
        return probe->commands_problem = reply_reason(&probe->arena, &reply);
    if (commands.environment)
        call->environment = commands.environment;
    if (commands.pending_venv && *commands.pending_venv)
        call->pending_venv = commands.pending_venv;
    return NULL;
}

enum host_shell host_shell_for(struct probe *probe, struct span line) {
    if (probe->call.command_flags & JAATO_COMMANDS_NO_SHELL)
        return HOST_GIVES_NO_SHELL;
    if (!probe->call.gives_shell)
        return HOST_GIVES_SHELL;
    if (line.start == probe->finished_line.start && line.length == probe->finished_line.length &&
        probe->record_flags & (JAATO_RECORD_GOT_SHELL | JAATO_RECORD_GOT_NO_SHELL))
        return probe->record_flags & JAATO_RECORD_GOT_SHELL ? HOST_GIVES_SHELL
                                                            : HOST_GIVES_NO_SHELL;
    jaato_reply reply = {.size = sizeof reply};
    probe->call.gives_shell(probe->call.context, line.start, (uint32_t)line.length, &reply);
    struct span verdict =
        reply.ok && reply.data ? span_trim((struct span){reply.data, reply.length}) : span_of("");
    return span_is(verdict, "true")    ? HOST_GIVES_SHELL
           : span_is(verdict, "false") ? HOST_GIVES_NO_SHELL
                                       : HOST_MAY_GIVE_SHELL;
}

char host_shell_ending(const struct probe *probe) {
    return probe->platform == SYS_WINDOWS ? '&' : ';';
}

const char *host_line_with_shell(struct probe *probe, const char *line) {
    if (host_shell_for(probe, span_of(line)) != HOST_GIVES_NO_SHELL)
        return line;
    size_t first = strcspn(line, "\n");
    const char *ended = arena_format(&probe->arena, "%.*s%c%s", (int)first, line,
                                     host_shell_ending(probe), line + first);
    return host_shell_for(probe, span_of(ended)) == HOST_GIVES_SHELL ? ended : NULL;
}
