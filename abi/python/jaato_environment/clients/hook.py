"""Finds and runs the program jaato-env-hook."""

from __future__ import annotations

import contextlib
import json
import os
import shlex
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

from jaato_environment.native import directories

NAME = "jaato-env-hook"
_SECONDS = 10


class HookError(Exception):
    """The hook is missing, or does not work. The message says why."""


class Commands(NamedTuple):
    """How a client runs commands, from the hook's table."""

    shell: str | None
    path: str | None
    flags: int
    programs: str | None


def find() -> str:
    """The one that came with this package, or else the one beside a library that was built."""
    if sys.platform == "win32":
        raise HookError("the hook does not run on Windows yet; use jaato-env mcp, or WSL")
    places: list[Path] = []
    with contextlib.suppress(metadata.PackageNotFoundError):
        files = metadata.files("jaato-environment") or []
        places += [Path(str(file.locate())) for file in files if file.name == NAME]
    places += [Path(folder, NAME) for folder in directories.DIRECTORIES]
    for place in places:
        if os.access(place, os.X_OK):
            return os.path.normpath(place)
    raise HookError(f"{NAME} is not installed; reinstall jaato-environment")


def command_for(client: str) -> str:
    """With its whole path, as a client that starts from a desktop has a short PATH."""
    return shlex.join([find(), client])


def words_of(command: object) -> list[str] | None:
    """The words of a settings file's command if it is our hook and no more, wherever that is."""
    try:
        words = shlex.split(command) if isinstance(command, str) else []
    except ValueError:
        return None
    return words if len(words) == 2 and os.path.basename(words[0]) == NAME else None


def _run(words: list[str], event: str) -> str:
    try:
        done = subprocess.run(
            words, input=event, capture_output=True, text=True, errors="replace", timeout=_SECONDS
        )
    except OSError as error:
        raise HookError(f"{words[0]} cannot start: {error.strerror}") from None
    except subprocess.TimeoutExpired:
        raise HookError(f"{words[0]} did not answer in {_SECONDS} seconds") from None
    if done.returncode or not done.stdout:
        raise HookError(done.stderr.partition("\n")[0] or f"{words[0]} printed nothing")
    return done.stdout


def try_out(words: list[str]) -> None:
    """Raises HookError unless it answers the start of a session."""
    answer = _run(words, json.dumps({"hook_event_name": "SessionStart", "source": "startup"}))
    if "additionalContext" not in answer:
        raise HookError(f"{words[0]} gave no brief")


def commands_of(client: str) -> Commands:
    described = json.loads(_run([find(), client, "--describe"], ""))
    return Commands(*(described[field] for field in Commands._fields))
