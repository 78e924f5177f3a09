"""What the model receives in the real Claude Code and Codex, after `jaato-env setup`.

Together these confirm each cell of the table in abi/hook/clients.c.
"""

import json
import os
import re
import sys
from pathlib import Path

import pytest
import tomllib

from helpers import PROJECT, command_line, program, run, write_tree
from hint_cases import line_after
from real_clients import FILES, command, recorded_events, turn

pytestmark = pytest.mark.slow
BOTH = pytest.mark.parametrize("client", ["claude", "codex"])
SHOW_SHELL = 'echo "ran in ${BASH_VERSION:+bash}${ZSH_VERSION:+zsh}"'


class Session:
    def __init__(self, client, top):
        self.client, self.top = client, top
        self.home = write_tree(top / "home", {})
        self.workspace = write_tree(top / "my work", FILES)

    def set_up(self, *options):
        variables = {"HOME": str(self.home), "CLAUDE_CONFIG_DIR": None, "CODEX_HOME": None}
        run(*command_line("setup", self.client, *options), env=variables, cwd=self.workspace)
        return self

    def run(self, *steps, passwd="bash", **more):
        shell = program(passwd) if passwd else "/bin/false"
        (self.top / "passwd").write_text(f"root:x:0:0::{self.home}:{shell}\n")
        before = f"mount --bind '{self.top}/passwd' /etc/passwd"
        return turn(self.client, self.home, self.workspace, steps, before=before, **more)


@pytest.fixture
def session(client, tmp_path):
    return Session(client, tmp_path).set_up()


def hint_in(news):
    hints = re.findall(r"\[environment\].*", news)
    assert len(hints) <= 1, hints
    return hints[0] if hints else None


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
def test_the_brief_comes_once_and_names_the_shell_that_ran(session, passwd, variables, shell):
    start, after = session.run(SHOW_SHELL, passwd=passwd, variables=variables)
    assert f"ran in {shell}" in after
    assert (start + after).count("Has cc and make") == 1
    assert re.findall(r"Commands run in (\w+)", start) == ([] if shell == "bash" else [shell])


@BOTH
def test_hints_follow_the_commands_that_need_one_and_their_cures_work(session):
    failing = {
        "python hello.py": "hello from python",
        "python hello.py | tail -n 1": "hello from python",
        "make": "built the server",
    }
    working = ["cat a.txt", "rg --version", "grep absent a.txt", "echo 'sh: 1: yasm: not found'"]
    _, *news = session.run(*failing, *working, variables={"SHELL": "/bin/bash"})
    hints = [hint_in(text) for text in news]
    assert hints[len(failing) :] == [None] * len(working)
    assert "ripgrep" in news[len(failing) + 1]

    assert "Another folder has one: " in hints[len(failing) - 1]
    lines = [*map(line_after, hints[: len(failing) - 1], failing), "make -C server"]
    _, *news = session.run(*lines, variables={"SHELL": "/bin/bash"})
    for text, output in zip(news, failing.values(), strict=True):
        assert (output in text, hint_in(text)) == (True, None), hints


@pytest.mark.parametrize("client", ["claude"])
def test_an_unmatched_glob_and_a_timeout(session):
    zsh = {"SHELL": "/bin/zsh"}
    lines = ["find . -name *.md", "tail -f a.txt", "sleep 3", "echo a ==== b"]
    glob, timeout, *others = map(hint_in, session.run(*lines, variables=zsh)[1:])
    assert others == [None, None]
    assert "leave -f out" in timeout
    _, found, followed = session.run(line_after(glob, lines[0]), "tail a.txt", variables=zsh)
    assert "./docs/index.md" in found
    assert "one line" in followed
    assert "background" not in followed


@BOTH
def test_what_the_client_brings_sets_and_keeps(session, client):
    lines = [
        "type rg grep find",
        'echo "[$GIT_EDITOR$PAGER]"; wc -c',
        "cd docs",
        "pwd",
        "cat a.txt",
    ]
    start, types, variables, _, directory, lost = session.run(
        *lines, variables={"SHELL": "/bin/bash"}
    )
    assert not re.search(r"Missing: .*\brg\b", start)
    assert ("Each command starts afresh" in start) == (client == "codex")
    if client == "claude":
        assert re.findall(r"(\w+) is a function", types) == ["rg", "grep", "find"]
        assert "[true]\n0" in variables
        assert "my work/docs" in directory
        assert "../a.txt" in hint_in(lost)
    else:
        assert "rg is /" in types
        assert "cat]\n0" in variables
        assert "my work/docs" not in directory
        assert hint_in(lost) is None


