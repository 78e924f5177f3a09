"""The library's answers for a program that is not jaato, and so has no session."""

from __future__ import annotations

import json
import math
import os
import shutil
from collections.abc import Iterable, Mapping
from typing import Any, Literal, NamedTuple, overload

from jaato_environment import schema
from jaato_environment.clients import hook
from jaato_environment.clients.table import client_named
from jaato_environment.native import abi
from jaato_environment.native.instance import Call, Instance, Outcome
from jaato_environment.native.library import Library

_Path = str | os.PathLike[str]


class Reply(NamedTuple):
    """An answer as a model gets it."""

    text: str  # JSON.
    is_error: bool


def _find_shell(shell: _Path) -> str:
    """Links stay as they are: a shell acts by the name under which it is started."""
    found = shutil.which(os.path.expanduser(shell))
    if found is None:
        raise ValueError(f"the shell {os.fspath(shell)!r} is not a program here")
    return os.path.abspath(found)


def _find_workspace(workspace: _Path) -> str:
    folder = os.path.expanduser(workspace)
    try:
        if os.path.isdir(folder):
            return os.path.realpath(folder)
    except OSError:  # It is relative, and the current directory has been deleted.
        pass
    raise ValueError(f"the workspace {os.fspath(workspace)!r} is not a directory")


def _commands_of(client: str) -> hook.Commands:
    try:
        return hook.commands_of(client_named(client).name)
    except hook.HookError as error:
        raise ValueError(str(error)) from None


def _whole_seconds(time_limit: float) -> int:
    if not 0 < time_limit < 2**31:
        raise ValueError(f"the time limit {time_limit!r} is not a positive number of seconds")
    return math.ceil(time_limit)


class Environment:
    """This machine, as commands find it that run in `shell` and in `workspace`.

    `shell` is a path or a name on PATH; the default is the nearest shell among this process's
    ancestors. The default `workspace` is the current directory at each call. Raises ValueError if
    either does not exist, and LibraryError if the library cannot be loaded.

    With `client`, a name that `jaato-env setup` takes, the shell, PATH and own programs are that
    client's. `time_limit` is the seconds after which the caller stops a command.

    Every answer is worked out when it is asked for. Threads may share an instance.
    """

    def __init__(
        self,
        *,
        shell: _Path | None = None,
        workspace: _Path | None = None,
        client: str | None = None,
        time_limit: float | None = None,
    ) -> None:
        self._commands = None if client is None else _commands_of(client)
        shell = self._commands.shell if shell is None and self._commands else shell
        self.shell = None if shell is None else _find_shell(shell)
        self.workspace = None if workspace is None else _find_workspace(workspace)
        self._time_limit = 0 if time_limit is None else _whole_seconds(time_limit)
        library = Library.named("environment")
        self._instance = Instance(library, {"hints_after_commands": True})
        rows = schema.rows(library).items()
        self._need_session = {name: row for name, row in rows if row.needs_session}
        self._aspects = {name: row for name, row in rows if not row.needs_session}

    @overload
    def get(self, aspect: Literal["brief", "cwd"]) -> str: ...
    @overload
    def get(self, aspect: Literal["check"], *, command: str) -> dict[str, Any]: ...
    @overload
    def get(
        self, aspect: str | None = None, *, names: Iterable[str] = (), command: str | None = None
    ) -> Any: ...

    def get(
        self, aspect: str | None = None, *, names: Iterable[str] = (), command: str | None = None
    ) -> Any:
        """One aspect's parsed answer, or that of `all`. Raises ValueError for an error answer."""
        listed = names if isinstance(names, str) else list(names)
        reply = self.execute({"aspect": aspect, "names": listed, "command": command})
        answer = json.loads(reply.text)
        if reply.is_error:
            raise ValueError(answer["error"])
        return answer

    def execute(self, arguments: Mapping[str, Any] | None = None) -> Reply:
        """Run the tool on a model's arguments. Bad ones give an error reply, not an exception."""
        status, text = self._instance.execute(dict(arguments or {}), self._call())
        return Reply(text, status != abi.OK)

    def hint(
        self, command: str, *, output: str | bytes, status: int | None, timed_out: bool = False
    ) -> str | None:
        """One line with the cause and the cure, if the machine made the command go wrong.

        `output` is its standard output and error. `status` is None if it is unknown.
        """
        kind = abi.OUTCOME_TIMED_OUT if timed_out else abi.OUTCOME_EXITED
        flags = abi.RECORD_NO_STATUS if status is None else 0
        return self._instance.hint(Outcome(kind, status or 0, command, output, flags), self._call())

    def schema(self) -> dict[str, Any]:
        """The tool's `name`, `description` and `parameters`, to offer it to a model."""
        return schema.without_session(self._instance.schema(), self._need_session)

    def _call(self) -> Call:
        call = Call(
            workspace=self.workspace,
            command_shell=self.shell,
            time_limit=self._time_limit,
            flags=abi.CALL_NO_SESSION,
        )
        if self._commands is None:
            return call
        _, path, flags, programs = self._commands
        variables = {**os.environ, "PATH": path or ""}
        return call._replace(environment=variables, command_flags=flags, host_programs=programs)
