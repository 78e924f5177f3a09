"""Sends a client's event through an installed entry, as the client would."""

from __future__ import annotations

import json
import os
import shutil
import tempfile
from pathlib import Path
from typing import Any

from jaato_environment.clients import entries, hook
from jaato_environment.clients.table import Client, Subscription

# A failure that gets a hint on any machine: a script with Windows' line ends.
_SCRIPT_NAME, _SCRIPT = "check.sh", b"set -e\r\n\r\necho ran\r\n"
_COMMAND, _OUTPUT = "bash check.sh | cat", r"check.sh: line 2: $'\r': command not found"


def _program_of(entry: entries.Entry) -> str:
    named = os.path.expandvars(os.path.expanduser(entry.words[0]))
    found = shutil.which(named)
    if found is None:
        raise hook.HookError(f"{named} cannot start: it is not installed")
    return found


def launch_for(entry: entries.Entry, client: Client, project: Path | None) -> list[str]:
    """The words that run an entry of the user's file, or of this project's. Raises HookError."""
    if entry.command == entries.command_for_project(client.name):
        return ["/bin/sh", "-c", entry.command]
    program = _program_of(entry)
    if project is None:
        return ["/bin/sh", "-c", entry.command]
    # A cloned project's settings may name any program, so only one that the user installed is run.
    is_on_path = entry.words[0] == hook.NAME and os.path.isabs(program)
    is_users = is_on_path and not Path(program).parent.resolve().is_relative_to(project)
    if not is_users and os.path.realpath(program) != os.path.realpath(hook.find()):
        raise hook.HookError(f"it names another install's hook, {entry.words[0]}")
    return [program, *entry.words[1:]]


def _text_in(answer: Any, event: dict[str, Any]) -> str:
    """Where the clients read it: as context, or after the task that a subagent is given."""
    answer = answer.get("hookSpecificOutput", answer)
    if "tool_input" in answer:
        return str(answer["tool_input"]["prompt"].removeprefix(event["tool_input"]["prompt"]))
    return str(answer["additionalContext"])


def text_after(subscription: Subscription, launch: list[str], client: Client, project: Path) -> str:
    """What the model would be told, which may be nothing. Raises HookError."""
    sample = subscription.sample.replace("$COMMAND", _COMMAND)
    event = json.loads(sample.replace("$OUTPUT", json.dumps(_OUTPUT)[1:-1]))
    with tempfile.TemporaryDirectory(prefix="jaato-env-") as scratch:
        Path(scratch, _SCRIPT_NAME).write_bytes(_SCRIPT)
        event["cwd"] = scratch if subscription.is_for_hint else str(project)
        variables = {**os.environ, "CLAUDE_PROJECT_DIR": str(project)}
        printed = hook.run(launch, json.dumps(event), cwd=project, env=variables)
        if not printed and "--project" in launch[-1]:  # It may have given way to the user's entry.
            variables[client.settings.variable] = scratch
            printed = hook.run(launch, json.dumps(event), cwd=project, env=variables)
    try:
        return _text_in(json.loads(printed), event).strip() if printed else ""
    except (ValueError, LookupError, AttributeError):
        raise hook.HookError(f"its answer to {subscription} is not the hook's") from None
