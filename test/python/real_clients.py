"""The real Claude Code and Codex, each run in a scratch home and a network with nothing else."""

import json
import os
import subprocess
import sys

from helpers import PROJECT, program, repository, run, unavailable
from real_programs import installed

PROGRAMS = {"claude": "claude_agent_sdk/_bundled/claude", "codex": "codex_cli_bin/bin/codex"}
# The only hooks in a scratch home are the test's own.
TRUST = {"claude": [], "codex": ["--dangerously-bypass-hook-trust"]}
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


def command(client, line, **more):
    """A step in which the model runs a line."""
    if client == "claude":
        return {"tool": "Bash", "input": {"command": line, "timeout": 2000, **more}}
    return {"tool": "exec_command", "input": {"cmd": line, "yield_time_ms": 5000, **more}}


def turn(client, home, workspace, steps, variables=None, options=None, before=":"):
    """What was new to the model at the start, and after each step. A text is a line to run.

    `before` runs first, with mounts of its own. No process outlives the turn.
    """
    alone = [program("unshare"), "--net", "--mount", "--pid", "--fork", "--mount-proc"]
    alone += [] if os.getuid() == 0 else ["--map-root-user"]
    if run(*alone, "true", check=False).returncode:
        unavailable("a network namespace")
    plan = {
        "client": client,
        "program": str(installed(f"clients/{PROGRAMS[client]}")),
        "home": str(home),
        "workspace": str(workspace),
        "variables": {"PATH": "/usr/bin:/bin", **(variables or {})},
        "options": TRUST[client] if options is None else options,
        "steps": [command(client, step) if isinstance(step, str) else step for step in steps],
    }
    script = f'{program("ip")} link set lo up && {before} && exec "$@"'
    done = subprocess.run(
        [
            *alone,
            "/bin/sh",
            "-c",
            script,
            "sh",
            sys.executable,
            "-I",
            PROJECT / "test/clients/turn.py",
        ],
        env={"PATH": "/usr/bin:/bin"},
        input=json.dumps(plan),
        capture_output=True,
        text=True,
        timeout=200,
    )
    news = json.loads(done.stdout or "[]")
    assert len(news) == len(steps) + 1, done.stderr[-3000:]
    return news
