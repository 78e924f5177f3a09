"""What a host passes to one call, and the structs and callbacks that carry it to the library."""

from __future__ import annotations

import os
from collections.abc import Callable, Mapping
from ctypes import byref, string_at
from typing import Any, NamedTuple

from jaato_environment.native import abi, callbacks, values
from jaato_environment.native.counters import Snapshot


class Commands(NamedTuple):
    """jaato_commands: the variables that the agent's commands get."""

    environment: Mapping[str, str]
    pending_venv: values.Path | None = None


class Call(NamedTuple):
    """jaato_call: what belongs to one call. The header describes each field."""

    workspace: values.Path | None = None
    environment: Mapping[str, str] | None = None  # None stands for os.environ.
    counters: Callable[[int], Mapping[str, object]] | None = None  # Takes an abi.GROUP_*.
    prepare_commands: Callable[[], Commands] | None = None
    command_shell: values.Path | None = None
    command_note: str | None = None
    gives_shell: Callable[[str], bool] | None = None
    command_flags: int = 0
    context: Any = None  # Handed on to the host's aspects.
    host_programs: str | None = None
    denies: Callable[[str], bool] | None = None  # It raises if it cannot tell.
    time_limit: int = 0
    flags: int = 0


class Aspect(NamedTuple):
    """jaato_aspect. `answer` takes Call.context, the detail, and whether it is a part of `all`."""

    name: str
    description: str
    answer: Callable[[Any, str, bool], object]
    flags: int = 0


NO_CALL = Call()


def _verdict(rule: Callable[[str], bool], address: int, length: int) -> bytes:
    return b"true" if rule(string_at(address, length).decode(errors="replace")) else b"false"


class Frame(callbacks.Receiver):
    """The structs of one running call. It keeps alive all that they point to."""

    def __init__(self) -> None:
        super().__init__()
        self.call: Any = NO_CALL
        self.struct, self.text = abi.Call(), abi.Text()
        self.struct_address, self.text_address = byref(self.struct), byref(self.text)
        self._snapshot = Snapshot(_BEGIN)

    def load(self, call: Call) -> None:
        self.call, struct = call, self.struct
        if call.environment is None:
            struct.environment = values.process_variables()
        else:
            struct.environment = values.variables(call.environment)
        struct.session = self._snapshot.session if call.counters else None
        struct.workspace = os.fsencode(call.workspace) if call.workspace else None
        struct.command_shell = os.fsencode(call.command_shell) if call.command_shell else None
        struct.command_note = call.command_note.encode() if call.command_note else None
        struct.pending_venv = None
        struct.prepare_commands = _PREPARE_COMMANDS if call.prepare_commands else _NO_PREPARATION
        struct.gives_shell = _GIVES_SHELL if call.gives_shell else _NO_RULE
        struct.command_flags = call.command_flags
        struct.host_programs = os.fsencode(call.host_programs) if call.host_programs else None
        struct.denies = _DENIES if call.denies else _NO_RULE
        struct.time_limit = call.time_limit
        struct.flags = call.flags

    def put_commands(self, struct: abi.Call | abi.Commands) -> None:
        environment, venv = self.call.prepare_commands()
        struct.environment = values.variables(environment)
        struct.pending_venv = os.fsencode(venv) if venv else None

    def _begin(self, _context: int, group: int) -> bytes:
        self._snapshot.fill(group, self.call.counters(group))
        return b""

    def _prepare_commands(self, _context: int, address: int) -> bytes:
        self._commands = abi.Commands.from_address(address)
        self.put_commands(self._commands)
        return b""

    def _gives_shell(self, _context: int, line: int, length: int) -> bytes:
        return _verdict(self.call.gives_shell, line, length)

    def _denies(self, _context: int, command: int, length: int) -> bytes:
        return _verdict(self.call.denies, command, length)

    def _answer(self, aspect: Aspect, address: int) -> bytes:
        query = abi.Query.from_address(address)
        value = aspect.answer(self.call.context, query.detail.decode(), bool(query.in_all))
        return values.answer_json(value)


_BEGIN = callbacks.callback(abi.Begin, Frame._begin)
_PREPARE_COMMANDS = callbacks.callback(abi.PrepareCommands, Frame._prepare_commands)
_GIVES_SHELL = callbacks.callback(abi.LineRule, Frame._gives_shell)
_DENIES = callbacks.callback(abi.LineRule, Frame._denies)
_ANSWER = callbacks.callback(abi.Answer, Frame._answer)
_NO_PREPARATION, _NO_RULE = abi.PrepareCommands(), abi.LineRule()  # Null pointers.


def aspect_struct(aspect: Aspect) -> abi.Aspect:
    """It holds the address of `aspect`, which must outlive the instance."""
    return abi.Aspect(
        flags=aspect.flags,
        name=aspect.name.encode(),
        description=aspect.description.encode(errors="replace"),
        context=aspect,
        answer=_ANSWER,
    )
