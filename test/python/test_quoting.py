"""A name that enters a command stays one word of text, in every shell.

Each situation makes the advice name an awkward folder. The advice is then followed in a real shell.
It must work, and make no file: a name that is run makes one.
"""

import os
import re
import shlex
from dataclasses import dataclass

import pytest

from helpers import AWKWARD_NAMES, answer, plugin_with, program, run, write_tree
from hint_cases import Stage, commands_in, line_after
from jaato_environment import Environment

SHELLS = ["dash", "bash", "zsh"]
TOOL = {"exe": "#!/bin/sh\necho worked\n"}
VENV = {"{}/.venv/pyvenv.cfg": "", "{}/.venv/bin/python": TOOL, "{}/.venv/bin/shop": TOOL}


@dataclass
class Situation:
    line: str  # {} is the folder, here and in the names of `files`.
    files: dict


def staged(situation, name, shell, top):
    files = {path.format(name): entry for path, entry in situation.files.items()}
    stage = Stage({"shell": shell, "files": files}, top)
    os.environ.update(HOME=str(stage.directory / name), PYTHONDONTWRITEBYTECODE="1")
    return stage, situation.line.format(shlex.quote(f"./{name}"))


def check(stage, line):
    plugin = plugin_with(workspace_path=str(stage.directory), command_shell=stage.shell)
    return answer(plugin, "check", command=line)


def by_rewrite(stage, line):
    rewrite = check(stage, line).get("rewrite")
    return [rewrite] if rewrite else []


def by_fix_of_check(stage, line):
    fixes = [problem["fix"] for problem in check(stage, line)["problems"] if "fix" in problem]
    return [*fixes, line] if fixes else []


def by_hint(stage, line):
    hint = stage.hint(line)
    return [*commands_in(hint), line_after(hint, line)] if "Fix: " in (hint or "") else []


NOT_EXECUTABLE = Situation("{}/go", {"{}/go": TOOL["exe"]})
LINE_ENDS = Situation("{}/go", {"{}/go": {"exe": "#!/bin/sh\r\necho worked\r\n"}})
IN_VENV = Situation("cd {} && shop", VENV)
IN_HOME = Situation("shop", {"{}/.local/bin/shop": TOOL})
FROM_SCRIPT = Situation(
    "cd {} && sh go.sh",
    {**VENV, "{}/go.sh": "shop\n", "{}/.venv/bin/activate": "PATH=.venv/bin:$PATH\n"},
)
OWN_MODULE = Situation(
    "python3 {}/tests/a.py",
    {"{}/tests/a.py": "import shop", "{}/shop.py": "print('worked')", "{}/pyproject.toml": ""},
)
WAYS = {
    "a rewrite to a venv's program": (by_rewrite, IN_VENV),
    "a rewrite to a program at home": (by_rewrite, IN_HOME),
    "check's chmod": (by_fix_of_check, NOT_EXECUTABLE),
    "check's sed": (by_fix_of_check, LINE_ENDS),
    "a hint's sed": (by_hint, LINE_ENDS),
    "a hint's venv to activate": (by_hint, FROM_SCRIPT),
    "a hint's folder for a variable": (by_hint, OWN_MODULE),
}


@pytest.mark.parametrize("way", WAYS)
def test_advice_that_names_an_awkward_folder_works(way, tmp_path):
    advise, situation = WAYS[way]
    advised = 0
    for number, name in enumerate(AWKWARD_NAMES):
        stage, line = staged(situation, name, SHELLS[number % 3], tmp_path / str(number))
        lines = advise(stage, line)
        before = set(stage.directory.rglob("*"))
        for shell in SHELLS if lines else []:
            stage.shell = program(shell)
            results = [stage.run(each) for each in lines]
            assert results[-1] == (0, "worked\n"), (name, shell, lines, results)
        assert set(stage.directory.rglob("*")) == before, (name, lines)
        advised += bool(lines)
    # Silence is right for a name that cannot be shown, but silence alone would prove nothing.
    assert advised > len(AWKWARD_NAMES) / 2


def word_for(name, shell, folder):
    """How a hint writes the folder for that shell, if it names it."""
    write_tree(folder, {f"{name}/Makefile": ""})
    output = "make: *** No targets specified and no makefile found.  Stop.\n"
    hint = Environment(shell=shell, workspace=folder).hint("make", output=output, status=2)
    found = re.search(r"has one: (.*)\.$", hint or "")
    return found and found[1]


@pytest.mark.parametrize("shell", ["fish", "ksh", "mksh", "tcsh", "nu", "pwsh"])
def test_other_shells_read_a_name_as_it_is(shell, tmp_path):
    shell = program(shell)
    words = {n: word_for(n, shell, tmp_path / str(i)) for i, n in enumerate(AWKWARD_NAMES)}
    words = {name: word for name, word in words.items() if word}
    script = "".join(f"/usr/bin/basename -- {word}\n" for word in words.values())
    variables = {"HOME": str(tmp_path), "POWERSHELL_TELEMETRY_OPTOUT": "1"}
    assert run(shell, "-c", script, env=variables).stdout.splitlines() == list(words)
    assert len(words) > len(AWKWARD_NAMES) / 2
