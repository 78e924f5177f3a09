"""How jaato runs a session's commands: with its `cli` plugin, else with `interactive_shell`."""

from __future__ import annotations

import math
import os
import sys
from functools import partial
from typing import Any

from jaato_environment.jaato.permissions import deny_rule
from jaato_environment.jaato.session import counters
from jaato_environment.native import abi
from jaato_environment.native.call import Call, Commands

# The notes for the model. Together they must fit the library's limit of 200 bytes. They advise an
# ending, never a prefix or a wrapper: operators' permission rules match from the start of a line.
# They advise it only for a line that has no shell yet: after a heredoc or a final & it does harm.
# Where that ending could lead past a deny rule, the bare note gives only the fact.
if sys.platform == "win32":
    _NO_SHELL_NOTE = (
        r"a line with no | < > && ; or final & gets no shell and loses each \: "
        "end it with & to use paths, %X% or built-ins"
    )
    _BARE_NOTE = r"a simple command gets no shell and loses each \: no %X% or built-ins"
else:
    _NO_SHELL_NOTE = (
        "a line with no | < > && ; $X or final & gets no shell: "
        "end it with ; for globs, ./x, dir/x or X=1"
    )
    _BARE_NOTE = "a simple command gets no shell: no globs, ./x, dir/x or X=1"
_CONFINED_NOTE = "Paths outside the workspace are refused"


def _offered(name: str, registry: Any, session: Any) -> Any:
    """The plugin of that name, if this session can use it."""
    if registry is None or not registry.is_exposed(name):
        return None
    offered = getattr(session, "_tool_plugins", None)
    return registry.get_plugin(name) if offered is None or name in offered else None


def _root(plugin: Any) -> str | None:
    """Where the plugin runs commands. If it has such a folder, it refuses paths outside it."""
    root = getattr(plugin, "_workspace_root", None)
    return root if isinstance(root, str) else None


def _time_limit(plugin: Any) -> int:
    """The seconds after which cli kills a command, if the profile's runtime_limits set any."""
    seconds = getattr(getattr(plugin, "_runtime_limits", None), "tool_timeout_seconds", None)
    return math.ceil(seconds) if isinstance(seconds, int | float) and 0 < seconds < 2**31 else 0


def requires_shell(line: str) -> bool:
    from jaato_server.shared import subprocess_runner

    return bool(subprocess_runner.requires_shell(line))


def _cli_commands(plugin: Any) -> Commands:
    build = getattr(plugin, "_build_subprocess_env", None)
    return Commands(*build()[:2]) if build else Commands(os.environ.copy())


def _interactive_commands(plugin: Any) -> Commands:
    """It builds its environment only while it spawns, so ask jaato for the same parts."""
    from jaato_server.shared import secret_scrub
    from jaato_server.shared.plugins import jaato_tools_path, workspace_home, workspace_venv

    environment = secret_scrub.scrub_env(os.environ.copy(), plugin._scrub_secret_env)
    if venv := workspace_venv.resolve_venv_path(plugin._workspace_venv, _root(plugin)):
        workspace_venv.apply_venv_to_env(environment, venv)
    if home := workspace_home.resolve_home_path(plugin._workspace_home, _root(plugin)):
        workspace_home.apply_home_to_env(environment, home)
    jaato_tools_path.apply_jaato_tools_to_env(environment)
    return Commands(environment, venv)


def _system_shell() -> str:
    """What subprocess uses for shell=True."""
    return (os.environ.get("COMSPEC") or "cmd.exe") if sys.platform == "win32" else "/bin/sh"


def call_for(registry: Any, session: Any, workspace: bytes | None, *, with_shell: bool) -> Call:
    """The call that describes this session and its commands.

    Without `with_shell`, it says only where commands run and with which variables.
    """
    read = None if session is None else partial(counters, session)
    if plugin := _offered("cli", registry, session):
        prepare = partial(_cli_commands, plugin)
        denies = deny_rule(session)
        shell, rule, flags = _system_shell(), requires_shell, abi.COMMANDS_START_AFRESH
        note = _BARE_NOTE if denies else _NO_SHELL_NOTE
    elif plugin := _offered("interactive_shell", registry, session):
        prepare = partial(_interactive_commands, plugin)
        shell, note, rule, denies, flags = None, "", None, None, abi.COMMANDS_NO_SHELL
    else:
        return Call(workspace, counters=read, context=session)
    root = _root(plugin)
    call = Call(root or workspace, None, read, prepare, context=session, denies=denies)
    call = call._replace(time_limit=_time_limit(plugin))
    if not with_shell:
        return call
    if root:
        note = f"{note}. {_CONFINED_NOTE}" if note else _CONFINED_NOTE
        flags |= abi.COMMANDS_IN_WORKSPACE
    return call._replace(
        command_shell=shell, command_note=note, gives_shell=rule, command_flags=flags
    )
