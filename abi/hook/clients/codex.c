/* Codex. */
#include "abi/hook/clients.h"

#include "abi/jaato_plugin.h"

const struct client client_codex = {
    .name = "codex",
    .shells = " bash sh zsh ",
#ifdef __APPLE__
    .fallback_shells = {"zsh", "bash"},
#else
    .fallback_shells = {"bash", "zsh"},
#endif
    .programs = "rg",
    .has_login_path = true,
    .setting = "PAGER=cat",
    .command_flags = JAATO_COMMANDS_START_AFRESH | JAATO_COMMANDS_EMPTY_INPUT,
    .after_success = JAATO_RECORD_NO_STATUS, /* It has one event for every ending. */
};
