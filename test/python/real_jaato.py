"""Real jaato for the tests: a registry, sessions, and turns through a daemon."""

import asyncio
import json
import os
import re

import pytest

from helpers import LIBRARY, SHADOW

ECHO_USAGE = {"prompt_tokens": 4321, "output_tokens": 20}


@pytest.fixture
def registry(tmp_path, monkeypatch):
    """Its workspace is tmp_path. As in a daemon, the process's own directory is another."""
    from jaato import PluginRegistry
    from jaato_server.shared.session_context import isolated_current_session

    monkeypatch.chdir("/")
    os.environ.update(SHADOW, HOME=str(tmp_path), SHELL="/bin/bash")
    registry = PluginRegistry()
    registry.discover()
    registry.set_workspace_path(str(tmp_path))
    assert registry.get_plugin("environment").library.path == str(LIBRARY)
    with isolated_current_session():
        yield registry
    registry.unexpose_all()


def run_cli(registry, command, **more):
    """cli's result."""
    return registry.get_exposed_executors()["cli_based_tool"]({"command": command, **more})


def client_of(registry, permission=None, **echo):
    from jaato import JaatoClient

    client = JaatoClient(provider_name="echo")
    client.connect(model="echo")
    echo = {"response": "done", "usage": ECHO_USAGE, **echo}
    client.configure_tools(registry, permission, session_kwargs={"plugin_configs": {"echo": echo}})
    return client


def subagent_of(client, environment=None, plugins=("environment", "cli"), **echo):
    """A second session on the client's registry, made as the subagent plugin makes one."""
    configs = {"echo": {"response": "done", "usage": ECHO_USAGE, **echo}}
    if environment is not None:
        configs["environment"] = environment
    return client.get_runtime().create_session("echo", plugins=[*plugins], plugin_configs=configs)


def results_of_turn(session):
    """Run a turn, and give the tools' results as the model gets them."""
    assert session.send_message("go", on_output=lambda *_: None) == "done"
    parts = [part for message in session.get_history() for part in message.parts]
    return [part.function_response.result for part in parts if part.function_response]


def parsed(result):
    """The answer of get_environment, from the result that a model gets."""
    return json.loads(result if isinstance(result, str) else result["result"])


def hint_in(result):
    texts = "\n".join(value for value in result.values() if isinstance(value, str))
    (hint,) = re.findall(r"^\[environment\].*", texts, re.M) or [None]
    assert hint is None or len(hint.encode()) <= 400
    return hint


def hint_in_turn(registry, command):
    """The hint in the result of a turn in which the model ran this command."""
    call = {"name": "cli_based_tool", "args": {"command": command}}
    return hint_in(*results_of_turn(client_of(registry, tool_call=call).get_session()))


async def _history_of_turn(daemon, profile):
    from jaato_sdk import IPCClient, events

    client = IPCClient(
        socket_path=daemon.socket_path,
        client_type=events.ClientType.API,
        workspace_path=str(daemon.workspace),
        auto_start=False,
    )
    assert await client.connect(timeout=60)
    try:
        await client.create_session(profile=profile)
        await client.send_message("go")
        async for event in client.events():
            assert not isinstance(event, events.PermissionRequestedEvent | events.ErrorEvent), event
            if isinstance(event, events.TurnCompletedEvent):
                await client.request_history()
            if isinstance(event, events.HistoryEvent):
                return event.history
    finally:
        await client.disconnect()


def result_in_daemon(daemon, profile):
    """Run a turn with one tool call, and give the result as the model gets it."""
    history = asyncio.run(asyncio.wait_for(_history_of_turn(daemon, profile), 120))
    parts = [part for message in history for part in message["parts"]]
    (result,) = [part["response"] for part in parts if part["type"] == "function_response"]
    return result
