"""Adds our hooks to a client's settings, finds them there, and takes them out."""

from __future__ import annotations

import copy
import difflib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from jaato_environment.clients import hook
from jaato_environment.clients.settings import Settings, SettingsError
from jaato_environment.clients.table import Client

_Json = dict[str, Any]


def _events(settings: Settings, client: Client) -> _Json:
    events = settings.values.get("hooks", {})
    if not isinstance(events, dict):
        raise SettingsError(f'{settings.path}: "hooks" is not an object')
    for name in client.events:
        if not isinstance(events.get(name, []), list):
            raise SettingsError(f'{settings.path}: "{name}" is not a list')
    return events


def _ours(groups: list[Any]) -> Iterator[tuple[_Json, _Json]]:
    """Each entry of one event that runs our hook, with its group."""
    for group in groups:
        entries = group.get("hooks") if isinstance(group, dict) else None
        for entry in entries if isinstance(entries, list) else []:
            if isinstance(entry, dict) and hook.words_of(entry.get("command")):
                yield group, entry


def _working(groups: list[Any], event: str) -> list[_Json]:
    """Those entries that the client runs for a command: a matcher may name other tools only."""
    return [
        entry
        for group, entry in _ours(groups)
        if event == "SessionStart" or re.search(r"Bash|^\.?\*?$", str(group.get("matcher") or ""))
    ]


def installed_commands(settings: Settings, client: Client) -> dict[str, str]:
    """Our command for each event that has one."""
    events = _events(settings, client)
    return {
        name: entry["command"]
        for name in client.events
        for entry in _working(events.get(name, []), name)
    }


def _add(settings: Settings, client: Client) -> None:
    command = hook.command_for(client.name)
    events = settings.values["hooks"] = _events(settings, client)
    for name in client.events:
        groups = events.setdefault(name, [])
        entries = _working(groups, name)
        for entry in entries:  # The hook may have moved. What the user has added to it stays.
            entry["command"] = command
        if not entries:
            matcher = {} if name == "SessionStart" else {"matcher": "Bash"}
            groups.append({**matcher, "hooks": [{"type": "command", "command": command}]})


def _remove(settings: Settings, client: Client) -> None:
    events = _events(settings, client)
    for name in client.events:
        for group, entry in list(_ours(events.get(name, []))):
            group["hooks"].remove(entry)
            if not group["hooks"]:
                events[name] = [other for other in events[name] if other is not group]
            if not events[name]:
                del events[name]
            if not events:
                del settings.values["hooks"]


def set_up(client: Client, path: Path, *, remove: bool, dry_run: bool) -> list[str]:
    """Returns what to tell the user. Raises SettingsError or HookError."""
    settings = Settings(path)
    before = copy.deepcopy(settings.values.get("hooks"))
    (_remove if remove else _add)(settings, client)
    last_step = [] if remove else [client.last_step]
    if settings.values.get("hooks") == before:
        return [f"{path} {'has none of our' if remove else 'already has the'} hooks.", *last_step]
    if dry_run:
        old, new = settings.text.splitlines(), settings.new_text().splitlines()
        changes = difflib.unified_diff(old, new, str(path), str(path), n=0, lineterm="")
        return [*changes, "This was a dry run: nothing was written."]
    settings.write()
    return [f"{'Removed the hooks from' if remove else 'Added the hooks to'} {path}.", *last_step]