@BOTH
def test_a_program_that_only_the_shell_s_files_provide_is_not_called_missing(session, client):
    """Claude Code keeps their functions, and Codex their PATH."""
    define = 'python() { python3 "$@"; }' if client == "claude" else "PATH=$HOME/tools:$PATH"
    script = {"exe": '#!/bin/sh\nexec python3 "$@"\n'}
    write_tree(session.home, {".bashrc": define, ".profile": ". ~/.bashrc", "tools/python": script})
    lines = ["python hello.py", "python -c 'exit(3)'", "python absent.py 2>/dev/null"]
    start, *news = session.run(*lines, variables={"SHELL": "/bin/bash"})
    assert "hello from python" in news[0]
    assert "python (use" not in start
    assert [hint_in(text) for text in news] == [None] * len(lines)


@BOTH
def test_the_brief_comes_again_after_compaction(session, client):
    full = {**command(client, "true"), "tokens": 995_000}
    options = None
    if client == "codex":
        options = ["--dangerously-bypass-hook-trust", "-c", "model_auto_compact_token_limit=100000"]
    news = session.run("true", full, "true", options=options)
    assert [text.count("Has cc and make") for text in news] == [1, 0, 1, 0]


@pytest.mark.parametrize("client", ["codex"])
def test_codex_runs_no_hook_until_the_user_trusts_it(session):
    start, after = session.run("python hello.py", options=[])
    assert "Has cc and make" not in start
    assert hint_in(after) is None


@BOTH
def test_a_project_s_settings_and_their_removal(client, tmp_path):
    session = Session(client, tmp_path).set_up("--project")
    # Codex reads a project's settings only if the user trusts the project.
    trust = f'[projects."{session.workspace}"]\ntrust_level = "trusted"\n'
    write_tree(session.home, {".codex/config.toml": trust})
    assert hint_in(session.run("python hello.py")[1])
    session.set_up("--project", "--remove")
    assert not hint_in(session.run("python hello.py")[1])


@BOTH
def test_the_mcp_entry_of_the_manual(session, client):
    page = (PROJECT / "docs/other-agents.md").read_text()
    entry = re.search(rf"```{'json' if client == 'claude' else 'toml'}\n(.*?)```", page, re.S)[1]
    folder = write_tree(session.top / "bin", {})
    os.symlink(Path(sys.executable).with_name("jaato-env"), folder / "jaato-env")
    variables = {"SHELL": "/bin/bash", "PATH": f"/usr/bin:/bin:{folder}"}
    if client == "claude":
        assert json.loads(entry)["mcpServers"]
        write_tree(session.workspace, {".mcp.json": entry})
        tool = "mcp__environment__get_environment"
    else:
        assert tomllib.loads(entry)["mcp_servers"]
        # Codex waits only for a required server, and the scripted model asks at once.
        write_tree(session.home, {".codex/config.toml": entry + "required = true\n"})
        tool = "mcp__environment.get_environment"
    questions = [{"aspect": "shell"}, {"aspect": "tools", "names": ["rg"]}]
    steps = [{"tool": tool, "input": question} for question in questions]
    start, shell, tools = session.run(*steps, passwd="zsh", variables=variables)
    assert start.count("Has cc and make") == 1
    assert f'"current":"{"bash" if client == "claude" else "zsh"}"' in shell
    assert '"found":["rg"]' in tools


@BOTH
def test_the_recorded_events_are_what_the_client_sends(session, client, tmp_path):
    """To record them anew, copy the events.jsonl that this leaves to test/cases/events."""
    log = tmp_path / "events.jsonl"
    (file,) = session.home.glob(".*/*.json")
    settings = json.loads(file.read_text())
    for (group,) in settings["hooks"].values():
        group["hooks"][0]["command"] = f"jq -c . >>{log}"
    file.write_text(json.dumps(settings))
    then = recorded_events(client)
    lines = [event["tool_input"]["command"] for event in then[1:]]
    session.run(*lines, variables={"SHELL": "/bin/zsh"})
    log.write_text(re.sub(r'"/[^"]*\.(jsonl|output)"', r'"$TOP/file.\1"', log.read_text()))
    log.write_text(log.read_text().replace(str(tmp_path), "$TOP"))

    def essence(event):
        response = event.get("tool_response")
        fields = sorted(response) if isinstance(response, dict) else response
        return sorted(event), event["hook_event_name"], event["cwd"], event.get("error"), fields

    now = map(json.loads, log.read_text().splitlines())
    assert list(map(essence, now)) == list(map(essence, then))
