"""Judges `check` by really running a command, in a new folder and on a PATH of its own.

A case has:
  command   the line; it must be harmless
  output    what its author expects on standard output
  shell     dash (the default), bash, zsh, ksh, mksh, or cli for jaato's own tool
  busybox   true: the utilities are BusyBox's
  with      programs added to the usual ones on PATH; `without` takes some off
  venv      true: an empty venv without pip is first on PATH
  files     the workspace, as for write_tree
  kind      the kinds of problem that count as right, if the command fails
  rewrite   true: the answer must have a rewrite
  may_miss  true: `check` may also say nothing of this failure
  hinted    true: where it says nothing, a hint must follow the failure

A command works if it exits with 0 and prints `output`. Then there must be no problem. Every
rewrite is run too, and must work.
"""

import os
import subprocess
from functools import cache

from helpers import SHADOW, answer, plugin_with, program, run, write_tree
from jaato_environment import Environment

UTILITIES = """awk basename cat chmod cp cut date diff dirname du echo env expr find grep head ln
    ls mkdir mv od rm sed seq sleep sort stat tail tar tee timeout touch tr true uniq wc xargs"""
USUAL = f"{UTILITIES} bash sh python3"
GOOD_VERDICTS = ("caught", "rightly quiet")


@cache
def jaato_registry():
    from jaato import PluginRegistry

    os.environ.update(SHADOW)
    registry = PluginRegistry()
    registry.discover()
    registry.expose_tool("cli")
    registry.expose_tool("environment")
    return registry


def lay_out_path(case, top):
    folders = [top / "bin"]
    folders[0].mkdir(parents=True)
    for name in {*USUAL.split(), *case.get("with", [])} - {*case.get("without", [])}:
        is_applet = case.get("busybox") and name in UTILITIES.split()
        target = "busybox" if is_applet else {"awk": "mawk", "sh": "dash"}.get(name, name)
        (folders[0] / name).symlink_to(program(target))
    if case.get("venv"):
        run(program("python3"), "-m", "venv", "--without-pip", top / "venv")
        folders.insert(0, top / "venv/bin")
    return ":".join(map(str, folders))


class Machine:
    """The PATH and the workspace of one case. It takes over this process's variables."""

    def __init__(self, case, top):
        self.case, self.top = case, top
        self.registry = jaato_registry() if case.get("shell") == "cli" else None
        self.shell = None if self.registry else program(case.get("shell", "dash"))
        path = lay_out_path(case, top)
        os.environ.clear()
        os.environ.update(PATH=path, HOME=str(top), TZ="UTC", PYTHONDONTWRITEBYTECODE="1")
        self.start_afresh("work")

    def start_afresh(self, folder):
        self.workspace = str(write_tree(self.top / folder, self.case.get("files", {})))
        if self.registry:
            self.registry.set_workspace_path(self.workspace)

    def check(self, command):
        if self.registry:
            plugin = self.registry.get_plugin("environment")
        else:
            plugin = plugin_with(workspace_path=self.workspace, command_shell=self.shell)
        return answer(plugin, "check", command=command)

    def run(self, command):
        """The exit status and the standard output."""
        if self.registry:
            result = self.registry.get_exposed_executors()["cli_based_tool"]({"command": command})
            result = result[1] if isinstance(result, tuple) else result
            return result.get("returncode"), result.get("stdout")
        done = self.start(command, capture_output=True)
        return done.returncode, done.stdout

    def start(self, command, **outputs):
        options = {"input": "", "errors": "replace", "timeout": 60, **outputs}
        return subprocess.run([self.shell, "-c", command], cwd=self.workspace, **options)

    def hint(self, command):
        done = self.start(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        here = Environment(shell=self.shell, workspace=self.workspace)
        return here.hint(command, output=done.stdout, status=done.returncode)

    def works(self, command):
        return self.run(command) == (0, self.case["output"])


def verdict(case, top):
    """One of GOOD_VERDICTS, or what is wrong; and the answer of `check`."""
    machine = Machine(case, top)
    found = machine.check(case["command"])
    kinds = {problem["kind"] for problem in found["problems"]}
    if machine.works(case["command"]):
        return "false alarm" if kinds else "rightly quiet", found
    if "kind" not in case:
        return "the case is wrong", found
    if not kinds & set(case["kind"].split()):
        return "wrong kind" if kinds else "missed", found
    if "rewrite" not in found:
        return "no rewrite" if case.get("rewrite") else "caught", found
    machine.start_afresh("again")
    return "caught" if machine.works(found["rewrite"]) else "bad rewrite", found
