"""What `jaato-env doctor` says of the clients, and whether its advice works."""

import json
import re
import sys
from pathlib import Path

import pytest

from helpers import BUILD, PROJECT, link, write_tree
from jaato_environment import Environment
from jaato_environment.clients.entries import command_for_project
from set_ups import HOOK, PROJECT_FILES, USER_FILES, jaato_env, run_as_user, settings_of_1_2

INSTALLED = {f"home/.local/bin/{HOOK.name}": link(HOOK)}


def doctor(*options, status=0, **variables):
    """In a Python without jaato, as most users of a client have."""
    ours = {"PYTHONPATH": PROJECT / "abi/python", "JAATO_NATIVE_PLUGIN_PATH": BUILD}
    words = [sys.executable, "-S", "-m", "jaato_environment", "doctor", *options]
    done = run_as_user(words, ours | variables)
    assert (done.returncode, done.stderr) == (status, ""), done
    return done.stdout


def report(client, status=0, **variables):
    (only,) = json.loads(doctor("--json", status=status, **variables))["clients"][client]
    return only


def follow(advice):
    jaato_env(*re.search(r"run jaato-env ([^;]*)", advice)[1].split())


def edit(path, old, new):
    text = Path(path).read_text()
    assert re.search(old, text)
    Path(path).write_text(re.sub(old, new, text))


@pytest.mark.parametrize("client", USER_FILES)
@pytest.mark.parametrize("option", [[], ["--project"]], ids=str)
def test_it_prints_the_brief_and_only_what_concerns_the_user(client, option, monkeypatch):
    write_tree(Path(), {**INSTALLED, "go.mod": "module a\n"})
    jaato_env("setup", client, *option)
    first, *rest = doctor().splitlines()
    assert re.fullmatch(rf"{client} +set up in .*: the brief and hints arrive", first)
    assert {line.split()[0] for line in rest} <= {"brief", "note"}
    monkeypatch.setenv("HOME", str(Path("home").absolute()))
    monkeypatch.setenv("SHELL", "/bin/bash")
    brief = Environment(client=client).get("brief")
    assert [line[9:] for line in rest if line.startswith("brief")] == brief.splitlines()


@pytest.mark.parametrize("options", [[""], ["--project"], ["", "--project"]], ids=str)
def test_the_brief_that_it_prints_follows_the_user_s_settings(options, tmp_path):
    programs = {f"bin/{name}": {"exe": ""} for name in ("bwrap", "socat")}
    settings = {USER_FILES["claude"]: json.dumps({"sandbox": {"enabled": True}})}
    write_tree(tmp_path, {**INSTALLED, **programs, **settings})
    for option in options:
        jaato_env("setup", "claude", *option.split())
    assert len(re.findall(r"brief .*sandbox", doctor(PATH=f"/usr/bin:/bin:{tmp_path}/bin"))) == 1


def test_a_client_that_is_not_set_up():
    assert "none is set up; run jaato-env setup claude|codex" in doctor(status=1)
    Path("home/.gemini").mkdir(parents=True)
    said = doctor(status=1)
    assert "claude" not in said
    follow(said.splitlines()[0])
    assert report("gemini")["works"]


@pytest.mark.parametrize(
    ("client", "matcher", "fires"),
    [
        ("claude", "Edit", False),
        ("claude", "Bas", False),
        ("claude", "bash", False),
        ("claude", "Bash(", False),
        ("claude", "Edit|Bash", True),
        ("claude", "^Ba.h", True),
        ("gemini", "Bash", False),
        ("gemini", "shell", True),
        ("copilot", "Bas", False),
        ("copilot", "bash", True),
    ],
)
def test_a_matcher_that_never_fires(client, matcher, fires):
    jaato_env("setup", client)
    edit(USER_FILES[client], '"(Bash|run_shell_command)"', f'"{matcher}"')
    found = report(client, status=0 if fires else 1)
    if not fires:
        assert "has no hook whose matcher fits" in found["problem"]
        follow(found["to_do"])
        assert report(client)["works"]


def test_entries_of_1_2_work_and_it_says_what_they_lack():
    write_tree(Path(), {USER_FILES["claude"]: settings_of_1_2(f"{HOOK} claude", "claude")})
    (note,) = report("claude")["notes"]
    assert "no brief is given at SubagentStart" in note
    follow(note)
    assert report("claude")["notes"] == []


