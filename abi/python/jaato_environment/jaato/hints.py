"""Reads how a command ended from the text view that jaato gives of a `cli` result.

The view is one "key: value" line for each lesser field, a blank line, and the main field: stdout
if there is any, else stderr.
"""

from __future__ import annotations

import re
import shlex
from collections.abc import Mapping
from typing import Any

from jaato_environment.jaato.commands import requires_shell
from jaato_environment.native import abi
from jaato_environment.native.instance import Outcome

_EXITED = re.compile(r"(?:stderr: ((?s:.{1,500}?))\n)?returncode: (-?\d+)\n((?:\w+: .*\n)*)\n")
_NOT_STARTED = (
    r"(?:\w+: .*\n\n)?(?:error: )?((?:cli_based_tool: executable|\[(?:Errno|WinError)) .*)"
)
_BACKGROUNDED = r"(?:\w+: .*\n)*?auto_backgrounded: True\n"
_MAX_FIELD = 500  # The view cuts a lesser field to this many characters.
_KILLED = -9  # Unless it streams the output, cli tells of a timeout only by this status.
_REFUSALS = (
    "cli containment (workspace boundary)",
    "sh: syntax error: command could not be parsed",
)


def _line(arguments: Mapping[str, Any]) -> str:
    """What cli ran. It drops the `args` list when it gives `command` to a shell."""
    command, words = arguments["command"], arguments.get("args")
    return shlex.join([command, *words]) if words and not requires_shell(command) else str(command)


def _ended(line: str, match: re.Match[str], main: str, has_time_limit: bool) -> Outcome:
    errors, status, fields = match[1] or "", int(match[2]), match[3]
    kind = abi.OUTCOME_EXITED
    if status != 0 and main.startswith(_REFUSALS):
        kind = abi.OUTCOME_REFUSED
    elif (status == _KILLED and has_time_limit) or "timed_out: True" in fields:
        kind = abi.OUTCOME_TIMED_OUT
    is_cut = len(errors) >= _MAX_FIELD or "truncated: True" in fields
    output = f"{errors}\n{main}" if errors else main  # A prompt must stay the last line.
    flags = abi.RECORD_GOT_SHELL if requires_shell(line) else abi.RECORD_GOT_NO_SHELL
    return Outcome(kind, status, line, output, flags | (abi.RECORD_CUT_OUTPUT if is_cut else 0))


def outcome(arguments: Mapping[str, Any], view: str, *, has_time_limit: bool) -> Outcome | None:
    """None for a result of another kind."""
    if match := _EXITED.match(view):
        return _ended(_line(arguments), match, view[match.end() :], has_time_limit)
    if match := re.match(_NOT_STARTED, view):
        return Outcome(abi.OUTCOME_NOT_STARTED, 0, _line(arguments), match[1])
    if re.match(_BACKGROUNDED, view):
        return Outcome(abi.OUTCOME_TIMED_OUT, 0, _line(arguments), "", abi.RECORD_STILL_RUNNING)
    return None
