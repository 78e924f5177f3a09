"""The jaato-env command."""

from __future__ import annotations

import importlib.util
import json
import os
import shlex
import shutil
import signal
import sys
from argparse import Namespace
from collections.abc import Sequence
from typing import NoReturn

from jaato_environment import LibraryError, create_plugin, terminal
from jaato_environment.api import Environment, Reply
from jaato_environment.clients.hook import HookError
from jaato_environment.clients.table import client_named
from jaato_environment.native import values
from jaato_environment.options import Parser
from jaato_environment.table import Layout

MCP_REQUIREMENT = "mcp>=2.4,<3"
_MCP_PYTHON = (3, 11)  # What that requirement needs.
# Far past the library's limit, which then refuses the line. It only keeps endless input finite.
_MAX_INPUT = 2**20


class _CommandError(Exception):
    """Ends the command, with its message on standard error."""


def _write(text: str) -> None:
    try:
        terminal.write(text)
    except OSError as error:
        raise _CommandError(f"cannot write the answer: {error.strerror}") from None


def _wants_text(options: Namespace) -> bool:
    return bool(options.text or (sys.stdout.isatty() and not options.json))


def _show(reply: Reply, options: Namespace) -> None:
    if not _wants_text(options):
        _write(terminal.printable_json(reply.text) if sys.stdout.isatty() else reply.text)
    elif reply.is_error:
        terminal.complain(json.loads(reply.text)["error"])
    else:
        layout = Layout(terminal.width(), terminal.wants_color())
        _write(layout.render(options.aspect or "all", json.loads(reply.text)))


def _as_in_jaato(environment: Environment, aspect: str) -> Reply:
    """Scripts rely on the JSON of `all` having jaato's aspects, though there is no session."""
    plugin = create_plugin()
    plugin.initialize({"workspace_path": environment.workspace, "command_shell": environment.shell})
    text = plugin.get_executors()["get_environment"]({"aspect": aspect})
    answer = json.loads(text)
    return Reply(text, isinstance(answer, dict) and "error" in answer)


def _ask(environment: Environment, options: Namespace) -> int:
    is_all = options.aspect in ("all", "")
    if _wants_text(options) if is_all else options.aspect in environment._aspects:
        reply = environment.execute({"aspect": options.aspect, "names": options.words})
    else:
        reply = _as_in_jaato(environment, options.aspect)
    _show(reply, options)
    return 1 if reply.is_error else 0


def _read_line() -> bytes:
    try:
        if sys.stdin is None:
            raise _CommandError("cannot read the line: standard input is closed")
        return sys.stdin.buffer.read(_MAX_INPUT).removesuffix(b"\n").removesuffix(b"\r")
    except OSError as error:
        raise _CommandError(f"cannot read the line: {error.strerror}") from None


def _check(environment: Environment, options: Namespace) -> int:
    (word,) = options.words
    given = _read_line() if word == "-" else os.fsencode(word)
    line = given.decode(errors="replace")
    reply = environment.execute({"aspect": "check", "command": line})
    verdict = json.loads(reply.text)
    # JSON cannot carry bytes that are not UTF-8, so the rewrite would be another command.
    if line.encode() != given and verdict.pop("rewrite", None):
        reply = reply._replace(text=values.to_json(verdict).decode())
    _show(reply, options)
    return 2 if reply.is_error else 1 if verdict["problems"] else 0


def _read_output() -> bytes:
    """The start and the end of standard input, which is all that a hint reads."""
    if sys.stdin is None or sys.stdin.isatty():
        return b""
    try:
        start, end = sys.stdin.buffer.read(_MAX_INPUT), b""
        while piece := sys.stdin.buffer.read(_MAX_INPUT):
            end = (end + piece)[-_MAX_INPUT:]
    except OSError as error:
        raise _CommandError(f"cannot read the output: {error.strerror}") from None
    return start + end


