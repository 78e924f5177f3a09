"""What the model receives in each real coding agent, after `jaato-env setup`.

With test_real_claude.py and test_real_codex.py, these confirm each fact in abi/hook/clients/.
Gemini CLI and Copilot CLI are slow to start, so one turn checks many things.
"""

import json
import os
import re
import sys
from pathlib import Path

import pytest
import tomllib

from helpers import PROJECT, run, write_tree
from hint_cases import line_after
from jaato_environment.clients.table import client_named
from real_clients import (
    OPTIONS,
    PROGRAMS,
    Session,
    briefs_in,
    command,
    delegation,
    hint_in,
    recorded_events,
    step,
)

pytestmark = pytest.mark.slow
ALL = pytest.mark.parametrize("client", PROGRAMS)
CLAUDE_AND_CODEX = pytest.mark.parametrize("client", ["claude", "codex"])
SHOW_SHELL = 'echo "ran in ${BASH_VERSION:+bash}${ZSH_VERSION:+zsh}"'


@pytest.fixture
def session(client, tmp_path):
    return Session(client, tmp_path).set_up()


@pytest.mark.parametrize(
    ("client", "passwd", "variables", "shell"),
    [
        ("claude", "bash", {"SHELL": "/bin/zsh"}, "zsh"),
        ("claude", "zsh", {"SHELL": "/bin/bash"}, "bash"),
        ("claude", "bash", {"SHELL": "/bin/dash"}, "zsh"),
        ("claude", "zsh", {"SHELL": "/bin/zsh", "CLAUDE_CODE_SHELL": "/bin/bash"}, "bash"),
        ("codex", "bash", {"SHELL": "/bin/zsh"}, "bash"),
        ("codex", "zsh", {"SHELL": "/bin/bash"}, "zsh"),
        ("codex", None, {"SHELL": "/bin/zsh"}, "bash"),
    ],
)
def test_the_brief_names_the_shell_that_ran(session, passwd, variables, shell):
    start, after = session.run(SHOW_SHELL, passwd=passwd, variables=variables)
    assert f"ran in {shell}" in after
    (brief,) = briefs_in(start + after)
    assert ("zsh" in brief) == (shell == "zsh")


@ALL
def test_with_both_set_ups_each_agent_gets_each_text_once(session, client):
    session.set_up("--project").set_up("--project", client="claude")  # Copilot CLI runs those too.
    failing = ["python hello.py", "python hello.py | tail -n 1", "make"]
    working = ["cat a.txt", "grep absent a.txt", "echo 'sh: 1: yasm: not found'"]
    news = session.run(*failing, *working, delegation(client), subagent=["python hello.py"])
    start, python, piped, make, *quiet, subagent_start, subagent_python = news

    assert [len(briefs_in(text)) for text in (start, subagent_start)] == [1, 1]
    assert len(briefs_in("".join(news))) == 2
    assert all("use python3" in hint_in(text) for text in (python, piped, subagent_python))
    assert "server" in hint_in(make)
    assert [hint_in(text) for text in quiet] == [None] * len(quiet)


@CLAUDE_AND_CODEX
def test_a_fix_that_is_followed_works(session):
    line = "python hello.py | tail -n 1"
    _, after = session.run(line_after(hint_in(session.run(line)[1]), line))
    assert ("hello from python" in after, hint_in(after)) == (True, None)


@CLAUDE_AND_CODEX
def test_tests_that_pass_on_another_copy(session, client):
    """The venv is the main checkout's. Claude Code gets it from an env file."""
    test = "import unittest, a\nclass A(unittest.TestCase):\n    def test(self): pass\n"
    manifest = '[project]\nname = "a"\nversion = "1"\n'
    files = {"pyproject.toml": manifest, "src/a/__init__.py": "", "test_a.py": test}
    main = write_tree(session.top / "main", files)
    write_tree(session.workspace, files)
    run("/usr/bin/python3", "-m", "venv", "--without-pip", main / ".venv")
    write_tree(next(main.glob(".venv/lib/*/site-packages")), {"a.pth": str(main / "src")})
    activate = f"{main}/.venv/bin/activate"
    variables = {"CLAUDE_ENV_FILE": activate}
    if client == "codex":  # Debian's /etc/profile resets the PATH that the client was given.
        variables = {"PATH": f"{main}/.venv/bin:/usr/bin:/bin"}
        write_tree(session.home, {".profile": f". {activate}"})
    _, after = session.run("python -m unittest", variables=variables)
    assert "\nOK" in after
    assert "another checkout" in hint_in(after)


@ALL
def test_a_project_s_entries_alone_and_what_the_client_brings_sets_and_keeps(client, tmp_path):
    session = Session(client, tmp_path).set_up("--project")
    lines = [
        SHOW_SHELL,
        "type rg grep find",
        'echo "[$GIT_EDITOR$PAGER]"; wc -c',
        "cd docs",
        "pwd",
        "cat a.txt",
        "python hello.py",
    ]
    zsh = {"SHELL": "/bin/zsh"}
    start, shell, types, variables, _, directory, lost, python = session.run(
        *lines, passwd="zsh", variables=zsh
    )
    (brief,) = briefs_in(start)
    ran_in = re.search(r"ran in (\w+)", shell)[1]
    assert ("zsh" in brief) == (ran_in == "zsh")
    assert ran_in == ("zsh" if client in ("claude", "codex") else "bash")
    assert "use python3" in hint_in(python)

    has_rg = "rg is " in types
    assert has_rg == (client != "gemini" or os.path.exists("/usr/bin/rg"))
    assert has_rg != bool(re.search(r"Missing.*\brg\b", brief))
    assert {"claude": "[true]\n0", "copilot": "[]\n0"}.get(client, "cat]\n0") in variables
    keeps_directory = client == "claude"
    assert ("my work/docs" in directory, bool(hint_in(lost))) == (keeps_directory,) * 2
    if client == "claude":
        assert re.findall(r"(\w+) is a shell function", types) == ["rg", "grep", "find"]


