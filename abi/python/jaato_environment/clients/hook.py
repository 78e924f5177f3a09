"""Finds and runs the program jaato-env-hook."""

from __future__ import annotations

import contextlib
import json
import os
import subprocess
import sys
from importlib import metadata
from pathlib import Path
from typing import Any, NamedTuple

from jaato_environment.native import directories

NAME = "jaato-env-hook"
_SECONDS = 10


class HookError(Exception):
    """The hook is missing, or does not work. The message says why."""


class Commands(NamedTuple):
    """How a client runs commands, as the hook describes it."""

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


def run(words: list[str], event: str = "", **options: Any) -> str:
    """What it printed, which may be nothing. The options are those of subprocess.run."""
    # An event fits in the pipe. Written later, to a hook that has ended, it would raise SIGPIPE.
    reader, writer = os.pipe()
    with open(writer, "wb") as pipe:
        pipe.write(event.encode())
    try:
        done = subprocess.run(words, stdin=reader, capture_output=True, timeout=_SECONDS, **options)
    except OSError as error:
        raise HookError(f"{words[0]} cannot start: {error.strerror}") from None
    except subprocess.TimeoutExpired:
        raise HookError(f"{words[0]} did not answer in {_SECONDS} seconds") from None
    finally:
        os.close(reader)
    if done.returncode or (done.stderr and not done.stdout):
        complaint = done.stderr.decode(errors="replace").partition("\n")[0]
        raise HookError(complaint or f"{words[0]} ended with status {done.returncode}")
    return str(done.stdout.decode(errors="replace"))


def ask(*arguments: str) -> Any:
    """The answer of this package's own hook."""
    try:
        return json.loads(run([find(), *arguments]))
    except json.JSONDecodeError:
        raise HookError(f"{find()} gave no answer; reinstall jaato-environment") from None


def commands_of(client: str) -> Commands:
    described = ask(client, "--describe")
    return Commands(*(described[field] for field in Commands._fields))
