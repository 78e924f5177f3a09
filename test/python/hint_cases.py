"""Runs a command for real, asks for its hint, and follows that word for word.

A case has `command`, `shell`, `with`, `without`, `venv` and `files`, as in command_cases.py, and:
  before    a line that prepares the workspace, run with the system's PATH
  home      the files in HOME
  env       more variables
  cwd       the folder of the workspace in which the command runs
  eval      true: the shell gets the line through `eval`, as in Claude Code
  hangs     true: its standard input stays open, and it is killed after a second
  says      patterns that the hint must all match. Without any, there must be no hint.
  never     a pattern that it must not match
  prints    a text that the cure prints, exiting with 0. That is the corrected line, else the fix.
  retry     true: the cure is the fix, and then the command once more
  by_hand   the cure is this line, which does what a fix in words says
  cli       true: the case also runs in a jaato turn, through `cli`
  index     true: the cure installs from PyPI, so the case is left out of the quick tests

A program that is not on the case's PATH counts as not installed. test_hint_installs.py follows the
cures that install a system package.
"""

import contextlib
import json
import os
import shlex
import signal
import subprocess

from command_cases import lay_out_path
from helpers import INDEX_VARIABLES, PROJECT, program, write_tree
from jaato_environment import Environment

FOLDER = PROJECT / "test/cases/hints"
GIT_IDENTITY = "[user]\nname = T\nemail = t@example.org\n[init]\ndefaultBranch = main\n"


def cases_of(file):
    return [json.loads(line) for line in file.read_text("utf-8").splitlines()]


class Stage:
    """The PATH, home and workspace of one case. It takes over this process's variables."""

    def __init__(self, case, top):
        self.case = case
        self.shell = program(case.get("shell", "dash"))
        path = lay_out_path({**case, "with": ["apt-get", *case.get("with", [])]}, top)
        home = write_tree(top / "home", {".gitconfig": GIT_IDENTITY, **case.get("home", {})})
        workspace = write_tree(top / "work", case.get("files", {}))
        self.directory = workspace / case.get("cwd", "")
        os.environ.update(INDEX_VARIABLES if case.get("index") else {})
        os.environ.update(case.get("env", {}), PATH=path, HOME=str(home))
        before = ["/bin/sh", "-ec", case.get("before", ":")]
        subprocess.run(
            before, cwd=workspace, env=os.environ | {"PATH": "/usr/bin:/bin"}, check=True
        )

    def run(self, line, patience=120):
        """The exit status, or None if it had to be killed; and both outputs."""
        line = f"eval {shlex.quote(line)}" if self.case.get("eval") else line
        reader, writer = os.pipe()
        with open(reader), open(writer, "w"):
            child = subprocess.Popen(
                [self.shell, "-c", line],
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
            with contextlib.suppress(ProcessLookupError):
                os.killpg(child.pid, signal.SIGKILL)
            return status, child.communicate()[0].decode(errors="replace")

    def hint(self, line):
        hangs = self.case.get("hangs", False)
        status, self.output = self.run(line, patience=1 if hangs else 120)
        assert (status is None) == hangs, self.output
        here = Environment(shell=self.shell, workspace=self.directory)
        return here.hint(line, output=self.output, status=status, timed_out=hangs)


def cure_in(hint):
    """The line that a model would type."""
    return hint.partition("Corrected: ")[2] or hint.partition("Fix: ")[2]


def lines_that_cure(case, hint):
    if "by_hand" in case:
        return [case["by_hand"]]
    return [cure_in(hint), case["command"]] if case.get("retry") else [cure_in(hint)]
