"""The hook runs the user's start-up files, and must do them no harm."""

import json
import os
import time

import pytest

from helpers import BUILD, in_namespace, link, program, run, write_tree

# The files that each shell reads, in order.
FILES = {"bash": [".profile", ".bashrc"], "zsh": [".zshenv", ".zshrc"], "sh": [".profile"]}
EACH_FILE = [(shell, file) for shell, files in FILES.items() for file in files]


@pytest.fixture
def home(tmp_path):
    return write_tree(tmp_path / "my home", {})


@pytest.fixture
def commands_path(home, tmp_path):
    """The PATH that the hook finds for Codex, which takes the user's login shell."""

    def asking(shell, files):
        write_tree(home, files)
        (tmp_path / "passwd").write_text(f"user:x:0:0::{home}:{program(shell)}\n")
        hook = [BUILD / "jaato-env-hook", "codex", "--describe"]
        variables = ["env", "-i", f"HOME={home}", "PATH=/usr/bin:/bin"]
        done = run(*in_namespace("mount --bind passwd /etc/passwd"), *variables, *hook)
        described = json.loads(done.stdout)
        assert os.path.basename(described["shell"]) == shell
        return described["path"].split(":")

    return asking


def appears(file):
    deadline = time.monotonic() + 30
    while not file.exists() and time.monotonic() < deadline:
        time.sleep(0.05)
    return file.exists()


@pytest.mark.parametrize(("shell", "file"), EACH_FILE)
def test_a_descriptor_that_a_file_opens_gets_nothing(commands_path, home, shell, file):
    numbers = range(1, 30 if shell == "bash" else 10)
    opening = "".join(f"exec {number}>>~/log\n" for number in numbers)
    assert "/added" in commands_path(shell, {file: f"{opening}PATH=/added:$PATH\n"})
    assert (home / "log").read_text() == ""


@pytest.mark.parametrize(
    "login_files",
    [
        {},
        {".profile": ". ~/.bashrc"},
        {".bash_login": 'cd; source ./.bashrc; set -eu; IFS=:; [ -z "${1-}" ]'},
        {".bash_profile": ". ~/.profile", ".profile": 'load() { . "$HOME/.bashrc"; }; load'},
        {".bash_profile": link(".bashrc")},
        {".bash_profile": "", ".profile": ". ~/.bashrc; . ~/.bashrc"},
        {".profile": '[ -z "$PS1" ] || . ~/.bashrc'},
    ],
    ids=str,
)
def test_bashrc_runs_once(commands_path, home, login_files):
    bashrc = "echo ran >>~/log; PATH=/added:$PATH"
    assert "/added" in commands_path("bash", {".bashrc": bashrc, **login_files})
    assert (home / "log").read_text() == "ran\n"


def test_bash_is_a_login_shell(commands_path):
    assert "/added" in commands_path("bash", {".profile": "shopt -q login_shell && PATH=/added"})


@pytest.mark.parametrize("shell", ["bash", "zsh"])
def test_a_file_s_exit_trap_runs(commands_path, home, shell):
    commands_path(shell, {FILES[shell][-1]: "trap 'sleep 0.1; : >~/unlocked' EXIT"})
    assert appears(home / "unlocked")


def test_a_slow_file_is_left_to_finish(commands_path, home):
    """It waits for a sign that the test gives only once the hook has ended."""
    bashrc = """PATH=/added:$PATH
    { echo first
      for _ in {1..300}; do [ -e ~/sign ] || sleep 0.1; done
      echo second; } >~/cache
    : >~/finished"""
    assert "/added" not in commands_path("bash", {".bashrc": bashrc})
    (home / "sign").touch()
    assert appears(home / "finished")
    assert (home / "cache").read_text() == "first\nsecond\n"
