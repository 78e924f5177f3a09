/* What the host says about the way it runs commands. */
#pragma once

#include "env_probe/read/probe.h"

/* The host's own warning, cut to a length that a model can afford; or NULL. */
const char *host_command_note(struct probe *probe);

/*
 * From here on the call sees the variables that commands get, where the host builds those apart.
 * The host is asked only once. Returns NULL, or why it cannot say.
 */
const char *host_prepare_commands(struct probe *probe);

enum host_shell { HOST_GIVES_SHELL, HOST_GIVES_NO_SHELL, HOST_MAY_GIVE_SHELL };
enum host_shell host_shell_for(struct probe *probe, struct span line);
/* The ';' (for cmd, the '&') with which a line that has no shell asks for one. */
char host_shell_ending(const struct probe *probe);
/*
 * The line in a form that gets a shell: itself if it does already, else with that ending on its
 * first line. NULL if the host gives neither form a shell, or if host_may_advise forbids it.
 */
const char *host_line_with_shell(struct probe *probe, const char *line);

/* What the operator's deny rules say of a line's commands, each taken alone. */
enum host_ruling { HOST_DENIES_NONE, HOST_MAY_DENY, HOST_DENIES_ONE };
enum host_ruling host_ruling_on(struct probe *probe, struct span line);
/*
 * Whether a line may be advised. Deny rules match a whole line, so one that gets a shell could pass
 * a rule for a command in it.
 */
bool host_may_advise(struct probe *probe, const char *line);

/* Whether a sandbox keeps commands from the network or from the system's files. */
bool host_has_sandbox(const struct probe *probe);
