"""The arguments of jaato-env, and its help. The library says which aspects there are."""

from __future__ import annotations

import argparse
import difflib
import os
from collections.abc import Mapping, Sequence
from typing import NoReturn

from jaato_environment import LibraryError, __version__, schema
from jaato_environment.api import Environment
from jaato_environment.clients.table import clients
from jaato_environment.terminal import printable

_PLACEHOLDERS = {"names": " [NAME...]", "command": " LINE"}
_COMMAND_NAMES = ("doctor", "hint", "mcp", "setup")
_COMMANDS = """
commands:
  setup   add the hooks to a coding agent: setup claude, codex, gemini or copilot
  hint    explain a command that went wrong: hint --status N LINE < output
  doctor  show what each agent will be told, or what to do if nothing
  mcp     serve get_environment to an MCP client, on standard input and output

A LINE of - is read from standard input. check exits with 0 if it finds no
problem, with 1 if it finds some, and with 2 after an error."""


def _aspects_help() -> str:
    try:
        rows = Environment()._aspects
    except LibraryError:
        return "aspects: unknown, as the library cannot be loaded; run jaato-env doctor\n"
    lines = []
    for name, row in rows.items():
        usage = name + ("" if row.in_all else "*") + _PLACEHOLDERS.get(row.takes or "", "")
        lines.append(f"  {usage:17}  {row.text}")
    return "\n".join(["aspects:", *lines, ""])


class Parser(argparse.ArgumentParser):
    def __init__(self) -> None:
        super().__init__(
            prog="jaato-env",
            description="Show what get_environment tells an agent about this machine.",
            formatter_class=argparse.RawDescriptionHelpFormatter,
        )
        add = self.add_argument
        add("aspect", metavar="ASPECT", nargs="?", help="or a command; see below")
        add("words", metavar="NAME", nargs="*", default=[], help="what to look up, or the LINE")
        form = self.add_mutually_exclusive_group().add_argument
        form("--json", action="store_true", help="JSON, as when piped")
        form("--text", action="store_true", help="plain text, as on a terminal")
        add("--shell", help="the shell that runs the commands: a name or a path")
        add("--workspace", metavar="DIR", help="the directory in which they run")
        ending = self.add_mutually_exclusive_group().add_argument
        ending("--status", type=int, metavar="N", help="for hint: the command's exit status")
        ending("--timed-out", action="store_true", help="for hint: it did not end in time")
        add("--client", type=str.lower, help="answer for this client's commands")
        add("--project", action="store_true", help="for setup: this folder's settings, to commit")
        add("--dry-run", action="store_true", help="for setup: only show the change")
        add("--remove", action="store_true", help="for setup: take the hooks out")
        add("--version", action="version", version=f"jaato-env {__version__}")

    def format_help(self) -> str:
        self.epilog = (_aspects_help() + _COMMANDS).replace("%", "%%")
        return super().format_help()

    def error(self, message: str) -> NoReturn:
        super().error(printable(message))

    def parse(self, argv: Sequence[str]) -> argparse.Namespace:
        # In some versions of Python, intermixed parsing takes words after -- for options.
        end = argv.index("--") if "--" in argv else len(argv)
        options, unknown = self.parse_known_intermixed_args(argv[:end])
        if unknown:
            self.error(f"unrecognized arguments: {' '.join(unknown)} (a LINE needs quotes)")
        options.words = [*options.words, *argv[end + 1 :]]
        if options.aspect is None:
            options.aspect = options.words.pop(0) if options.words else "all"
        options.aspect = options.aspect.strip().lower()
        return options

    def check_words(self, options: argparse.Namespace, rows: Mapping[str, schema.Row]) -> None:
        row = rows.get(options.aspect)
        takes = row.takes if row else None
        if options.aspect == "setup":
            if len(options.words) != 1 or options.words[0].strip().lower() not in clients():
                self.error(f"name one client: jaato-env setup {'|'.join(clients())}")
            if options.workspace and not (options.project and os.path.isdir(options.workspace)):
                self.error("for setup, --workspace names the folder of --project, which must exist")
            return
        if options.project or options.dry_run or options.remove:
            self.error("only setup takes --project, --dry-run and --remove")
        meant = difflib.get_close_matches(options.aspect, _COMMAND_NAMES, 1, 0.7)
        if not row and meant not in ([], [options.aspect]):
            self.error(f"there is no {options.aspect}; did you mean: jaato-env {meant[0]}")
        if options.aspect == "hint":
            if len(options.words) != 1:
                self.error("give one LINE in quotes, as in: jaato-env hint --status 1 make < log")
            return
        if options.status is not None or options.timed_out:
            self.error("only hint takes --status and --timed-out")
        if takes == "command" and len(options.words) != 1:
            self.error(f"give one LINE in quotes, or -, as in: jaato-env {options.aspect} 'ls -l'")
        if options.words and not takes:
            self.error(f"{options.aspect} takes no NAME; try: jaato-env tools git rg")
