"""Says whether jaato will use the library, by asking jaato."""

from __future__ import annotations

import contextlib
import importlib.util
import io
import logging
import os
import sys
from collections.abc import Iterator
from importlib import metadata
from typing import Any

import _jaato_environment_hook as hook
from jaato_environment.jaato.config_keys import misspelled_keys
from jaato_environment.jaato.environment import EnvironmentPlugin
from jaato_environment.native import LibraryError
from jaato_environment.native.library import Library

OLDEST_JAATO = "1.0.0"

PROFILE = """\
profile  for the brief in the system prompt and hints after commands, put this
         in a profile, such as .jaato/profiles/NAME.yaml:

plugins: [cli, environment]
plugin_configs:
  environment:
    brief_in_system_prompt: true
    hints_after_commands: true"""


def _extended(variable: str, item: str) -> str:
    value = ",".join(filter(None, [os.environ.get(variable, "").strip(), item]))
    return f"set {variable}={value} in the environment that starts jaato"


def _jaato_remedy() -> str | None:
    if not hook.is_installed():
        return "pip install jaato-environment's folder or wheel here; its start-up hook has not run"

    from jaato import PluginRegistry
    from jaato_server.shared.plugins import entry_point_trust as trust

    verdict = trust.evaluate_entry_point("environment", __package__, "jaato-environment")
    if verdict.reason == "not_allowlisted":
        return _extended(trust.ENV_ENTRY_POINT_ALLOWLIST, "jaato-environment")
    if not verdict.allowed:
        return _extended(trust.ENV_ALLOW_SHADOW, "environment")
    registry = PluginRegistry()
    registry.discover(tier_filter="runner", include_directory=False)
    source = registry.get_plugin_source("environment")
    if source and source.distribution == "jaato-environment":
        return None
    return f"reinstall jaato-environment; jaato chose {source.describe() if source else 'nothing'}"


def _doctor_in(folder_command: str) -> str:
    """The doctor in an installer's folder for jaato, whichever jaato-env comes first on PATH."""
    if sys.platform == "win32":  # For PowerShell.
        return f'& "$({folder_command})/jaato-server/Scripts/jaato-env" doctor'
    return f'"$({folder_command})/jaato-server/bin/jaato-env" doctor'


def _without_jaato() -> list[str]:
    """jaato may well be installed elsewhere, and use another copy of the library."""
    with contextlib.suppress(metadata.PackageNotFoundError):  # Older ones have other modules.
        return [
            f"jaato    not checked: jaato-server {metadata.version('jaato-server')} is too old",
            f"to do    install jaato-server {OLDEST_JAATO} or later",
        ]
    return [
        "jaato    not checked: this doctor runs outside jaato's environment",
        "to do    install jaato-environment beside jaato-server, and run the doctor there",
        "pip      python -m jaato_environment doctor, with the python that runs jaato",
        f"uv       {_doctor_in('uv tool dir')}",
        f"pipx     {_doctor_in('pipx environment --value PIPX_LOCAL_VENVS')}",
    ]


def _profile_notes(library: Library, project: str | None) -> list[str]:
    from jaato_server.shared.plugins.subagent.config import discover_profiles

    found = discover_profiles(".jaato/profiles", base_path=os.path.abspath(project or "."))
    return [
        f"note     in the profile {name}, {complaint}"
        for name, profile in found.profiles.items()
        for complaint in misspelled_keys(library, profile.plugin_configs.get(library.name))
    ]


@contextlib.contextmanager
def _quiet_jaato() -> Iterator[None]:
    """jaato reports on all its plugins and profiles while it looks for them."""
    logging.disable(logging.CRITICAL)
    with contextlib.redirect_stderr(io.StringIO()), contextlib.redirect_stdout(io.StringIO()):
        yield


def _ask_jaato(library: Library, project: str | None) -> tuple[str | None, list[str]]:
    """What to do if it will not use the library, and notes on its profiles."""
    try:
        with _quiet_jaato():
            return _jaato_remedy(), _profile_notes(library, project)
    except ImportError as error:
        return f"reinstall jaato-server, {OLDEST_JAATO} or later ({error})", []


def diagnose(project: str | None, *, has_clients: bool) -> tuple[dict[str, Any], list[str]]:
    """The facts, and the same as lines. `jaato` has "works" only if it was checked."""
    facts: dict[str, Any] = {"python": sys.executable, "jaato": {}}
    lines, notes, todo = [f"python   {sys.executable}"], list[str](), None
    try:
        library = EnvironmentPlugin(Library.named("environment")).library
        facts["library"] = {"path": library.path, "version": library.version}
        lines.append(f"library  {library.path} (version {library.version})")
    except LibraryError as error:
        cause, _, todo = str(error).rpartition("; ")
        facts["library"] = {"error": str(error)}
        lines.append(f"library  not loaded: {cause or todo}")
    if importlib.util.find_spec("jaato_server") is None:
        lines += [f"to do    {todo}"] if todo else []
        if has_clients:  # Someone who has set up another agent needs no word of jaato.
            return facts, lines if todo else []
        return facts, [*lines, *_without_jaato()]
    if not todo:
        todo, notes = _ask_jaato(library, project)
    if todo:
        facts["jaato"] = {"works": False, "to_do": todo}
        lines += ["jaato    will not use it", f"to do    {todo}"]
    else:
        facts["jaato"] = {"works": True}
        lines.append("jaato    will use it in place of its built-in")
    return facts, [*lines, *notes]
