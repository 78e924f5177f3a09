"""Follows each sentence of the brief in real jaato, on this machine."""

import os
import re

import pytest

from helpers import INDEX_VARIABLES, answer, program, run, write_tree
from real_jaato import registry, run_cli

__all__ = ["registry"]  # A fixture.

MAKEFILE = "test: a\n\t./a\na: a.c\n\t$(CC) -o a a.c\n"
FILES = {
    "a.c": '#include <stdio.h>\nint main(void) { puts("tested"); }\n',
    "sub/empty.sh": "",
}
FORMS = {
    "[[ ]]": "[[ a ]] && echo a",
    "{a,b}": "echo {a,b}",
    "arrays": "a=(1); echo $a",
    "<()": "cat <(echo a)",
    "<<<": "cat <<<a",
    "source": "source sub/empty.sh && echo a",
    "&>": "echo a &>sub/out",
    "pipefail": "set -o pipefail; echo a",
    "$'...'": "echo $'a'",
    "echo -e": "echo -e a",
}


class Reader:
    """Each method follows the sentences that match the pattern which SENTENCES gives it."""

    def __init__(self, registry, workspace):
        self.registry, self.workspace = registry, workspace

    def output(self, line):
        """What the line prints, or None if it fails."""
        result = run_cli(self.registry, line)
        return result["stdout"] if result.get("returncode") == 0 else None

    def shell(self, name, forms):
        assert os.path.realpath("/bin/sh") == os.path.realpath(program(name))
        for form in forms.split(", "):
            in_bash = run("bash", "-c", FORMS[form], cwd=self.workspace).stdout
            assert self.output(f"{FORMS[form]};") != in_bash, form

    def final_semicolon(self):
        assert self.output("echo *.c") == "*.c\n"
        assert self.output("echo *.c;") == "a.c\n"

    def confined(self):
        assert "refused" in run_cli(self.registry, "cat /etc/os-release")["stderr"]

    def afresh(self):
        assert self.output("cd sub && export A=1 && echo $A") == "1\n"
        assert self.output("echo a$A && ls") == "a\n" + self.output("ls")

    def system(self, name, version, root):
        known = run("sh", "-c", ". /etc/os-release; echo $ID $VERSION_ID").stdout
        assert known.split() == [name, version]
        assert (self.output("id -u") == "0\n") == bool(root)

    def building(self):
        assert self.output("cc -c a.c") is not None
        assert self.output("make a") is not None

    def missing(self, names):
        for name, stand_in in re.findall(r"(\w+)(?: \(use (\w+)\))?", names):
            assert self.output(f"command -v {name};") is None
            assert not stand_in or self.output(f"{stand_in} --version")

    def python_packages(self, start):
        assert self.output(f"{start} six") is not None
        assert list(self.workspace.glob(".venv/lib/*/site-packages/six.py"))

    def testing(self, line):
        assert "tested" in self.output(line)

    def installing(self, start):
        """test_hint_installs.py installs with it, in an overlay."""
        assert self.output(f"{start} --simulate nasm") is not None

    def dash_traps(self):
        assert self.output("printf 'a\\tb';") == "a\tb"
        assert self.output("[ a = a ];") == ""
        assert self.output("[ a == a ];") is None

    def flavors(self):
        assert "mawk" in self.output("awk -W version")


SENTENCES = {
    r"Commands run in (\w+): no (.*)": Reader.shell,
    r"Note: .*end.*;.*": Reader.final_semicolon,
    r"Paths outside the workspace are refused": Reader.confined,
    r"Each command starts afresh": Reader.afresh,
    r"Linux (\w+) ([\d.]+)(?: in a container)?(, as root \(skip sudo\))?": Reader.system,
    r"Has cc and make": Reader.building,
    r"Missing: (.*)": Reader.missing,
    r"Python packages: `(.*) NAME`": Reader.python_packages,
    r"Project \(make\): test with `(.*)`": Reader.testing,
    r"Install with (.*) NAME": Reader.installing,
    r"Note: use printf, not echo -e, and = in \[ \], not ==": Reader.dash_traps,
    r"Flavors: awk = mawk": Reader.flavors,
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("makefile", "expected"), [(MAKEFILE, Reader.testing), ("", Reader.python_packages)]
)
def test_every_sentence_holds(registry, tmp_path, makefile, expected):
    write_tree(tmp_path, {**FILES, "Makefile": makefile})
    os.environ.update(INDEX_VARIABLES)
    registry.expose_tool("cli", {"workspace_root": str(tmp_path)})
    registry.expose_tool("environment")
    brief = answer(registry.get_plugin("environment"), "brief")
    print(brief)
    reader, followed = Reader(registry, tmp_path), set()
    for sentence in re.split(r"\. (?=[A-Z])", brief.removesuffix(".")):
        matches = [(re.fullmatch(key, sentence), method) for key, method in SENTENCES.items()]
        matches = [(match, method) for match, method in matches if match]
        assert matches, f"nothing follows: {sentence}"
        for match, method in matches:
            method(reader, *match.groups())
            followed.add(method)
    assert followed >= {Reader.afresh, Reader.building, expected}
