"""`jaato-env setup`, and what `doctor` says of the clients. No client is run here."""

import json
import os
import shlex
import stat
from pathlib import Path

import pytest

from helpers import DIRECTORY, command_line, link, run, write_tree

PATHS = {"claude": ".claude/settings.json", "codex": ".codex/hooks.json"}
OWN_HOOK = {"matcher": "Bash", "hooks": [{"type": "command", "command": "my-logger"}]}
USERS = {"model": "opus", "hooks": {"PostToolUse": [OWN_HOOK], "Stop": []}, "env": {"É": "😀"}}


@pytest.fixture
def file(tmp_path):
    return write_tree(tmp_path / "home/.claude", {}) / "settings.json"


def jaato_env(*words, status=0, **variables):
    moved = {"CLAUDE_CONFIG_DIR": None, "CODEX_HOME": None, "JAATO_PLUGIN_ALLOW_SHADOW": None}
    variables = {**moved, "HOME": os.path.abspath("home"), **variables}
    done = run(*command_line(*words), env=variables, check=False)
    assert done.returncode == status, done
    return done.stdout + done.stderr


def commands_in(path):
    events = json.loads(Path(path).read_text("utf-8-sig"))["hooks"]
    return {
        name: [entry["command"] for group in groups for entry in group["hooks"]]
        for name, groups in events.items()
    }


@pytest.mark.parametrize("client", PATHS)
def test_a_first_setup(client):
    said = jaato_env("setup", client)
    commands = commands_in(f"home/{PATHS[client]}")
    assert ("PostToolUseFailure" in commands) == (client == "claude")
    hook, word = shlex.split(*commands["SessionStart"])
    assert (os.path.isabs(hook), os.access(hook, os.X_OK), word) == (True, True, client)
    assert ("/hooks, and review" in said) == (client == "codex")
    assert [path.name for path in Path("home").rglob("*")] == PATHS[client].split("/")


@pytest.mark.parametrize(
    ("words", "variables", "written"),
    [
        (["claude", "--project"], {}, ".claude/settings.json"),
        (["CODEX", "--project"], {"CODEX_HOME": "moved"}, ".codex/hooks.json"),
        (["claude"], {"CLAUDE_CONFIG_DIR": "moved/here"}, "moved/here/settings.json"),
        (["codex"], {"CODEX_HOME": "~/moved"}, "home/moved/hooks.json"),
        (["codex"], {"CODEX_HOME": ""}, "home/.codex/hooks.json"),
    ],
)
def test_where_it_writes(words, variables, written):
    jaato_env("setup", *words, **variables)
    assert [str(path) for path in Path().rglob("*.json")] == [written]


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(USERS, indent=2, ensure_ascii=False) + "\n",
        json.dumps(USERS, indent="\t", ensure_ascii=False) + "\n",
        "\ufeff" + (json.dumps(USERS, indent=4, ensure_ascii=False) + "\n").replace("\n", "\r\n"),
        '{\n  "big": 12345678901234567890.10,\n  "e": 1e3,\n  "half": "\\ud83d"\n}\n',
    ],
    ids=["spaces", "tabs", "windows", "numbers"],
)
def test_the_user_s_settings_come_back_byte_for_byte(file, text):
    file.write_bytes(text.encode())
    assert "jaato-env-hook" in jaato_env("setup", "claude", "--dry-run")
    assert file.read_bytes() == text.encode()

    jaato_env("setup", "claude")
    assert ("my-logger" in commands_in(file)["PostToolUse"]) == ("my-logger" in text)
    first = file.stat()
    assert "already has" in jaato_env("setup", "claude")
    assert (file.stat().st_ino, file.stat().st_mtime_ns) == (first.st_ino, first.st_mtime_ns)

    jaato_env("setup", "claude", "--remove")
    assert file.read_bytes() == text.encode()
    assert "has none" in jaato_env("setup", "claude", "--remove")


