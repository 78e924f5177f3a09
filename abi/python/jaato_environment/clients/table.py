"""Where each client keeps its hooks. How it runs commands is in abi/hook/clients.c."""

from __future__ import annotations

import os
from pathlib import Path
from typing import NamedTuple


class Client(NamedTuple):
    name: str
    title: str
    variable: str  # Moves the user's folder.
    folder: str
    file: str
    events: tuple[str, ...]
    last_step: str  # What only the user can do.

    def user_settings(self) -> Path:
        moved = os.environ.get(self.variable, "").strip()
        return Path(os.path.expanduser(moved or f"~/{self.folder}")).absolute() / self.file

    def project_settings(self, project: str | None) -> Path:
        return Path(project or ".").absolute() / self.folder / self.file


CLIENTS = {
    client.name: client
    for client in (
        Client(
            "claude",
            "Claude Code",
            "CLAUDE_CONFIG_DIR",
            ".claude",
            "settings.json",
            ("SessionStart", "PostToolUse", "PostToolUseFailure"),
            "They take effect in Claude Code's next session.",
        ),
        Client(
            "codex",
            "Codex",
            "CODEX_HOME",
            ".codex",
            "hooks.json",
            ("SessionStart", "PostToolUse"),
            "Codex runs no hook until you trust it: start codex, type /hooks, and review them.",
        ),
    )
}
