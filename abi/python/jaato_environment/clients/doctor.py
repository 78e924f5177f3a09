"""Says which clients are set up, and whether the hook that their settings name still runs."""

from __future__ import annotations

import os
from pathlib import Path
from typing import Any

from jaato_environment.clients import entries, hook
from jaato_environment.clients.settings import Settings, SettingsError
from jaato_environment.clients.table import Client


def installed_commands(settings: Settings, client: Client) -> dict[str, list[str]]:
    events = (subscription.event for subscription in client.subscriptions)
    return {e: entry.words for e in events for entry in entries.entries_for(settings, client, e)}


def _examine(client: Client, path: Path, remedy: str) -> dict[str, Any] | None:
    """None if the file has none of our hooks."""

    def broken(problem: object, to_do: str) -> dict[str, Any]:
        return {"settings": str(path), "works": False, "problem": str(problem), "to_do": to_do}

    try:
        settings = Settings(path)
        commands = installed_commands(settings, client)
    except SettingsError as error:
        return broken(error, f"repair the file, then run {remedy}")
    if not commands:
        return None
    if absent := [s for s in client.subscriptions if s.is_for_hint and s.event not in commands]:
        return broken(f"{absent[0]} has no hook", f"run {remedy}")
    if settings.values.get("disableAllHooks") is True:
        return broken("disableAllHooks is true", "remove that setting, if you want hooks")
    for words in commands.values():
        try:
            # A cloned project's settings may name any program, so only our own is tried.
            if path != client.user_settings() and words[0] not in (hook.NAME, hook.find()):
                return broken(f"it names another install's hook, {words[0]}", f"run {remedy}")
            program = hook.find() if words[0] == hook.NAME else os.path.expanduser(words[0])
            hook.run([program, "--clients"])
        except hook.HookError as error:
            return broken(error, f"run {remedy}; if that changes nothing, reinstall this package")
    return {"settings": str(path), "works": True}


def examine(client: Client, project: str | None) -> list[dict[str, Any]]:
    """One report for each of the client's settings files that has our hooks, or cannot be read."""
    remedy = f"jaato-env setup {client.name}"
    places = {
        client.project_settings(project): f"{remedy} --project",
        client.user_settings(): remedy,
    }
    reports = (_examine(client, path, remedy) for path, remedy in places.items())
    return [report for report in reports if report]


def is_set_up(client: Client, project: str | None) -> bool:
    """Whether a settings file names our hook for the start of a session. Nothing is run."""
    try:
        files = map(Settings, (client.user_settings(), client.project_settings(project)))
        return any("SessionStart" in installed_commands(file, client) for file in files)
    except SettingsError:
        return False
