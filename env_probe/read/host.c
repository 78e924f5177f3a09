#include "env_probe/read/host.h"

#include <string.h>

#include "env_probe/parse/shell.h"
#include "session/shim.h"

enum { MAX_RULINGS = 200 };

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

/* "true", "false", or any other text if the host cannot tell. */
static struct span ask(struct probe *probe,
                       void (*rule)(void *, const char *, uint32_t, jaato_reply *),
                       struct span line) {
    jaato_reply reply = {.size = sizeof reply};
    rule(probe->call.context, line.start, (uint32_t)line.length, &reply);
    return reply.ok && reply.data ? span_trim((struct span){reply.data, reply.length})
                                  : span_of("");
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
    struct span verdict = ask(probe, probe->call.gives_shell, line);
    return span_is(verdict, "true")    ? HOST_GIVES_SHELL
           : span_is(verdict, "false") ? HOST_GIVES_NO_SHELL
                                       : HOST_MAY_GIVE_SHELL;
}

char host_shell_ending(const struct probe *probe) {
    return probe->platform == SYS_WINDOWS ? '&' : ';';
}

const char *host_line_with_shell(struct probe *probe, const char *line) {
    if (host_shell_for(probe, span_of(line)) != HOST_GIVES_NO_SHELL)
        return host_may_advise(probe, line) ? line : NULL;
    size_t first = strcspn(line, "\n");
    const char *ended = arena_format(&probe->arena, "%.*s%c%s", (int)first, line,
                                     host_shell_ending(probe), line + first);
    return host_shell_for(probe, span_of(ended)) == HOST_GIVES_SHELL &&
                   host_ruling_on(probe, span_of(line)) == HOST_DENIES_NONE
               ? ended
               : NULL;
}

struct rulings {
    struct probe *probe;
    enum host_ruling strictest;
    size_t count;
};

static void rule_on(struct rulings *rulings, struct span command) {
    struct probe *probe = rulings->probe;
    struct span verdict =
        rulings->count++ < MAX_RULINGS ? ask(probe, probe->call.denies, command) : span_of("");
    enum host_ruling ruling = span_is(verdict, "false")  ? HOST_DENIES_NONE
                              : span_is(verdict, "true") ? HOST_DENIES_ONE
                                                         : HOST_MAY_DENY;
    rulings->strictest = ruling > rulings->strictest ? ruling : rulings->strictest;
}

/* Only a shell would take the assignments and redirections off, and so run these words. */
static struct span words_of(struct arena *arena, const struct shell_command *command) {
    struct texts words = {0};
    for (const struct shell_word *word = command->words; word; word = word->next)
        texts_add(arena, &words, span_copy(arena, word->source));
    return span_of(texts_join(arena, &words, " "));
}

/* NOLINTNEXTLINE(misc-no-recursion): the parser bounds the depth. */
static void rule_on_list(struct rulings *rulings, const struct shell_command *command) {
    for (; command; command = command->next) {
        if (command->kind == SHELL_SIMPLE)
            rule_on(rulings, command->source);
        if (command->kind == SHELL_SIMPLE && (command->assignments || command->redirects))
            rule_on(rulings, words_of(&rulings->probe->arena, command));
        for (const struct shell_body *body = command->substitutions; body; body = body->next)
            rule_on_list(rulings, body->first);
        for (const struct shell_body *body = command->bodies; body; body = body->next)
            rule_on_list(rulings, body->first);
    }
}

enum host_ruling host_ruling_on(struct probe *probe, struct span line) {
    if (!probe->call.denies)
        return HOST_DENIES_NONE;
    struct shell_script script = shell_parse(&probe->arena, line, 0);
    struct rulings rulings = {probe, .strictest = script.status == SHELL_PARSED ? HOST_DENIES_NONE
                                                                                : HOST_MAY_DENY};
    rule_on(&rulings, line);
    rule_on_list(&rulings, script.first);
    return rulings.strictest;
}

bool host_may_advise(struct probe *probe, const char *line) {
    return !probe->call.denies || host_shell_for(probe, span_of(line)) == HOST_GIVES_NO_SHELL ||
           host_ruling_on(probe, span_of(line)) == HOST_DENIES_NONE;
}

bool host_has_sandbox(const struct probe *probe) {
    return probe->call.command_flags &
           (JAATO_COMMANDS_NO_NETWORK | JAATO_COMMANDS_WRITE_WORKSPACE | JAATO_COMMANDS_READ_ONLY);
}