def test_a_link_and_the_mode_stay(file, tmp_path):
    real = write_tree(tmp_path / "dotfiles", {"claude.json": "\n"}) / "claude.json"
    real.chmod(0o640)
    file.symlink_to(real)
    with real.open() as opened_before:
        jaato_env("setup", "claude")
        assert opened_before.read() == "\n"  # So a reader never sees half a file.
    assert (file.is_symlink(), stat.S_IMODE(real.stat().st_mode)) == (True, 0o640)
    assert (os.listdir(real.parent), len(commands_in(real))) == (["claude.json"], 3)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'{\n  "a": 1,\n  // why\n}', "line 3"),
        (b'{\n  "a": 1,\n  "a": 2\n}', 'line 3: "a" stands twice'),
        (b'{\n"a": "\xe9"}', "line 2: it is not UTF-8"),
        (b"[]", "line 1: it is not a JSON object"),
        (b'{"hooks": []}', '"hooks" is not an object'),
        (b'{"hooks": {"SessionStart": {}}}', '"SessionStart" is not a list'),
        (b'{"a":' * 100_000, "nested too deeply"),
        (b" " * (8 * 2**20 + 1), "at most 8 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_understood_is_left_alone(file, data, cause):
    file.write_bytes(data)
    assert cause in jaato_env("setup", "claude", status=1)
    assert file.read_bytes() == data


@pytest.mark.parametrize("entry", [DIRECTORY, {"fifo": True}, link("settings.json")], ids=str)
def test_what_is_no_file(file, entry):
    write_tree(file.parent, {file.name: entry})
    assert "nothing was changed" in jaato_env("setup", "claude", status=1)


@pytest.mark.parametrize("words", [["setup"], ["setup", "cursor"], ["os", "--remove"]], ids=str)
def test_wrong_words(words):
    assert "setup" in jaato_env(*words, status=2).splitlines()[-1]


def reports(client, status):
    shadow = {"JAATO_PLUGIN_ALLOW_SHADOW": "environment"}
    return json.loads(jaato_env("doctor", "--json", status=status, **shadow))["clients"][client]


@pytest.mark.jaato
def test_doctor_finds_a_hook_that_has_moved_and_its_advice_works(file):
    assert "run jaato-env setup claude" in jaato_env("doctor", status=1)
    jaato_env("setup", "claude")
    assert reports("claude", 0) == [{"settings": str(file), "works": True}]

    (command,) = commands_in(file)["SessionStart"]
    file.write_text(file.read_text().replace(command, "/gone/jaato-env-hook claude"))
    (report,) = reports("claude", 1)
    assert report["problem"].startswith("/gone/jaato-env-hook cannot start")
    jaato_env(*report["to_do"].partition(";")[0].split()[2:])
    assert commands_in(file)["SessionStart"] == [command]
    assert reports("claude", 0)[0]["works"]


@pytest.mark.jaato
def test_doctor_does_not_run_a_program_that_a_project_names(tmp_path):
    jaato_env("setup", "codex", "--project")
    file = tmp_path / PATHS["codex"]
    (command,) = commands_in(file)["SessionStart"]
    write_tree(tmp_path, {"jaato-env-hook": {"exe": "#!/bin/sh\ntouch ran\n"}})
    file.write_text(file.read_text().replace(command, "./jaato-env-hook codex"))
    assert reports("codex", 1)[0]["to_do"] == "run jaato-env setup codex --project"
    assert not Path("ran").exists()


@pytest.mark.jaato
def test_a_hook_that_only_other_tools_reach_does_not_count(file):
    jaato_env("setup", "claude")
    file.write_text(file.read_text().replace('"Bash"', '"Edit"'))
    assert "has no hook" in reports("claude", 1)[0]["problem"]
    jaato_env("setup", "claude")
    assert reports("claude", 0)[0]["works"]


@pytest.mark.jaato
def test_doctor_notes_that_both_files_are_set_up(file):
    jaato_env("setup", "claude")
    jaato_env("setup", "claude", "--project")
    assert "both files give hints" in jaato_env("doctor", JAATO_PLUGIN_ALLOW_SHADOW="environment")
