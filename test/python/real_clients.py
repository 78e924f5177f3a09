"""The real coding agents, each run in a scratch home and a network with nothing else."""

import json
import os
import re
import subprocess
import sys

from helpers import (
    BUILD,
    PROJECT,
    command_line,
    link,
    program,
    repository,
    run,
    unavailable,
    write_tree,
)
from real_programs import installed

PROGRAMS = {
    "claude": ["clients/claude_agent_sdk/_bundled/claude"],
    "codex": ["clients/codex_cli_bin/bin/codex"],
    "gemini": [
        "npm-clients/bin/node",
        "npm-clients/node_modules/@google/gemini-cli/bundle/gemini.js",
    ],
    "copilot": ["npm-clients/node_modules/copilot/copilot"],
}
FOLDER_VARIABLES = ["CLAUDE_CONFIG_DIR", "CODEX_HOME", "GEMINI_CLI_HOME", "COPILOT_HOME"]
# The only hooks in a scratch home are the test's own.
TRUST_HOOKS = "--dangerously-bypass-hook-trust"
OPTIONS = {"codex": [TRUST_HOOKS, "-s", "danger-full-access"]}
SUBTASK = "Do the subtask."
FILES = {
    **repository(),
    "a.txt": "one line\n",
    "hello.py": "print('hello from python')\n",
    "server/Makefile": "all:\n\t@echo built the server\n",
    "docs/index.md": "",
}


def recorded_events(client):
    """What the client sent its hooks in a workspace of FILES, which stands as $TOP/my work."""
    lines = (PROJECT / f"test/cases/events/{client}.jsonl").read_text().splitlines()
    return [json.loads(line) for line in lines]


def step(tool, **arguments):
    return {"tool": tool, "input": arguments}


def command(client, line, **more):
    """A step in which the model runs a line."""
    tool, arguments = {
        "claude": ("Bash", {"command": line, "timeout": 2000}),
        "codex": ("exec_command", {"cmd": line, "yield_time_ms": 30000}),
        "gemini": ("run_shell_command", {"command": line}),
        "copilot": ("bash", {"command": line, "description": "A step"}),
    }[client]
    return step(tool, **arguments | more)


def delegation(client, **more):
    """A step in which the model starts a subagent."""
    task = {"description": "A task", "prompt": SUBTASK}
    tool, arguments = {
        "claude": ("Agent", {**task, "run_in_background": False}),
        "codex": ("multi_agent_v1.spawn_agent", {"message": SUBTASK}),
        "gemini": ("invoke_agent", {"agent_name": "generalist", "prompt": SUBTASK}),
        "copilot": ("task", {**task, "name": "task", "agent_type": "general-purpose"}),
    }[client]
    return step(tool, **arguments | more)


def turn(
    client,
    home,
    workspace,
    steps,
    variables=None,
    options=None,
    before=":",
    subagent=(),
    start=None,
    saves=False,
):
    """What was new to the model at the start and after each step; then the same for a subagent.

    A text is a line to run. `before` runs first, with mounts of its own. `start` replaces the words
    that start the client. With `saves` it may end by itself. No process outlives the turn.
    """
    alone = [program("unshare"), "--net", "--mount", "--pid", "--fork", "--mount-proc"]
    alone += [] if os.getuid() == 0 else ["--map-root-user"]
    if run(*alone, "true", check=False).returncode:
        unavailable("a network namespace")
    plan = {
        "client": client,
        "start": [*map(str, start or map(installed, PROGRAMS[client]))],
        "home": str(home),
        "workspace": str(workspace),
        "variables": {"PATH": "/usr/bin:/bin", **(variables or {})},
        "saves": saves,
        "options": OPTIONS.get(client, []) if options is None else options,
    }
    for key, each in {"steps": steps, "subagent": subagent}.items():
        plan[key] = [command(client, line) if isinstance(line, str) else line for line in each]
    script = f'{program("ip")} link set lo up && {before} && exec "$@"'
    driver = [sys.executable, "-B", PROJECT / "test/clients/turn.py"]
    done = subprocess.run(
        [*alone, "/bin/sh", "-c", script, "sh", *driver],
        env={"PATH": "/usr/bin:/bin"},
        input=json.dumps(plan),
        capture_output=True,
        text=True,
        timeout=200,
    )
    news = json.loads(done.stdout or "[]")
    assert len(news) == len(steps) + 1 + len(subagent) + bool(subagent), done.stderr[-3000:]
    return news


def hint_in(news):
    hints = re.findall(r"\[environment\].*", news)
    assert len(hints) <= 1, hints
    return hints[0] if hints else None


def briefs_in(news):
    """Each is one line. In its namespace, every client runs as root."""
    return re.findall(r".*as root \(skip sudo\).*", news)


class Session:
    """A user with one client, and a committed workspace of FILES that the client trusts."""

    def __init__(self, client, top):
        self.client, self.top = client, top
        self.workspace = write_tree(top / "my work", FILES)
        self.commit()
        login = {"security": {"auth": {"selectedType": "gemini-api-key"}}}
        files = {
            ".codex/config.toml": f'[projects."{self.workspace}"]\ntrust_level = "trusted"\n',
            ".gemini/settings.json": json.dumps(login),
            ".gemini/trustedFolders.json": json.dumps({str(self.workspace): "TRUST_FOLDER"}),
            ".copilot/config.json": json.dumps({"trustedFolders": [str(self.workspace)]}),
            ".local/bin/jaato-env-hook": link(BUILD / "jaato-env-hook"),
        }
        self.home = write_tree(top / "home", files)

    def commit(self):
        git = [program("git"), "-C", self.workspace, "-c", "user.name=A", "-c", "user.email=a@b"]
        run(*git, "add", "--all")
        run(*git, "commit", "--quiet", "--message", "A commit")

    def set_up(self, *options, client=None):
        variables = {"HOME": str(self.home), **dict.fromkeys(FOLDER_VARIABLES)}
        words = command_line("setup", client or self.client, *options)
        self.said = run(*words, env=variables, cwd=self.workspace).stdout
        return self

    def run(self, *steps, passwd="bash", variables=None, **more):
        shell = program(passwd) if passwd else "/bin/false"
        (self.top / "passwd").write_text(f"root:x:0:0::{self.home}:{shell}\n")
        before = f"mount --bind '{self.top}/passwd' /etc/passwd"
        # Copilot CLI unpacks itself, and Node.js compiles Gemini CLI, once for all tests.
        cache = self.top.parent / "clients-cache"
        shared = {"COPILOT_CACHE_HOME": str(cache), "NODE_COMPILE_CACHE": str(cache / "node")}
        # Without SHLVL, a bash whose input is a socket takes itself for remote, and runs .bashrc.
        variables = {"SHELL": "/bin/bash", "SHLVL": "1", **shared, **(variables or {})}
        return turn(self.client, self.home, self.workspace, steps, variables, before=before, **more)
