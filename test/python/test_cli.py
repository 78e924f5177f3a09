"""The command line, as scripts use it. test_terminal.py has what a person sees."""

import json
import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

from helpers import (
    ORIGINAL_ENVIRONMENT,
    answer,
    command_line,
    executor,
    plugin_with,
    program,
    run,
    write_tree,
)
from jaato_environment import Environment, __version__

UNDER_DASH = ["check", "--shell", "dash"]


def jaato_env(*words, **options):
    return run(*command_line(*words), check=False, **options)


def piping(text, *words):
    return jaato_env(*words, stdin=None, input=text, text=False)


def test_a_pipe_gets_the_exact_json():
    exact = executor(plugin_with())({"aspect": "tools", "names": ["sh", "é"]})
    assert jaato_env("tools", "sh", "é", env=os.environ).stdout == exact + "\n"
    assert list(json.loads(jaato_env().stdout)) == list(answer(plugin_with(), "all"))


def test_shell_and_workspace_hold_for_one_aspect_and_for_all(tmp_path):
    (tmp_path / "sub").mkdir()
    options = ["--shell", "dash", "--workspace", "sub"]
    everything = json.loads(jaato_env(*options).stdout)
    assert (everything["shell"]["current"], everything["cwd"]) == ("dash", f"{tmp_path}/sub")
    assert json.loads(jaato_env("shell", *options).stdout) == everything["shell"]
    assert jaato_env(*options, "cwd", "--text").stdout == f"{tmp_path}/sub\n"


def test_text_for_a_pipe_is_one_plain_line():
    variables = {**os.environ, "COLUMNS": "30", "TERM": "xterm"}
    brief = jaato_env("brief", "--text", "--shell", "dash", env=variables).stdout
    assert brief == Environment(shell="dash").get("brief") + "\n"
    assert "\x1b" not in jaato_env("--text", env=variables).stdout


def test_python_takes_names():
    variables = {"PATH": str(Path(sys.executable).parent)}
    done = jaato_env("python", "json", "no_such_module", env=variables)
    modules = json.loads(done.stdout)
    assert (done.returncode, modules["found"], modules["missing"]) == (
        0,
        ["json"],
        ["no_such_module"],
    )


@pytest.mark.parametrize(
    ("line", "status"),
    [("echo a", 0), ("", 0), ("eval $x", 0), ("echo -e a", 1), ("cat <<E\na\nE\nnothing", 1)],
)
def test_check_exits_with_1_for_problems(line, status):
    expected = Environment(shell="dash").get("check", command=line)
    piped = [piping(f"{line}{end}".encode(), *UNDER_DASH, "-") for end in ("\n", "\r\n")]
    for done in (jaato_env(*UNDER_DASH, line), *piped):
        assert (done.returncode, json.loads(done.stdout)) == (status, expected)


def test_a_line_may_look_like_an_option():
    done = jaato_env("--shell", "dash", "--", "check", "--help")
    assert json.loads(done.stdout)["problems"][0]["word"] == "--help"


def test_a_line_that_is_not_utf_8_is_judged_but_not_rewritten():
    for encoding, keys in (("utf-8", ["problems", "rewrite"]), ("latin-1", ["problems"])):
        done = piping("echo -e 'é\\t'".encode(encoding), *UNDER_DASH, "-")
        assert (done.returncode, list(json.loads(done.stdout))) == (1, keys)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["os", "git"], "os takes no NAME"),
        (["doctor", "git"], "doctor takes no NAME"),
        (["check"], "one LINE"),
        (["docter"], "doctor"),
        (["check", "ls", "x"], "one LINE"),
        (["check", "ls", "-l"], "needs quotes"),
        (["--json", "--text"], "not allowed with"),
        (["check", "ls", "--shell", "nothing"], "the shell 'nothing' is not a program"),
        (["mcp", "--workspace", "nothing"], "the workspace 'nothing' is not a directory"),
        (["--\x1b[2J"], "--\\x1b[2J"),
    ],
    ids=str,
)
def test_usage_errors_exit_with_2(words, message):
    done = jaato_env(*words)
    assert (done.returncode, done.stdout) == (2, "")
    assert message in done.stderr


