"""Runs a command for real, asks for its hint, and follows that word for word.

A case has `command`, `shell`, `with`, `without`, `venv` and `files`, as in command_cases.py, and:
  before    a line that prepares the workspace, run with the system's PATH
  home      the files in HOME
  env       more variables
  cwd       the folder of the workspace in which the command runs
  eval      true: the shell gets the line through `eval`, as in Claude Code
  hangs     true: its standard input stays open, and it is killed after a second
  limit     true: the host also tells of that time limit
  sandbox   "workspace" or "read-only": it runs in such a one with no network, and the host says so
  says      patterns that the hint must all match. Without any, there must be no hint.
  never     a pattern that it must not match
  then      the line to type next. Without it, that is the command as the fix says to change it.
  prints    a text that this line prints, exiting with 0
  cli       true: the case also runs in a jaato turn, through `cli`
  installs  "index" or "system": where the fix fetches from. Only a slow test then runs it.

A fix that is a command is always run, twice. A program that is not on the case's PATH counts as
not installed.
"""

import contextlib
import json
import os
import re
import shlex
import signal
import subprocess

from command_cases import lay_out_path
from helpers import INDEX_VARIABLES, PROJECT, program, write_tree
from jaato_environment.native import abi
from jaato_environment.native.instance import Call, Instance, Outcome
from jaato_environment.native.library import Library

FOLDER = PROJECT / "test/cases/hints"
GIT_IDENTITY = "[user]\nname = T\nemail = t@example.org\n[init]\ndefaultBranch = main\n"
SANDBOXES = {
    None: 0,
    "workspace": abi.COMMANDS_NO_NETWORK | abi.COMMANDS_WRITE_WORKSPACE,
    "read-only": abi.COMMANDS_NO_NETWORK | abi.COMMANDS_READ_ONLY,
}


def cases_of(file):
    return [json.loads(line) for line in file.read_text("utf-8").splitlines()]


def end_session(leader):
    """Kill all that a line started. Its process group is not enough, as `timeout` leaves that."""
    for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
        with contextlib.suppress(ProcessLookupError):
            if os.getsid(pid) == leader:
                os.killpg(os.getpgid(pid), signal.SIGKILL)


class Stage:
    """The PATH, home and workspace of one case. It takes over this process's variables."""

    def __init__(self, case, top):
        self.case = case
        self.shell = program(case.get("shell", "dash"))
        path = lay_out_path({**case, "with": ["apt-get", *case.get("with", [])]}, top)
        home = write_tree(top / "home", {".gitconfig": GIT_IDENTITY, **case.get("home", {})})
        workspace = write_tree(top / "work", case.get("files", {}))
        self.directory = workspace / case.get("cwd", "")
        os.environ.update(INDEX_VARIABLES if "installs" in case else {})
        os.environ.update(case.get("env", {}), PATH=path, HOME=str(home))
        before = ["/bin/sh", "-ec", case.get("before", ":")]
        variables = os.environ | {"PATH": f"/usr/bin:/bin:{path}"}
        subprocess.run(before, cwd=workspace, env=variables, check=True)

    def in_sandbox(self):
        """The start of a command that runs as Codex would run it."""
        start = [program("bwrap"), "--ro-bind", "/", "/", "--dev", "/dev", "--unshare-net"]
        writable = ["--bind", self.directory, self.directory]
        return start + writable * (self.case["sandbox"] == "workspace")

    def run(self, line, patience=120, start=()):
        """The exit status, or None if it had to be killed; and both outputs."""
        line = f"eval {shlex.quote(line)}" if self.case.get("eval") else line
        reader, writer = os.pipe()
        with open(reader), open(writer, "w"):
            child = subprocess.Popen(
                [*start, self.shell, "-c", line],
                cwd=self.directory,
                stdin=reader if self.case.get("hangs") else subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )
            status = None
            with contextlib.suppress(subprocess.TimeoutExpired):
                child.communicate(timeout=patience)
                status = child.returncode
            end_session(child.pid)
            return status, child.communicate()[0].decode(errors="replace")

    def hint(self, line):
        hangs = self.case.get("hangs", False)
        start = self.in_sandbox() if "sandbox" in self.case else []
        status, self.output = self.run(line, 1 if hangs else 120, start)
        assert (status is None) == hangs, self.output
        call = Call(
            workspace=self.directory,
            command_shell=self.shell,
            command_flags=SANDBOXES[self.case.get("sandbox")],
            time_limit=int(self.case.get("limit", 0)),
        )
        kind = abi.OUTCOME_TIMED_OUT if hangs else abi.OUTCOME_EXITED
        instance = Instance(Library.named("environment"), {"hints_after_commands": True})
        return instance.hint(Outcome(kind, status or 0, line, self.output), call)


def fix_in(hint):
    return hint.partition("Fix: ")[2].partition(" | ")[0] if hint else ""


def commands_in(hint):
    """Each fix that is a command. A hint may have several parts, and a command a pipe."""
    parts = re.split(r" \| (?=[^|]*\. Fix: )", hint or "")
    return [fix for part in parts if is_command(fix := part.partition("Fix: ")[2])]


def is_command(fix):
    """A fix in words starts with a verb. Any other is run, so a new verb fails loudly."""
    verbs = """activate add ask change commit compare end give if install join leave let put quote
        run set start take use write"""
    return bool(fix) and fix.split()[0].rstrip(":") not in verbs.split()


def line_after(hint, line):
    """What a model makes of its line when it reads a fix in words."""
    fix = fix_in(hint)
    word = hint.removeprefix("[environment] ").partition(": ")[0]
    if found := re.fullmatch(r"activate (.*) in the same command", fix):
        return f". {found[1]}/bin/activate && {line}"
    if found := re.fullmatch(r"put (.*) on (\w+) in the same command", fix):
        return f'export {found[2]}="$(cd {found[1]} && pwd):${found[2]}" && {line}'
    if found := re.fullmatch(r"use ('\[(.)](.*)') as the pattern", fix):
        return re.sub(f"'?{re.escape(found[2] + found[3])}'?", found[1], line)
    if found := re.fullmatch(r"(?:use|quote it:) (.*?)(?:, and end the line with (;))?", fix):
        old = word if "/bin/python" not in found[1] else re.search(r"\S*python3?\b", line)[0]
        return line.replace(old, found[1]) + (found[2] or "")
    if found := re.fullmatch(r"run `(.*)` to make it a dependency", fix):
        return f"{found[1]} && {line}"
    if found := re.fullmatch(r"start it alone in the background, with (.*)", fix):
        return f"{line} {found[1]}"
    if fix == "ask the user to approve the command that needs it":
        return line  # Which then runs outside the sandbox.
    if fix == "end the first line with ;":
        return f"{line};"
    assert is_command(fix), f"the case needs `then`: {hint}"
    return line
