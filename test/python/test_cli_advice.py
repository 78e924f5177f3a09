"""The note about jaato's `cli`, followed word for word through the real one."""

import re

import pytest

from helpers import answer, write_tree
from real_jaato import registry, run_cli

__all__ = ["registry"]  # A fixture.

PROGRAM = {"exe": "#!/bin/sh\necho ran\n"}
FILES = {"a.txt": "x\ny\n", "gradlew": PROGRAM, "sub/tool": PROGRAM}


@pytest.fixture
def note(registry, tmp_path):
    write_tree(tmp_path, FILES)
    registry.expose_tool("environment")
    registry.expose_tool("cli", {"workspace_root": str(tmp_path)})
    return answer(registry.get_plugin("environment"), "shell")["notes"][0]


def followed(note, line):
    """The line as the note tells the model to write it."""
    signs, last, ending = re.match(
        r"a line with no (.+) or final (\S+) .* with (\S+) ", note
    ).groups()
    pattern = "|".join(re.escape(sign).replace("X", r"\w") for sign in signs.split())
    return line if re.search(pattern, line) or line.endswith(last) else line + ending


def test_the_note_is_whole_in_shell_and_in_the_brief(registry, note):
    assert note.endswith("Paths outside the workspace are refused")
    assert note in answer(registry.get_plugin("environment"), "brief")


def test_each_use_that_the_note_names_fails_without_it_and_works_with_it(registry, note):
    uses = {
        "globs": ("echo *.txt", "a.txt\n"),
        "./x": ("./gradlew", "ran\n"),
        "dir/x": ("sub/tool", "ran\n"),
        "X=1": ("X=1 printenv X", "1\n"),
    }
    assert re.split(", | or ", re.search(r"; for (.*?)\. ", note)[1]) == [*uses]
    for line, output in uses.values():
        assert run_cli(registry, line).get("stdout") != output
        assert run_cli(registry, followed(note, line))["stdout"] == output


def test_following_it_harms_no_line_that_has_a_shell(registry, note, tmp_path):
    lines = {
        "cat >made <<E\ntext\nE": "",
        "cat <<E\ntext\nE": "text\n",
        "echo *.txt &": "a.txt\n",
        "echo *.txt | cat": "a.txt\n",
        "cd sub && ./tool": "ran\n",
        "echo *.txt;": "a.txt\n",
        "echo *.txt $NOTHING": "a.txt\n",
        "echo `echo *.txt`": "a.txt\n",
        "echo $(echo *.txt) ${NOTHING}": "a.txt\n",
    }
    for line, output in lines.items():
        result = run_cli(registry, followed(note, line))
        assert (result["stdout"], result["stderr"], result["returncode"]) == (output, "", 0), line
    assert (tmp_path / "made").read_text() == "text\n"


def test_it_warns_of_refused_paths_only_where_cli_refuses_them(registry, note):
    lines = ["cat /no-such-folder/file", "sed '/old/d' a.txt", "awk '/old/' a.txt"]
    for line in lines:
        assert "refused" in run_cli(registry, line)["stderr"], line
    registry.get_plugin("cli").set_workspace_path(None)
    assert "refused" not in answer(registry.get_plugin("environment"), "shell")["notes"][0]
    for line in lines:
        assert "refused" not in run_cli(registry, line)["stderr"]
