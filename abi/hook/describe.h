/* What the Python package asks the hook, so that each client is described in one place. */
#pragma once

#include "abi/hook/clients.h"

/* Every client's settings and subscriptions, for `setup` and `doctor`. */
json_t *describe_clients(void);
/* How a client runs its commands, for `--client` and the MCP server. */
json_t *describe_commands(const jaato_call *call);