@pytest.mark.parametrize("client", ["claude", "codex", "copilot"])
def test_a_program_that_only_the_shell_s_files_provide_is_not_called_missing(session, client):
    """Claude Code keeps their functions, and the others their PATH."""
    define = 'python() { python3 "$@"; }' if client == "claude" else "PATH=$HOME/tools:$PATH"
    script = {"exe": '#!/bin/sh\nexec python3 "$@"\n'}
    write_tree(session.home, {".bashrc": define, ".profile": ". ~/.bashrc", "tools/python": script})
    lines = ["python hello.py", "python -c 'exit(3)'", "python absent.py 2>/dev/null"]
    start, *news = session.run(*lines)
    assert "hello from python" in news[0]
    assert "python (use" not in start
    assert [hint_in(text) for text in news] == [None] * len(lines)


@pytest.mark.parametrize("client", ["gemini", "copilot"])
def test_bashrc_alone_gives_nothing_and_a_resumed_session_gets_the_brief_once(session, client):
    script = {"exe": '#!/bin/sh\nexec python3 "$@"\n'}
    write_tree(session.home, {".bashrc": "PATH=$HOME/tools:$PATH", "tools/python": script})
    start, after = session.run("python hello.py", saves=True)
    assert "python (use python3)" in start
    assert "python: command not found" in after
    resume = ["--continue"] if client == "copilot" else ["--resume", "latest"]
    (history,) = session.run(options=resume)
    assert ("python: command not found" in history, len(briefs_in(history))) == (True, 1)


@CLAUDE_AND_CODEX
def test_the_brief_comes_again_after_compaction(session, client):
    full = {**command(client, "true"), "tokens": 995_000}
    options = None
    if client == "codex":
        options = [*OPTIONS[client], "-c", "model_auto_compact_token_limit=100000"]
    news = session.run("true", full, "true", options=options)
    assert [len(briefs_in(text)) for text in news] == [1, 0, 1, 0]


@CLAUDE_AND_CODEX
def test_the_mcp_entry_of_the_manual(session, client):
    page = (PROJECT / "docs/other-agents.md").read_text().partition("## The MCP server")[2]
    entry = re.search(rf"```{'json' if client == 'claude' else 'toml'}\n(.*?)```", page, re.S)[1]
    folder = write_tree(session.top / "bin", {})
    os.symlink(Path(sys.executable).with_name("jaato-env"), folder / "jaato-env")
    if client == "claude":
        assert json.loads(entry)["mcpServers"]
        write_tree(session.workspace, {".mcp.json": entry})
        tool = "mcp__environment__get_environment"
    else:
        assert tomllib.loads(entry)["mcp_servers"]
        # Codex waits only for a required server, and the scripted model asks at once.
        write_tree(session.home, {".codex/config.toml": entry + "required = true\n"})
        tool = "mcp__environment.get_environment"
    steps = [step(tool, aspect="shell"), step(tool, aspect="tools", names=["rg"])]
    variables = {"PATH": f"/usr/bin:/bin:{folder}"}
    start, shell, tools = session.run(*steps, passwd="zsh", variables=variables)
    assert len(briefs_in(start)) == 1
    assert f'"current":"{"bash" if client == "claude" else "zsh"}"' in shell
    assert '"found":["rg"]' in tools


def steps_to_record(client):
    steps = ["cat a.txt", "python hello.py", "python hello.py | tail -n 1", "make"]
    steps += ["grep absent a.txt"]
    if client == "claude":
        steps += ["find . -name *.md", "tail -f a.txt", "sleep 3", "cd docs", "cat a.txt"]
        return [*steps, delegation(client), step("EnterWorktree", name="tree")]
    if client == "gemini":
        steps += [command(client, "cat a.txt", dir_path="docs"), "tail -f a.txt"]
    return [*steps, delegation(client)]


@ALL
def test_the_recorded_events_are_what_the_client_sends(session, client, tmp_path):
    """To record them anew, copy the events.jsonl that this leaves to test/cases/events."""
    log = tmp_path / "events.jsonl"
    place = client_named(client).settings
    file = session.home / place.folder / place.file
    text = re.sub(r'"test -x .*"', f'"jq -c . >>{log}"', file.read_text())
    short_wait = {"tools": {"shell": {"inactivityTimeout": 3}}} if client == "gemini" else {}
    file.write_text(json.dumps(json.loads(text) | short_wait))
    session.run(*steps_to_record(client), subagent=["pwd"], variables={"SHELL": "/bin/zsh"})
    log.write_text(re.sub(r'"/[^"]*\.(jsonl|output)"', r'"$TOP/file.\1"', log.read_text()))
    log.write_text(log.read_text().replace(str(tmp_path), "$TOP"))

    def essence(event):
        result = event.get("tool_response", event.get("tool_result", event.get("error")))
        if isinstance(result, dict):
            result = sorted(result), result.get("llmContent"), result.get("text_result_for_llm")
        # Which bash signs an error, and process numbers, are the machine's.
        result = re.sub(r"(/usr)?/bin/|PGID: \d+", "", str(result))
        return sorted(event), event.get("hook_event_name"), event["cwd"], result

    now = map(json.loads, log.read_text().splitlines())
    assert list(map(essence, now)) == list(map(essence, recorded_events(client)))