def test_an_error_answer_exits_with_1():
    done = jaato_env("cpu")
    assert done.returncode == 1
    assert json.loads(done.stdout)["error"].startswith("Invalid aspect 'cpu'")


@pytest.mark.parametrize(
    ("words", "redirect", "status", "message"),
    [
        ("os", ">/dev/full", 1, "cannot write the answer: No space"),
        ("os", ">&-", 1, "cannot write the answer: .*closed"),
        ("check nothing", ">/dev/full", 2, "cannot write the answer: No space"),
        ("check -", "<&-", 2, "cannot read the line: .*closed"),
        ("check -", "0>file", 2, "cannot read the line: Bad file"),
        ("check - --text", "</dev/zero", 2, "Invalid arguments: .* limit"),
        ("mcp", "<&-", 1, "cannot serve: .*closed"),
        ("cpu --text", "2>&-", 1, None),
    ],
)
def test_streams_that_fail(words, redirect, status, message):
    done = run("sh", "-c", f'"$@" {redirect}', "sh", *command_line(*words.split()), check=False)
    assert (done.returncode, done.stdout) == (status, "")
    assert re.fullmatch(f"jaato-env: {message}.*\n" if message else "", done.stderr)


def test_without_the_library_check_gives_no_verdict_and_help_still_works(tmp_path):
    plugins = write_tree(tmp_path / "plugins", {"environment.so": "not a library"})
    variables = {"JAATO_NATIVE_PLUGIN_PATH": str(plugins)}
    assert jaato_env("check", "true", env=variables).returncode == 2
    assert "run jaato-env doctor" in run(*command_line("--help"), env=variables).stdout


def test_a_closed_pipe_ends_it_quietly():
    reader, writer = os.pipe()
    os.close(reader)
    done = jaato_env("os", capture_output=False, stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (-signal.SIGPIPE, "")


def has_loaded_the_library(process):
    assert process.poll() is None
    return "environment.so" in Path(f"/proc/{process.pid}/maps").read_text()


@pytest.mark.parametrize(
    ("words", "handling", "status"),
    [
        ("check -", "default", -signal.SIGINT),
        ("mcp", "default", -signal.SIGINT),
        ("check -", "ignore", 0),
    ],
)
def test_ctrl_c_ends_it_quietly_unless_it_is_ignored(words, handling, status):
    command = [program("env"), f"--{handling}-signal=INT", *command_line(*words.split())]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen(command, env=ORIGINAL_ENVIRONMENT, **pipes) as process:
        while not has_loaded_the_library(process):
            time.sleep(0.01)
        process.send_signal(signal.SIGINT)
        _, errors = process.communicate(timeout=60)
    assert (process.returncode, errors) == (status, b"")


def test_help_has_a_row_for_each_aspect_and_command():
    text = jaato_env("--help").stdout
    rows = re.findall(r"^  (\w+)\b", text.partition("\naspects:\n")[2], re.M)
    aspects = Environment().schema()["parameters"]["properties"]["aspect"]["enum"]
    assert sorted(rows) == sorted([*aspects, "doctor", "hint", "mcp", "setup"])
    assert re.search(r"^  check\* LINE +\w", text, re.M)


def test_version():
    assert jaato_env("--version").stdout == f"jaato-env {__version__}\n"
    assert plugin_with().library.version == __version__


def test_hint_prints_one_line_or_nothing():
    words = ["hint", "--shell", "dash", "echo -e a"]
    for ending in (["--status", "0"], []):
        done = piping(b"-e a\n" + b"\xff" * 3_000_000, *words, *ending)
        assert (done.returncode, done.stdout.count(b"\n")) == (0, 1)
        assert done.stdout.startswith(b"[environment] echo -e")
    for ending in (["--status", "1"], ["--timed-out"]):
        done = piping(b"a\n", "hint", "ls", *ending)
        assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


@pytest.mark.parametrize(
    "words",
    ["hint", "hint a b", "hint --status x a", "hint --status 1 --timed-out a", "os --status 1"],
)
def test_hint_s_usage_errors(words):
    done = jaato_env(*words.split())
    assert (done.returncode, done.stdout) == (2, "")
