"""An instance of a library, and the one way to call it.

    instance = Instance(Library.named("environment"), {"command_shell": "/bin/bash"})
    answer = instance.execute({"aspect": "tools"}, Call(workspace="/src/project"))

Any thread may call at any time, also from a callback or a signal handler.
"""

from __future__ import annotations

import json
import weakref
from collections.abc import Mapping, Sequence
from ctypes import POINTER, byref, c_void_p, pointer
from typing import Any, NamedTuple

from jaato_environment.native import abi, callbacks, values
from jaato_environment.native.call import NO_CALL, Aspect, Call, Frame, aspect_struct
from jaato_environment.native.library import Library

__all__ = ["Answer", "Aspect", "Call", "Instance", "Outcome"]


class Outcome(NamedTuple):
    """jaato_outcome: a command that the host has run or refused."""

    kind: int  # An abi.OUTCOME_*.
    exit_status: int
    command: str
    output: str | bytes
    flags: int = 0  # abi.RECORD_*.


class Answer(NamedTuple):
    status: int  # abi.OK, or a failure; the text then is {"error": ...}.
    text: str  # JSON.

    def value(self) -> Any:
        """The parsed text. Raises ValueError or MemoryError for a failure."""
        if self.status == abi.NO_MEMORY:
            raise MemoryError(self.text)
        if self.status != abi.OK:
            raise ValueError(
                json.loads(self.text)["error"] if self.text else f"status {self.status}"
            )
        return None if self.text in ("", "null") else json.loads(self.text)


def _refusal(error: str, hint: str) -> Answer:
    return Answer(abi.ERROR, values.to_json({"error": error, "hint": hint}).decode())


def _both_ends(output: str | bytes) -> bytes:
    """A plugin reads only the start and the end of a long output, so the middle is not copied."""
    kept = 2**16
    if len(output) > 2 * kept:
        return _both_ends(output[:kept]) + b"\n" + _both_ends(output[-kept:])
    return output.encode(errors="replace") if isinstance(output, str) else bytes(output)


# A frame takes far longer to build than a call takes to run. Each running call has one to itself.
_idle_frames: list[Frame] = []


class Instance:
    """Destroyed with its last reference. Every call holds one, so `destroy` is exclusive."""

    def __init__(
        self,
        library: Library,
        config: Mapping[str, Any] | None = None,
        aspects: Sequence[Aspect] = (),
    ) -> None:
        """Raises ValueError for a config or an aspect that the library refuses."""
        self.library = library
        self.aspects = tuple(aspects)  # Kept alive, as the library holds their addresses.
        structs = [*map(aspect_struct, self.aspects)]
        encoded = values.config_json(config or {})
        setup = abi.Setup(
            config=encoded,
            config_length=len(encoded),
            aspects=(POINTER(abi.Aspect) * len(structs))(*map(pointer, structs)),
            aspect_count=len(structs),
        )
        self._handle = c_void_p()
        self._prepares_commands = library.descriptor.flags & abi.PLUGIN_PREPARES_COMMANDS
        self._enter(library.descriptor.create, None, byref(setup), byref(self._handle)).value()
        destroy = weakref.finalize(self, abi.Procedure(library.descriptor.destroy), self._handle)
        destroy.atexit = False  # At exit, a daemon thread may still be in a call.

    def execute(self, arguments: object = None, call: Call = NO_CALL, tool: int = 0) -> Answer:
        """Run one of the library's tools. Bad arguments give a failed Answer, not an exception."""
        try:
            encoded = values.to_json(arguments)
        except RecursionError:
            return _refusal("Invalid arguments: past the limit of 32 levels", "Nest less.")
        except (TypeError, ValueError) as error:
            return _refusal(
                f"Invalid arguments: {values.describe(error)}", "Pass only JSON values."
            )
        function = self.library.tools[tool].execute
        return self._enter(function, call, encoded, min(len(encoded), 2**31 - 1))

    def schema(self, tool: int = 0) -> Any:
        """The tool's name, description and parameters, with this instance's aspects."""
        row = self.library.tools[tool]
        if not row.describe:
            return json.loads(row.schema)
        return self._enter(row.describe, None, self._handle).value()

    def instructions(self, call: Call = NO_CALL) -> str | None:
        """Text for the system prompt, if there is any. Raises as Answer.value does."""
        return self._optional_text(self.library.descriptor.instructions, call)

    def hint(self, outcome: Outcome, call: Call = NO_CALL) -> str | None:
        """A line to append to a command's result, if there is any. Raises as Answer.value does."""
        command = outcome.command.encode(errors="surrogatepass")
        output = _both_ends(outcome.output)
        struct = abi.Outcome()
        struct.kind, struct.exit_status = outcome.kind, outcome.exit_status
        struct.command, struct.command_length = command, len(command)
        struct.output, struct.output_length = output, len(output)
        struct.flags = outcome.flags
        return self._optional_text(self.library.descriptor.hint, call, byref(struct))

    def _optional_text(self, function: int | None, call: Call, *parameters: object) -> str | None:
        text = self._enter(function, call, *parameters).value() if function else None
        return text if isinstance(text, str) else None

    def _enter(self, function: int, call: Call | None, *parameters: object) -> Answer:
        """The one way into the library. With a call, the instance and the call are passed first."""
        try:
            frame = _idle_frames.pop()
        except IndexError:
            frame = Frame()
        frame.load(call or NO_CALL)
        if call:
            parameters = (self._handle, frame.struct_address, *parameters)
            if call.prepare_commands and not self._prepares_commands:
                try:
                    frame.put_commands(frame.struct)
                except Exception as error:
                    if callbacks.is_interrupt(error):
                        raise
                    problem = f"The commands' environment is unknown: {values.describe(error)}"
                    return _refusal(problem, "Correct the host's config for commands.")
        try:
            status = frame.enter(abi.Function(function), *parameters, frame.text_address)
            text = (frame.text.data or b"").decode(errors="replace")  # JSON holds no NUL.
        finally:
            self.library.release(frame.text_address)
        frame.call = NO_CALL  # An idle frame must not keep the host's session alive.
        _idle_frames.append(frame)
        return Answer(status, text)
