"""Runs `jaato-env` and the entries that it writes, for a user whose home is the folder `home`."""

import json
import os
import subprocess
from pathlib import Path

from helpers import BUILD, command_line

HOOK = BUILD / "jaato-env-hook"
USER_FILES = {
    "claude": "home/.claude/settings.json",
    "codex": "home/.codex/hooks.json",
    "gemini": "home/.gemini/settings.json",
    "copilot": "home/.copilot/hooks/jaato-env.json",
}
PROJECT_FILES = {
    "claude": ".claude/settings.json",
    "codex": ".codex/hooks.json",
    "gemini": ".gemini/settings.json",
    "copilot": ".github/hooks/jaato-env.json",
}


def run_as_user(words, variables, **options):
    user = {"HOME": os.path.abspath("home"), "SHELL": "/bin/bash", **os.environ, **variables}
    return subprocess.run(words, env=user, capture_output=True, text=True, timeout=100, **options)


def jaato_env(*words, status=0, **variables):
    done = run_as_user(command_line(*words), {"JAATO_NATIVE_PLUGIN_PATH": BUILD, **variables})
    assert done.returncode == status, done
    return done.stdout + done.stderr


def commands_in(path):
    """For each event, those of its entries."""
    events = json.loads(Path(path).read_text("utf-8-sig"))["hooks"]
    return {
        name: [
            e.get("command") or e["bash"] for group in groups for e in group.get("hooks", [group])
        ]
        for name, groups in events.items()
    }


def settings_of_1_2(command, client):
    events = ["PostToolUse", *(["PostToolUseFailure"] if client == "claude" else [])]
    entries = {"hooks": [{"type": "command", "command": command}]}
    hooks = {"SessionStart": [entries], **{e: [{"matcher": "Bash", **entries}] for e in events}}
    return json.dumps({"hooks": hooks})
