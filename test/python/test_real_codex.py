"""What only the real Codex does: its trust, and its sandbox."""

import re

import pytest

from helpers import run, write_tree
from real_clients import TRUST_HOOKS, Session, briefs_in, delegation, hint_in

pytestmark = pytest.mark.slow
# The scratch home is a temporary folder, which the sandbox would leave open.
CLOSE_TMP = "sandbox_workspace_write={exclude_slash_tmp=true,exclude_tmpdir_env_var=true}"
PROJECT_TO_SET_UP = {
    "pyproject.toml": '[project]\nname = "a"\nversion = "1"\ndependencies = ["six"]\n',
    "tests/test_a.py": "",
}
INSTALLS = r"apt-get install|pip install|uv sync|npm (ci|install)"


@pytest.fixture
def session(tmp_path):
    return Session("codex", tmp_path).set_up()


def in_sandbox(session, mode, *steps, **more):
    return session.run(*steps, options=[TRUST_HOOKS, "-s", mode, "-c", CLOSE_TMP], **more)


def test_it_runs_no_hook_until_the_user_trusts_it(session):
    start, after = session.run("python hello.py", options=["-s", "danger-full-access"])
    assert (briefs_in(start), hint_in(after)) == ([], None)
    assert "/hooks" in session.said


def test_it_ignores_the_entries_of_a_project_that_it_does_not_trust(tmp_path):
    session = Session("codex", tmp_path).set_up("--project")
    (session.home / ".codex/config.toml").unlink()
    (start,) = session.run(options=[TRUST_HOOKS, "-s", "read-only"])
    assert briefs_in(start) == []
    assert "unless you trust the project" in session.said


@pytest.mark.parametrize("mode", ["danger-full-access", "workspace-write", "read-only"])
def test_nothing_is_advised_that_the_sandbox_forbids(session, mode):
    write_tree(session.workspace, PROJECT_TO_SET_UP)
    news = in_sandbox(session, mode, "nasm -v", delegation("codex"), subagent=["true"])
    start, missing, _, subagent, _ = news
    for text in (briefs_in(start)[0], briefs_in(subagent)[0], hint_in(missing)):
        is_free = mode == "danger-full-access"
        assert bool(re.search(INSTALLS, text)) == is_free or "sandbox" in text, text
        assert ("sandbox" in text) != is_free, text


def test_a_hint_names_the_sandbox_behind_an_error_that_misleads(session):
    """The index is a port of the turn's own loopback, where nothing listens."""
    run("/usr/bin/python3", "-m", "venv", session.workspace / ".venv")
    lines = [
        ".venv/bin/pip install --retries 0 --index-url http://127.0.0.1:8/simple six",
        "mkdir ~/cache",
        "git commit --allow-empty -m x",
    ]
    _, *confined = in_sandbox(session, "workspace-write", *lines)
    assert "No matching distribution" in confined[0]
    assert all("sandbox" in hint_in(text) for text in confined), confined
    _, free = in_sandbox(session, "danger-full-access", lines[0])
    assert "No matching distribution" in free
    assert "sandbox" not in (hint_in(free) or "")


def test_the_exit_status_comes_from_the_transcript(session):
    """Without a status, an error that a program has got over would pass for its failure."""
    script = "import os, sys\nos.system('python -V')\nsys.exit(int(sys.argv[1]))\n"
    write_tree(session.workspace, {"go.py": script})
    _, worked, failed = session.run("python3 go.py 0", "python3 go.py 1")
    assert (hint_in(worked), "python3" in hint_in(failed)) == (None, True)
