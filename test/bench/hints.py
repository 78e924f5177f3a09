"""Measures hints beside the commands that they follow, and the hook beside `cat`."""

import os
import subprocess
from functools import partial
from pathlib import Path

from timing import race, real_jaato

EVENTS = Path(__file__).resolve().parents[1] / "cases/events/claude.jsonl"
FAILURES = {
    "a missing program": "python pkg0/part0/file0.py",
    "a missing module": "python3 -c 'import bs4'",
    "a wrong directory": "cd pkg0/part0 && cat pkg9/part9/last.py",
    "a missing makefile": "make",
}


def after_success():
    """The time of a quick `cli` command that works, and of looking at its result for a hint."""
    registry, session = real_jaato({"hints_after_commands": True})
    plugin = registry.get_plugin("environment")
    plugin.set_session(session)
    run = registry.get_exposed_executors()["cli_based_tool"]

    def hint(command, view):
        return plugin.enrich_tool_result("cli_based_tool", view, {"command": command}).result

    assert "[environment]" in hint("echo -e 'a\\tb';", "returncode: 0\n\n-e a\tb\n")
    figures = {}
    for command in ("ls", "ls -l /dev/null | wc -l"):
        view = "returncode: 0\n\n" + run({"command": command}).get("stdout", "")
        figures[command] = race(partial(run, {"command": command}), partial(hint, command, view))
    return figures


def write_project():
    """2,000 files in 110 folders. What the hints look for is in the last of them."""
    for number in range(1998):
        file = Path(f"pkg{number // 200}/part{number // 20 % 10}/file{number % 20}.py")
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
    Path("pkg9/part9/last.py").touch()
    Path("pkg9/Makefile").write_text("all:\n")


def after_failure():
    """The time of `ls -R` in a project, and of the hint after each failure there."""
    from jaato_environment import Environment

    write_project()
    here = Environment(shell="bash", workspace=".")
    listing = partial(subprocess.run, ["ls", "-R"], stdout=subprocess.DEVNULL)
    figures = {}
    for what, line in FAILURES.items():
        failed = subprocess.run(["bash", "-c", line], capture_output=True, text=True)
        hint = partial(here.hint, line, output=failed.stderr, status=failed.returncode)
        assert hint(), line
        figures[what] = race(listing, hint)
    return figures


def hook(program, outcome):
    """The time of `cat` and of the hook, as whole processes, on an event of Claude Code's."""
    event = EVENTS.read_text().splitlines()[1 if outcome == "success" else 2]
    Path("event.json").write_text(event.replace("$TOP", os.getcwd()))
    Path("my work").mkdir()
    command = [program, "claude"]
    said = subprocess.run(command, input=Path("event.json").read_bytes(), capture_output=True)
    assert (b"[environment]" in said.stdout) == (outcome == "failure"), said
    streams = [
        (os.POSIX_SPAWN_OPEN, 0, "event.json", os.O_RDONLY, 0),
        (os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0),
    ]
    variables = dict(os.environ)

    def run(*words):
        os.waitpid(os.posix_spawn(words[0], words, variables, file_actions=streams), 0)

    return race(partial(run, "/bin/cat"), partial(run, *command))
