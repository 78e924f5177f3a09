"""Says which clients are set up, and what the entries in their settings tell the model."""

from __future__ import annotations

import contextlib
import json
import os
from pathlib import Path
from typing import Any

from jaato_environment.clients import entries, hook, rehearsal
from jaato_environment.clients.settings import Settings, SettingsError
from jaato_environment.clients.table import Client

Report = dict[str, Any]


class _FaultError(Exception):
    """Its arguments are the problem, and what to do."""


def _holds(values: object, setting: object) -> bool | None:
    """Whether the values have this one nested setting. None if they do not name it."""
    if not isinstance(setting, dict):
        return None if values is None else values is setting
    ((key, inner),) = setting.items()
    return _holds(values.get(key), inner) if isinstance(values, dict) else None


def _check_switch(settings: Settings, client: Client, project: Path) -> None:
    """A project's file overrides the user's for all entries, but a flat file stands alone."""
    switch = client.settings.switch_off
    merged = [client.project_settings(str(project)), client.user_settings()]
    for path in [settings.path] if client.settings.has_flat_entries else merged:
        with contextlib.suppress(SettingsError):  # That file has a report of its own.
            is_off = _holds(Settings(path).values, json.loads(switch)) if switch else None
            if is_off:
                raise _FaultError(f"{path} has {switch}", "remove that setting, if you want hooks")
            if is_off is not None:
                return


def _check_comments(settings: Settings, client: Client) -> None:
    if settings.comment_line and not client.settings.allows_comments:
        problem = (
            f"{client.title} ignores a file with a comment, as in line {settings.comment_line}"
        )
        raise _FaultError(problem, "remove the comments")


def _rehearse(
    settings: Settings, client: Client, project: Path, remedy: str, *, is_project: bool
) -> Report:
    """The brief, and the events at which no entry fires but which the model can do without."""
    briefs, lacking = [], []
    for subscription in client.subscriptions:
        firing = entries.entries_that_fire(settings, client, subscription)
        if not firing and (subscription.is_for_hint or subscription is client.subscriptions[0]):
            raise _FaultError(f"{subscription} has no hook whose matcher fits", f"run {remedy}")
        lacking += [] if firing else [str(subscription)]
        for entry in firing:
            launch = rehearsal.launch_for(entry, client, project if is_project else None)
            text = rehearsal.text_after(subscription, launch, client, project)
            if not text and entry.command == entries.command_for_project(client.name):
                raise _FaultError(
                    f"its entry finds no {hook.NAME} that answers {subscription}",
                    f"put a link to {hook.find()} in ~/.local/bin, or on PATH outside the project",
                )
            if not text:
                raise hook.HookError(f"its entry does not answer {subscription}")
            briefs += [] if subscription.is_for_hint else [text]
    notes = [f"no brief is given at {' or '.join(lacking)}; run {remedy}"] if lacking else []
    return {"brief": briefs[0], "notes": notes}


def _all_entries(settings: Settings, client: Client) -> list[entries.Entry]:
    events = (subscription.event for subscription in client.subscriptions)
    return [entry for event in events for entry in entries.entries_for(settings, client, event)]


def _examine(client: Client, project: Path, *, is_project: bool) -> Report | None:
    """None if the file has none of our entries."""
    path = client.project_settings(str(project)) if is_project else client.user_settings()
    remedy = f"jaato-env setup {client.name}{' --project' if is_project else ''}"
    try:
        settings = Settings(path)
        if not (ours := _all_entries(settings, client)):
            return None
        _check_comments(settings, client)
        _check_switch(settings, client, project)
        report = _rehearse(settings, client, project, remedy, is_project=is_project)
    except SettingsError as error:
        problem, to_do = str(error), f"repair the file, then run {remedy}"
    except hook.HookError as error:
        problem = str(error)
        to_do = f"run {remedy}; if that changes nothing, reinstall this package"
    except _FaultError as error:
        problem, to_do = error.args
    else:
        if is_project and any("--project" not in entry.words for entry in ours):
            doubled = "beside the user's own entries, these give each text twice"
            report["notes"].append(f"{doubled}; run {remedy}")
        report["notes"] += client.steps_for_user(is_project=is_project)
        return {"settings": str(path), "works": True, **report}
    return {"settings": str(path), "works": False, "problem": problem, "to_do": to_do}


def examine(client: Client, project: str | None) -> list[Report]:
    """One report for each of the client's settings files that has our hooks, or cannot be read."""
    folder = Path(os.path.realpath(project or "."))  # As the client would name it.
    is_home = client.project_settings(str(folder)) == client.user_settings()
    kinds = [False] if is_home else [True, False]
    reports = (_examine(client, folder, is_project=is_project) for is_project in kinds)
    return [report for report in reports if report]


def is_set_up(client: Client, project: str | None) -> bool:
    """Whether a settings file names our hook for the start of a session. Nothing is run."""
    try:
        files = map(Settings, (client.user_settings(), client.project_settings(project)))
        return any(entries.entries_that_fire(f, client, client.subscriptions[0]) for f in files)
    except SettingsError:
        return False