@pytest.mark.parametrize("files", [USER_FILES, PROJECT_FILES], ids=["user", "project"])
def test_an_entry_that_finds_the_hook_on_path(files, tmp_path):
    write_tree(Path(), INSTALLED)
    work = write_tree(tmp_path / "work", {})
    path = (work if files is PROJECT_FILES else tmp_path) / files["claude"]
    write_tree(path.parent, {path.name: settings_of_1_2("jaato-env-hook claude", "claude")})
    said = doctor("--workspace", work, PATH=f"/usr/bin:/bin:{tmp_path}/home/.local/bin")
    assert "the brief and hints arrive" in said
    assert ("each text twice" in said) == (files is PROJECT_FILES)


def test_a_hook_that_has_moved():
    jaato_env("setup", "claude")
    edit(USER_FILES["claude"], r"/\S*/jaato-env-hook", "/gone/jaato-env-hook")
    found = report("claude", status=1)
    assert found["problem"].startswith("/gone/jaato-env-hook cannot start")
    follow(found["to_do"])
    assert report("claude")["works"]


@pytest.mark.parametrize(
    ("script", "problem"),
    [("true", "does not answer"), ("echo hello", "is not the hook's"), ("exit 3", "status 3")],
)
def test_a_hook_that_does_not_work(script, problem, tmp_path):
    files = {USER_FILES["codex"]: settings_of_1_2(f"{tmp_path}/{HOOK.name} codex", "codex")}
    write_tree(tmp_path, {**files, HOOK.name: {"exe": f"#!/bin/sh\n{script}\n"}})
    assert problem in report("codex", status=1)["problem"]


def test_a_project_s_entry_that_finds_no_hook():
    if Path("/usr/local/bin", HOOK.name).exists():
        pytest.skip("NOT TESTED: this machine has the hook in /usr/local/bin")
    jaato_env("setup", "claude", "--project")
    target = re.match(r"put a link to (.*) in ~/.local/bin", report("claude", 1)["to_do"])[1]
    write_tree(Path("home/.local/bin"), {HOOK.name: link(target)})
    assert report("claude")["works"]


@pytest.mark.parametrize("command", ["./jaato-env-hook", "jaato-env-hook"])
def test_it_does_not_run_a_program_that_a_project_brings(command, tmp_path):
    files = {PROJECT_FILES["codex"]: settings_of_1_2(f"{command} codex", "codex")}
    write_tree(tmp_path, {**files, HOOK.name: {"exe": "#!/bin/sh\ntouch ran\n"}})
    found = report("codex", status=1, PATH=f"/usr/bin:/bin:{tmp_path}")
    assert "run jaato-env setup codex --project" in found["to_do"]
    assert not Path("ran").exists()


@pytest.mark.parametrize(
    ("client", "start", "problem"),
    [
        ("claude", '{"disableAllHooks": true,', "disableAllHooks"),
        ("gemini", '{"hooksConfig": {"enabled": false},', "hooksConfig"),
        ("claude", "{ // why", "ignores a file with a comment, as in line 1"),
        ("gemini", "{ // why", None),
        ("codex", "{,", "line 1"),
    ],
)
def test_a_file_whose_entries_the_client_will_not_run(client, start, problem):
    jaato_env("setup", client)
    edit(USER_FILES[client], r"\A\{", start)
    found = report(client, status=1 if problem else 0)
    assert found["works"] if problem is None else problem in found["problem"]


@pytest.mark.parametrize(
    ("option", "users", "projects", "culprit"),
    [
        ("--project", True, None, USER_FILES),
        ("", None, True, PROJECT_FILES),
        ("", True, False, None),
    ],
)
def test_hooks_that_the_other_file_switches_off(option, users, projects, culprit):
    values = {USER_FILES["claude"]: users, PROJECT_FILES["claude"]: projects}
    files = {name: json.dumps({"disableAllHooks": value}) for name, value in values.items()}
    write_tree(Path(), {**INSTALLED, **files})
    jaato_env("setup", "claude", *option.split())
    found = report("claude", status=1 if culprit else 0)
    named = found.get("problem", "").partition(" has ")[0]
    assert named == (str(Path(culprit["claude"]).absolute()) if culprit else "")


@pytest.mark.parametrize("command", ["jaato-env-hook codex", command_for_project("codex")])
def test_a_project_under_another_name_brings_no_program_either(command, tmp_path):
    files = {PROJECT_FILES["codex"]: settings_of_1_2(command, "codex")}
    own = {"exe": f"#!/bin/sh\ntouch {tmp_path}/ran\n"}
    work = write_tree(tmp_path / "work", {**files, HOOK.name: own})
    status = 0 if "--project" in command and Path("/usr/local/bin", HOOK.name).exists() else 1
    doctor("--workspace", "work/../work", status=status, PATH=f"/usr/bin:/bin:{work}")
    assert not Path("ran").exists()
