"""An MCP server on standard input and output, with the library's one tool."""

from __future__ import annotations

import math
import os
import sys
from typing import Any, NoReturn

import anyio
from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.server.stdio import stdio_server

from jaato_environment import __version__
from jaato_environment.api import Environment


def _server(environment: Environment, has_brief: bool) -> Server[Any]:
    schema = environment.schema()
    tool = types.Tool(
        name=schema["name"],
        description=schema["description"],
        input_schema=schema["parameters"],
        annotations=types.ToolAnnotations(read_only_hint=True, open_world_hint=False),
    )
    # The transport reads and writes on anyio's default threads. Calls that wait on a hung mount
    # must not use those up.
    threads = anyio.CapacityLimiter(math.inf)

    async def list_tools(_: ServerRequestContext[Any], __: object) -> types.ListToolsResult:
        return types.ListToolsResult(tools=[tool])

    async def call_tool(
        _: ServerRequestContext[Any], call: types.CallToolRequestParams
    ) -> types.CallToolResult:
        if call.name != tool.name:
            raise MCPError(types.INVALID_PARAMS, f"Unknown tool: the only one is {tool.name}")
        reply = await anyio.to_thread.run_sync(
            environment.execute, call.arguments, abandon_on_cancel=True, limiter=threads
        )
        content = types.TextContent(type="text", text=reply.text)
        return types.CallToolResult(content=[content], is_error=reply.is_error)

    return Server(
        "jaato-environment",
        version=__version__,
        instructions=None if has_brief else environment.get("brief"),
        on_list_tools=list_tools,
        on_call_tool=call_tool,
    )


async def _serve(environment: Environment, has_brief: bool) -> None:
    server = _server(environment, has_brief)
    # Left to itself, the transport points descriptor 1 at standard error. Where that is the user's
    # terminal, the `terminal` aspect would tell the model that its commands have one.
    with open(sys.stdout.fileno(), "w", encoding="utf-8", newline="\n", closefd=False) as output:
        async with stdio_server(stdout=anyio.wrap_file(output)) as (received, sent):
            await server.run(received, sent, server.create_initialization_options())


def serve(environment: Environment, *, has_brief: bool = False) -> NoReturn:
    """Ends the process when the client closes standard input."""
    anyio.run(_serve, environment, has_brief)
    os._exit(0)  # A normal exit would wait for a call that may never return.
