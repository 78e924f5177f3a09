"""What only the real Claude Code does: worktrees, its env files, zsh, and a bare machine."""

import json
import platform
import re
import shutil
from pathlib import Path

import pytest

from helpers import BUILD, DIRECTORY, program, run, unavailable, write_tree
from hint_cases import line_after
from real_clients import PROGRAMS, Session, briefs_in, command, delegation, hint_in, step, turn
from real_programs import installed

pytestmark = pytest.mark.slow
WAIT_FOR_BUILD = "until [ -e built ]; do sleep 0.1; done"
PYTHON_PROJECT = {"pyproject.toml": '[project]\nname = "a"\nversion = "1"\n', "tests/test_a.py": ""}


@pytest.fixture
def session(tmp_path):
    return Session("claude", tmp_path).set_up()


def test_unmatched_globs_and_timeouts(session):
    """The client reports the status 1 of grep and of find as a success."""
    zsh = {"SHELL": "/bin/zsh"}
    write_tree(session.workspace, {"docs/index.md": "x marks it\n"})
    globs = ["find . -name *.md", "grep -r x --include=*.md ."]
    others = ["tail -f a.txt", "sleep 3", "echo a ==== b", "cd docs; grep absent index.md", "pwd"]
    _, *news, no_match, folder = session.run(*globs, *others, variables=zsh)
    assert (hint_in(no_match), "my work/docs" in folder) == (None, False)
    *hints, timeout, sleep, equals = map(hint_in, news)
    assert (sleep, equals) == (None, None)
    assert "-f" in timeout
    _, found, matched = session.run(*map(line_after, hints, globs), variables=zsh)
    assert "./docs/index.md" in found
    assert "x marks it" in matched


def test_a_command_that_is_killed_at_its_time_limit(session):
    """The hint advises a job in the background, so one must outlive its line."""
    write_tree(session.workspace, {"Makefile": "all:\n\tsleep 2.5; touch built\n"})
    lines = ["make", "make >log 2>&1 &", command("claude", WAIT_FOR_BUILD, timeout=30000)]
    variables = {"CLAUDE_CODE_DISABLE_BACKGROUND_TASKS": "1"}
    _, killed, *_ = session.run(*lines, variables=variables)
    assert " 2 s" in hint_in(killed)
    assert (session.workspace / "built").exists()


def test_each_agent_gets_the_brief_of_the_worktree_that_it_is_in(session):
    """Only the main checkout has the Go module, which is not committed."""
    write_tree(session.workspace, {"go.mod": "module a\n"})
    steps = [
        delegation("claude", isolation="worktree"),
        step("EnterWorktree", name="tree"),
        step("ExitWorktree", action="keep"),
    ]
    start, _, entered, left, subagent, folder = session.run(*steps, subagent=["pwd"])
    assert "/.claude/worktrees/" in folder
    briefs = briefs_in("\n".join([start, entered, left, subagent]))
    assert ["go test" in brief or "needs go" in brief for brief in briefs] == [True, False] * 2


def test_a_subagent_s_cd_does_not_last(session):
    lines = ["cd server && cat docs/index.md | head", "pwd"]
    *_, lost, folder = session.run(delegation("claude"), subagent=lines)
    assert "docs/index.md" in hint_in(lost)
    assert "my work/server" not in folder


@pytest.mark.parametrize("way", ["variable", "settings", "hook"])
def test_a_venv_that_an_env_file_activates(session, way):
    venv = session.top / "elsewhere"
    run("/usr/bin/python3", "-m", "venv", "--without-pip", venv)
    activate = f". {venv}/bin/activate"
    variables = {"CLAUDE_ENV_FILE": str(write_tree(session.top, {"env": activate}) / "env")}
    writer = {"type": "command", "command": f"echo '{activate}' >>\"$CLAUDE_ENV_FILE\""}
    settings = {
        "settings": {"env": variables},
        "hook": {"hooks": {"SessionStart": [{"hooks": [writer]}]}},
    }.get(way, {})
    write_tree(session.workspace, {**PYTHON_PROJECT, ".claude/settings.json": json.dumps(settings)})
    lines = ["command -v python", "python -c 'import yaml'"]
    start, which, module = session.run(*lines, variables=variables if way == "variable" else {})
    assert f"{venv}/bin/python" in which
    told = briefs_in(start)[0] + (hint_in(module) or "")
    assert ("python (use" in told, "-m venv" in told) == (False, False), told


def test_its_sandbox(session):
    settings = json.dumps({"sandbox": {"enabled": True}})
    write_tree(session.workspace, {".claude/settings.local.json": settings})
    start, refused = session.run("mkdir ~/cache")
    assert "Read-only file system" in refused
    assert "sandbox" in hint_in(refused)
    (brief,) = briefs_in(start)
    assert ("sandbox" in brief, "apt-get" in brief) == (True, False)


def copy_with_libraries(source, root, name):
    libraries = re.findall(r"(/\S+) \(0x", run("ldd", source).stdout)
    for path, target in [(source, name), *zip(libraries, libraries, strict=True)]:
        (root / target.lstrip("/")).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(path, root / target.lstrip("/"))


def test_a_machine_with_only_the_static_hook_and_a_clone(tmp_path):
    cpu = platform.machine().replace("aarch64", "arm64")
    hook = BUILD / "hook" / cpu / "jaato-env-hook"
    if not hook.exists():
        unavailable("the static hook (make hook)")
    author = Session("claude", tmp_path).set_up("--project")
    author.commit()

    folders = dict.fromkeys(["proc", "dev", "tmp", "home", "usr/local/bin"], DIRECTORY)
    root = write_tree(tmp_path / "root", folders)
    copy_with_libraries(installed(*PROGRAMS["claude"]), root, "/bin/claude")
    for name in ("sh", "bash", "cat"):
        copy_with_libraries(program(name), root, f"/bin/{name}")
    shutil.copy(hook, root / "usr/local/bin")
    run(program("git"), "clone", "--quiet", author.workspace, root / "clone")

    mounts = f"mount -t proc proc {root}/proc && mount --rbind /dev {root}/dev"
    enter = [program("unshare"), f"--root={root}", "--wd=/clone", "/bin/claude"]
    lines = ["echo /bin/* /usr/*/*/*", "cd docs", "cat a.txt"]
    variables = {"PATH": "/bin"}
    start, programs, _, lost = turn(
        "claude", Path("/home"), root, lines, variables, before=mounts, start=enter
    )
    assert "/bin/bash /bin/cat /bin/claude /bin/sh /usr/local/bin/jaato-env-hook" in programs
    assert len(briefs_in(start)) == 1
    assert "a.txt" in hint_in(lost)
    (root / "bin/claude").unlink()  # It is large, and pytest keeps its folders.
