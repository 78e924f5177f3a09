"""The clients, as the hook describes them. abi/hook/clients.h explains each field."""

from __future__ import annotations

import functools
import os
import re
from pathlib import Path
from typing import NamedTuple

from jaato_environment.clients import hook


class Subscription(NamedTuple):
    event: str
    matcher: str | None
    subject: str | None
    matching: str | None
    is_for_hint: bool
    sample: str

    def fires(self, matcher: object) -> bool:
        """Whether the client runs an entry that has this matcher."""
        if self.subject is None or matcher in (None, "", "*"):
            return True
        pattern = str(matcher)
        if self.matching == "exact":
            return pattern.strip() == self.subject
        if self.matching == "names" and re.fullmatch(r"[\w|, -]+", pattern):
            return self.subject in re.split(r"[|, ]+", pattern)
        try:
            if self.matching == "whole":  # Copilot CLI knows its tools by two spellings.
                return any(re.fullmatch(pattern, s) for s in (self.subject, self.subject.lower()))
            return bool(re.search(pattern, self.subject))
        except re.error:
            return False

    def __str__(self) -> str:
        return f"{self.event} of {self.subject}" if self.matcher else self.event


class SettingsPlace(NamedTuple):
    folder: str
    variable: str
    variable_is_home: bool
    file: str
    project_file: str
    has_flat_entries: bool
    allows_comments: bool
    switch_off: str | None
    last_step: str | None
    project_step: str | None


class Client(NamedTuple):
    name: str
    title: str
    settings: SettingsPlace
    subscriptions: tuple[Subscription, ...]  # The first is a session's start.

    def user_folder(self) -> Path:
        place = self.settings
        moved = os.environ.get(place.variable, "").strip()
        folder = f"{moved or '~'}/{place.folder}" if place.variable_is_home or not moved else moved
        return Path(os.path.expanduser(folder)).absolute()

    def user_settings(self) -> Path:
        return self.user_folder() / self.settings.file

    def project_settings(self, project: str | None) -> Path:
        return Path(project or ".").absolute() / self.settings.project_file

    def steps_for_user(self, *, is_project: bool) -> list[str]:
        """What only the user can do before the client runs our entries."""
        steps = [self.settings.project_step if is_project else None, self.settings.last_step]
        return [step for step in steps if step]


@functools.cache
def clients() -> dict[str, Client]:
    """Raises HookError."""
    return {
        row["name"]: Client(
            row["name"],
            row["title"],
            SettingsPlace(**row["settings"]),
            tuple(Subscription(**each) for each in row["subscriptions"]),
        )
        for row in hook.ask("--clients")
    }


def client_named(name: str) -> Client:
    """Raises ValueError for an unknown name, and HookError."""
    if name not in clients():
        raise ValueError(f"the client {name!r} is none of {', '.join(clients())}")
    return clients()[name]
