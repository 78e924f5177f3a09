"""Adds our entries to a client's settings, and takes them out."""

from __future__ import annotations

import copy
import difflib

from jaato_environment.clients import entries, hook
from jaato_environment.clients.settings import Settings
from jaato_environment.clients.table import Client

# All that a file of flat entries has besides them.
_FLAT_FILE = {"version": 1}


def _add(settings: Settings, client: Client, command: str) -> None:
    if client.settings.has_flat_entries:
        settings.values = {**_FLAT_FILE, **settings.values}
    events = settings.values["hooks"] = entries.events_in(settings, client)
    for subscription in client.subscriptions:
        # The hook may have moved. What the user has added to an entry stays.
        for entry in entries.entries_for(settings, client, subscription.event):
            entry.values[entry.key] = command
        if not entries.entries_that_fire(settings, client, subscription):
            group = entries.new_group(client, subscription, command)
            events.setdefault(subscription.event, []).append(group)


def _remove(settings: Settings, client: Client) -> None:
    events = entries.events_in(settings, client)
    for name in {subscription.event for subscription in client.subscriptions}:
        for group, values, *_ in entries.entries_for(settings, client, name):
            if group is not values:
                group["hooks"].remove(values)
            if not group.get("hooks"):
                events[name] = [other for other in events[name] if other is not group]
            if not events[name]:
                del events[name]
            if not events:
                del settings.values["hooks"]


def _lines_to_paste(settings: Settings, has_hooks: bool) -> list[str]:
    said = f"{settings.path} has a comment in line {settings.comment_line}, so it was left alone."
    if "hooks" not in settings.values:
        return [f'{said} Delete its "hooks".']
    to_do = 'Make its "hooks" read:' if has_hooks else "Add this to its top level:"
    return [
        f"{said} {to_do}",
        *f'"hooks": {settings.as_json(settings.values["hooks"])}'.split("\n"),
    ]


def _last_words(client: Client, *, is_project: bool) -> list[str]:
    sharing = "They hold no path of yours, so you can commit them. Check with: jaato-env doctor"
    return [
        *([sharing] if is_project else []),
        f"They take effect in {client.title}'s next session.",
        *client.steps_for_user(is_project=is_project),
    ]


def set_up(
    client: Client, project: str | None, *, remove: bool, dry_run: bool
) -> tuple[list[str], bool]:
    """Changes a project's file, or else the user's. Raises SettingsError or HookError.

    Returns what to tell the user, and False if the change is left to them.
    """
    path = client.project_settings(project) if project else client.user_settings()
    settings = Settings(path)
    before = copy.deepcopy(settings.values.get("hooks"))
    if remove:
        _remove(settings, client)
    elif project:
        _add(settings, client, entries.command_for_project(client.name))
    else:
        _add(settings, client, entries.command_for_user(hook.find(), client.name))
    last_words = [] if remove else _last_words(client, is_project=bool(project))
    if settings.values.get("hooks") == before:
        state = "has none of our" if remove else "already has the"
        return [f"{path} {state} hooks.", *last_words], True
    if settings.comment_line:
        return _lines_to_paste(settings, has_hooks=before is not None), False
    if dry_run:
        old, new = settings.text.splitlines(), settings.new_text().splitlines()
        changes = difflib.unified_diff(old, new, str(path), str(path), n=0, lineterm="")
        return [*changes, "This was a dry run: nothing was written."], True
    is_empty = client.settings.has_flat_entries and settings.values.keys() <= _FLAT_FILE.keys()
    if is_empty and not path.is_symlink():  # The entries would stay in a link's target.
        settings.delete()
    else:
        settings.write()
    change = "Removed the hooks from" if remove else "Added the hooks to"
    return [f"{change} {path}.", *last_words], True
