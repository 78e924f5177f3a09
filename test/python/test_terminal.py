"""What the command line shows on a real terminal."""

import contextlib
import fcntl
import json
import os
import pty
import re
import struct
import subprocess
import sys
import termios

import pytest

from helpers import ORIGINAL_ENVIRONMENT, SCRIPT, command_line, repository, write_tree
from jaato_environment import Environment
from jaato_environment.table import Layout

STEERING = "a\x1b[2J\x9b\x7f\u202e\U000e0041\n"
ESCAPED = r"a\x1b[2J\x9b\x7f\u202e\U000e0041\n"


def on_terminal(*words, columns=80, cwd=None, **variables):
    """The exit status, and all that the terminal got."""
    primary, terminal = pty.openpty()
    fcntl.ioctl(terminal, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    search = {"JAATO_NATIVE_PLUGIN_PATH": ORIGINAL_ENVIRONMENT.get("JAATO_NATIVE_PLUGIN_PATH", "")}
    streams = dict.fromkeys(["stdin", "stdout", "stderr"], terminal)
    process = subprocess.Popen(
        command_line(*words), env={**os.environ, **search, **variables}, cwd=cwd, **streams
    )
    os.close(terminal)
    shown = b""
    with contextlib.suppress(OSError):  # Linux's way to say that the other side has closed.
        while chunk := os.read(primary, 65536):
            shown += chunk
    os.close(primary)
    return process.wait(), shown.decode().replace("\r\n", "\n").removesuffix("\n")


def test_all_is_grouped_by_aspect_and_needs_no_session(tmp_path):
    status, table = on_terminal()
    assert status == 0
    assert re.findall(r"^\S+", table, re.M) == list(Environment().get())
    assert re.match(r"os\n  type +linux\n", table)
    assert re.search(r"^terminal\n  interactive +yes$", table, re.M)
    assert f"\n\ncwd\n  {tmp_path}\n\n" in table


def test_one_aspect_fits_the_terminal():
    assert re.search(r"^memory_bytes +[\d.]+ [GM]iB$", on_terminal("resources")[1], re.M)
    for aspect in ("tools", "brief"):
        lines = on_terminal(aspect, columns=50)[1].splitlines()
        # A fix is never wrapped, so that it can be copied.
        assert 40 < max(len(line) for line in lines if not line.startswith("fixes.")) <= 50


def test_a_command_is_never_wrapped():
    command = "python3 -m venv .venv && .venv/bin/python -m pip install"
    table = Layout(30, color=False).render("python", {"install": command, "notes": [command]})
    first, *others = table.splitlines()
    assert (first, len(others)) == (f"install  {command}", 3)


def test_problems_are_readable():
    line = "echo -e 'a\\tb'\ntrue"
    verdict = Environment(shell="dash").get("check", command=line)
    (problem,) = verdict["problems"]
    expected = f"echo -e (syntax, fails silently)\n  why  {problem['why']}\n  fix  {problem['fix']}"
    expected += f"\n\nCorrected line:\n{verdict['rewrite']}"
    assert on_terminal("check", "--shell", "dash", line) == (1, expected)
    assert on_terminal("check", "--shell", "dash", "true") == (0, "No problems found.")


def test_a_script_s_missing_modules():
    path = os.path.dirname(sys.executable)
    status, shown = on_terminal("check", "python3 -c 'import no_a, json, no_b'", PATH=path)
    assert status == 1
    assert re.match(r".* \(module\)\n  why  ", shown)
    assert ("no_a" in shown, "json" in shown, "no_b" in shown) == (True, False, True)
    assert re.search(r"^found +json$", on_terminal("python", "json", PATH=path)[1], re.M)


def test_it_says_what_it_could_not_judge():
    status, shown = on_terminal("check", "--shell", "dash", "echo $(" * 500 + ")" * 500)
    assert status == 0
    assert re.search(r"could not be judged.\n\nnotes  \w", shown)


def test_an_error_is_one_line():
    assert on_terminal("context") == (1, "jaato-env: Session not available.")


@pytest.mark.parametrize("words", [["check", "nothing"], ["tools", "nothing"], []], ids=str)
def test_color_changes_nothing_else(words):
    plain = on_terminal(*words, TERM="xterm", NO_COLOR="1")[1]
    colored = on_terminal(*words, TERM="xterm", NO_COLOR="")[1]
    assert "\x1b" not in plain + on_terminal(*words, TERM="dumb")[1]
    assert "\x1b[" in colored
    assert re.sub(r"\x1b\[[\d;]+m", "", colored).splitlines()[:9] == plain.splitlines()[:9]


def test_the_machine_s_text_cannot_steer_the_terminal(tmp_path):
    write_tree(tmp_path / STEERING, {STEERING[:-1]: SCRIPT})
    assert on_terminal("cwd", cwd=STEERING)[1] == f"{tmp_path}/{ESCAPED}"
    for words in (
        [],
        ["tools", STEERING],
        ["check", "--shell", "dash", f"echo -e 'a\\tb{STEERING}'"],
        ["check", f"'{STEERING}'"],
        ["--workspace", f"no{STEERING}"],
        [STEERING],
    ):
        shown = on_terminal(*words, cwd=STEERING, PATH=f"{tmp_path}/{STEERING}:/usr/bin:/bin")[1]
        assert shown.replace("\n", "").isprintable(), words
        assert "u202e" in shown or words[0] == "check"


def test_json_on_a_terminal_is_escaped_and_means_the_same(tmp_path):
    branch = "é\x9b\u202e\U000e0041"
    write_tree(tmp_path, repository(head=f"ref: refs/heads/{branch}\n"))
    status, shown = on_terminal("Workspace", "--json")
    assert (status, json.loads(shown)["git"]["branch"]) == (0, branch)
    assert r'"é\u009b\u202e\udb40\udc41"' in shown
    assert r'"\u00e9\u009b' in on_terminal("workspace", "--json", PYTHONIOENCODING="latin-1")[1]


def test_text_that_the_terminal_s_encoding_lacks(tmp_path):
    (tmp_path / "é\u3000x").mkdir()
    assert on_terminal("cwd", cwd="é\u3000x")[1].endswith("/é\u3000x")
    assert on_terminal("cwd", cwd="é\u3000x", PYTHONIOENCODING="ascii")[1].endswith(r"\xe9\u3000x")
