"""Our entries in a client's settings: the commands that they hold, and where they stand."""

from __future__ import annotations

import os
import shlex
from typing import Any, NamedTuple

from jaato_environment.clients.hook import NAME
from jaato_environment.clients.settings import Settings, SettingsError
from jaato_environment.clients.table import Client, Subscription

# Without a hook, the event is still read: a client may report a pipe that was closed on it.
_SILENCE = "read -r event; true"

# The workspace must not choose the program, so a folder of PATH counts only if it is absolute and
# outside the project. Gemini CLI pastes the value of each $NAME and ${NAME} into its settings, so
# every variable is written in a form that it leaves alone.
_SEARCH = (
    'try() { test -x "${1?}/HOOK" && exec "${1?}/HOOK" CLIENT --project; }; '
    'try "${HOME-/}/.local/bin"; try /usr/local/bin; try /opt/homebrew/bin; '
    "IFS=:; for dir in ${PATH?}; do case ${dir?}/ in "
    '"${CLAUDE_PROJECT_DIR-${PWD?}}"/*) ;; /*) try "${dir?}";; esac; done'
)


def command_for_user(program: str, client: str) -> str:
    """With the hook's whole path, as a client that starts from a desktop has a short PATH."""
    path = shlex.quote(program)
    return f"test -x {path} && exec {path} {client}; {_SILENCE}"


def command_for_project(client: str) -> str:
    """The same on every machine. It names its shell, as Codex would give it to zsh."""
    search = _SEARCH.replace("HOOK", NAME).replace("CLIENT", client)
    return f"/bin/sh -c '{search}; {_SILENCE}'"


def words_of(command: object, client: str) -> list[str] | None:
    """The hook and its arguments, if the command runs it and does no more. Else None."""
    if command == command_for_project(client):
        return [NAME, client, "--project"]
    try:
        words = shlex.split(command) if isinstance(command, str) else []
    except ValueError:
        return None
    if len(words) > 2 and command == command_for_user(words[2], client):
        words = [words[2], client]
    is_ours = len(words) > 1 and words[2:] in ([], ["--project"])
    return words if is_ours and os.path.basename(words[0]) == NAME else None


class Entry(NamedTuple):
    group: dict[str, Any]  # It has the matcher. A flat entry is its own group.
    values: dict[str, Any]
    key: str  # The command's.
    words: list[str]

    @property
    def command(self) -> str:
        return str(self.values[self.key])


def events_in(settings: Settings, client: Client) -> dict[str, Any]:
    """Raises SettingsError if they have another shape than the client's."""
    events = settings.values.get("hooks", {})
    if not isinstance(events, dict):
        raise SettingsError(f'{settings.path}: "hooks" is not an object')
    for subscription in client.subscriptions:
        if not isinstance(events.get(subscription.event, []), list):
            raise SettingsError(f'{settings.path}: "{subscription.event}" is not a list')
    return events


def entries_for(settings: Settings, client: Client, event: str) -> list[Entry]:
    """Those that run our hook, whatever their matchers."""
    found = []
    for group in events_in(settings, client).get(event, []):
        members = group.get("hooks") if isinstance(group, dict) else None
        if not isinstance(members, list):
            members = [group] if client.settings.has_flat_entries else []
        for values in (member for member in members if isinstance(member, dict)):
            key = "bash" if "bash" in values else "command"
            if words := words_of(values.get(key), client.name):
                found.append(Entry(group, values, key, words))
    return found


def entries_that_fire(
    settings: Settings, client: Client, subscription: Subscription
) -> list[Entry]:
    entries = entries_for(settings, client, subscription.event)
    return [entry for entry in entries if subscription.fires(entry.group.get("matcher"))]


def new_group(client: Client, subscription: Subscription, command: str) -> dict[str, Any]:
    matcher = {"matcher": subscription.matcher} if subscription.matcher else {}
    if client.settings.has_flat_entries:
        return {**matcher, "type": "command", "bash": command}
    return {**matcher, "hooks": [{"type": "command", "command": command}]}
