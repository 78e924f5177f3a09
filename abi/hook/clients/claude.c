/* Claude Code. */
#include "abi/hook/clients.h"

#include "abi/jaato_plugin.h"

const struct client client_claude = {
    .name = "claude",
    .shell_variables = {"CLAUDE_CODE_SHELL", "SHELL"},
    .shells = " bash zsh ",
    .fallback_shells = {"zsh", "bash"},
    .programs = "rg grep find",
    .keeps_definitions = true,
    .setting = "GIT_EDITOR=true",
    .command_flags = JAATO_COMMANDS_KEEP_DIRECTORY | JAATO_COMMANDS_EMPTY_INPUT,
    .after_success = JAATO_RECORD_LAST_DIRECTORY,
    .after_failure = JAATO_RECORD_CUT_OUTPUT,
};
