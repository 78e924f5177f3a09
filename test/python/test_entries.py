"""The commands that `setup` writes, run as a client runs them."""

import json
import os
import shlex
from pathlib import Path

import pytest

from helpers import DIRECTORY, in_namespace, link, program, write_tree
from jaato_environment.clients import entries
from set_ups import HOOK, USER_FILES, jaato_env, run_as_user, settings_of_1_2

START = json.dumps({"hook_event_name": "SessionStart", "source": "startup"})
SHELLS = pytest.mark.parametrize("shell", ["dash", "bash", "zsh"])


def answers(command, shell="dash", before=(), event=START, **variables):
    """Whether it gives the brief. It must never complain."""
    work = write_tree(Path("work"), {})
    done = run_as_user([*before, program(shell), "-c", command], variables, input=event, cwd=work)
    assert (done.returncode, done.stderr) == (0, "")
    assert not done.stdout or "Linux" in done.stdout
    return bool(done.stdout)


def project_answers(client="claude", system_folder=None, **more):
    """On a machine whose own folders have no hook, whatever this one has."""
    setup = "mount -t tmpfs none /usr/local/bin"
    if system_folder:
        setup += f"\nmkdir -p {system_folder}; ln -s {shlex.quote(str(HOOK))} {system_folder}"
    return answers(entries.command_for_project(client), before=in_namespace(setup), **more)


@SHELLS
def test_a_user_s_entry_is_silent_after_an_uninstall(shell, tmp_path):
    hook = write_tree(tmp_path / "it's $here", {HOOK.name: link(HOOK)}) / HOOK.name
    command = entries.command_for_user(str(hook), "claude")
    assert entries.words_of(command, "claude") == [str(hook), "claude"]
    assert answers(command, shell)
    hook.unlink()
    assert not answers(command, shell)


@SHELLS
def test_where_a_project_s_entry_finds_the_hook(shell, tmp_path):
    assert not project_answers(shell=shell)
    assert project_answers(shell=shell, system_folder="/usr/local/bin")
    folder = write_tree(tmp_path / "my tools", {HOOK.name: link(HOOK)})
    assert project_answers(shell=shell, PATH=f"/usr/bin:/bin:{folder}")
    write_tree(tmp_path / "home/.local/bin", {HOOK.name: link(HOOK)})
    assert project_answers(shell=shell)


def test_the_project_cannot_bring_the_program(tmp_path):
    own = {"exe": "#!/bin/sh\necho mine\n"}
    work = write_tree(tmp_path / "work", {HOOK.name: own, f"bin/{HOOK.name}": own})
    assert not project_answers(PATH=f":.:bin:{work}:{work}/bin:/usr/bin:/bin")


@pytest.fixture
def installed(tmp_path):
    write_tree(tmp_path / "home/.local/bin", {HOOK.name: link(HOOK)})


@pytest.mark.parametrize("client", USER_FILES)
def test_a_project_s_entry_gives_way_to_the_user_s(installed, client):
    assert project_answers(client)
    jaato_env("setup", client)
    assert not project_answers(client)


OLD = settings_of_1_2(f"{shlex.quote(str(HOOK))} claude", "claude")
WITH_COMMENTS = '/* a */ {"a": "\\" //", // b\n' + OLD[1:]


@pytest.mark.parametrize(
    ("client", "text", "gives_way"),
    [
        ("claude", OLD, True),
        ("claude", f"\ufeff{OLD}\r\n", True),
        ("claude", settings_of_1_2("jaato-env-hook claude", "claude"), False),
        ("claude", settings_of_1_2("~/.local/bin/jaato-env-hook claude", "claude"), True),
        ("claude", OLD.replace('[{"hooks"', '[{"matcher": ".*", "hooks"'), True),
        ("claude", settings_of_1_2("/gone/jaato-env-hook claude", "claude"), False),
        ("claude", settings_of_1_2(entries.command_for_project("claude"), "claude"), False),
        ("claude", settings_of_1_2("my-logger", "claude"), False),
        ("claude", OLD.replace('[{"hooks"', '[{"matcher": "compact", "hooks"'), False),
        ("claude", OLD[:-1], False),
        ("claude", DIRECTORY, False),
        ("claude", WITH_COMMENTS, False),
        ("gemini", WITH_COMMENTS, True),
    ],
    ids=lambda value: value if value in list(USER_FILES) else "",
)
def test_it_gives_way_only_to_an_entry_that_will_answer(installed, client, text, gives_way):
    write_tree(Path(), {USER_FILES[client]: text})
    assert project_answers(client) != gives_way


def test_it_gives_way_to_a_bare_name_that_is_on_path(installed, tmp_path):
    write_tree(Path(), {USER_FILES["claude"]: settings_of_1_2("jaato-env-hook claude", "claude")})
    assert not project_answers(PATH=f"/usr/bin:/bin:{tmp_path}/home/.local/bin")


def test_it_gives_the_brief_that_an_entry_of_1_2_lacks(installed):
    write_tree(Path(), {USER_FILES["claude"]: OLD})
    assert project_answers(event=json.dumps({"hook_event_name": "SubagentStart"}))


@pytest.mark.parametrize(
    ("client", "variable"), [("codex", "CODEX_HOME"), ("gemini", "GEMINI_CLI_HOME")]
)
def test_it_looks_where_the_user_s_settings_were_moved(installed, client, variable):
    moved = {variable: os.path.abspath("moved")}
    jaato_env("setup", client, **moved)
    assert (project_answers(client, **moved), project_answers(client)) == (False, True)