def _hint(environment: Environment, options: Namespace) -> int:
    (line,) = options.words
    output, status = _read_output(), options.status
    if hint := environment.hint(line, output=output, status=status, timed_out=options.timed_out):
        _write(hint)
    return 0


def _install_command(requirement: str) -> str:
    """For this very Python. The environments that uv makes have no pip."""
    if importlib.util.find_spec("pip"):
        words = [sys.executable, "-m", "pip", "install", requirement]
    elif shutil.which("uv"):
        words = ["uv", "pip", "install", "--python", sys.executable, requirement]
    else:
        words = ["pip", "--python", sys.executable, "install", requirement]
    if sys.platform == "win32":  # cmd knows only double quotes.
        return " ".join(f'"{word}"' if " " in word or "<" in word else word for word in words)
    return shlex.join(words)


def _with_login_shell(environment: Environment) -> Environment:
    """A client may start its servers through `sh -c`, so their ancestors say little."""
    try:
        login = Environment(shell=os.environ.get("SHELL", ""), workspace=environment.workspace)
    except ValueError:
        return environment
    return login if "syntax" in login.get("shell") else environment  # Not so for nologin.


def _serve(environment: Environment, client: str | None) -> NoReturn:
    if sys.version_info < _MCP_PYTHON:
        raise _CommandError("the server needs Python 3.11 or later, as the mcp package does")
    try:
        from jaato_environment.mcp_server import serve
    except ImportError as error:
        install = _install_command(MCP_REQUIREMENT)
        raise _CommandError(f"the server needs the mcp package ({error}); run: {install}") from None
    if sys.stdin is None:
        raise _CommandError("cannot serve: standard input is closed")
    from jaato_environment.clients.doctor import is_set_up

    # A client's hooks give the brief already, and again after its context is compacted.
    has_brief = bool(client and is_set_up(client_named(client), environment.workspace))
    serve(environment if environment.shell else _with_login_shell(environment), has_brief=has_brief)


def _doctor(options: Namespace) -> int:
    from jaato_environment.doctor import report

    facts, lines = report(options.workspace)
    _write(json.dumps(facts) if options.json else "\n".join(map(terminal.printable, lines)))
    return 0 if facts["healthy"] else 1


def _setup(options: Namespace) -> int:
    from jaato_environment.clients.settings import SettingsError
    from jaato_environment.clients.setup import set_up

    client = client_named(options.words[0].strip().lower())
    project = (options.workspace or ".") if options.project else None
    try:
        lines, is_done = set_up(client, project, remove=options.remove, dry_run=options.dry_run)
    except SettingsError as error:
        raise _CommandError(f"{error}; nothing was changed") from None
    _write("\n".join(terminal.printable(line, keep="\t") for line in lines))
    return 0 if is_done else 1


def _run(parser: Parser, options: Namespace) -> int:
    if sys.stdout is None:
        raise _CommandError("cannot write the answer: standard output is closed")
    if options.aspect in ("doctor", "setup"):
        parser.check_words(options, {})
        return (_doctor if options.aspect == "doctor" else _setup)(options)
    try:
        environment = Environment(
            shell=options.shell, workspace=options.workspace, client=options.client
        )
    except ValueError as error:
        parser.error(str(error))
    parser.check_words(options, environment._aspects)
    if options.aspect == "mcp":
        _serve(environment, options.client)
    return {"check": _check, "hint": _hint}.get(options.aspect, _ask)(environment, options)


def _end_quietly_on_signals() -> None:
    """As a C program does: at once, even in a call that waits, and with no traceback."""
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:  # Not if it is ignored.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    if sys.platform != "win32":
        signal.signal(signal.SIGPIPE, signal.SIG_DFL)


def main(argv: Sequence[str] | None = None) -> int:
    _end_quietly_on_signals()
    parser = Parser()
    options = parser.parse(sys.argv[1:] if argv is None else argv)
    try:
        return _run(parser, options)
    except (_CommandError, HookError, LibraryError) as error:
        terminal.complain(str(error))
        return 2 if options.aspect == "check" else 1  # For check, 1 means problems in the line.
