"""What `jaato-env setup` does to a settings file. No client is run here."""

import json
import os
import stat
import sys
from pathlib import Path

import pytest

from helpers import BUILD, DIRECTORY, link, write_tree
from set_ups import PROJECT_FILES, USER_FILES, commands_in, jaato_env, settings_of_1_2

OWN_HOOK = {"matcher": "Bash", "hooks": [{"type": "command", "command": "my-logger"}]}
USERS = {"model": "opus", "hooks": {"PostToolUse": [OWN_HOOK], "Stop": []}, "env": {"É": "😀"}}


@pytest.fixture
def file(tmp_path):
    return write_tree(tmp_path / "home/.claude", {}) / "settings.json"


def files_here():
    return [str(path) for path in Path().rglob("*") if path.is_file()]


@pytest.mark.parametrize("client", USER_FILES)
def test_a_first_setup_and_its_removal(client):
    said = jaato_env("setup", client)
    assert ("/hooks, and review" in said) == (client == "codex")
    assert files_here() == [USER_FILES[client]]
    assert ("PostToolUseFailure" in commands_in(USER_FILES[client])) == (client == "claude")
    jaato_env("setup", client, "--remove")
    left = [Path(name).read_text() for name in files_here()]
    assert left == ([] if client == "copilot" else ["{}\n"])  # Its file is ours alone.


@pytest.mark.parametrize("client", PROJECT_FILES)
def test_a_project_s_file_holds_no_path_of_the_user_s(client, tmp_path):
    said = jaato_env("setup", client, "--project")
    assert files_here() == [PROJECT_FILES[client]]
    text = Path(PROJECT_FILES[client]).read_text()
    assert [path for path in (sys.prefix, str(BUILD), str(tmp_path)) if path in text] == []
    assert ("you trust" in said) == (client != "claude")


@pytest.mark.parametrize("client", ["claude", "codex"])
@pytest.mark.parametrize("option", [[], ["--project"]], ids=str)
def test_it_replaces_the_entries_of_1_2(client, option):
    file = Path((PROJECT_FILES if option else USER_FILES)[client])
    jaato_env("setup", client, *option)
    fresh = commands_in(file)
    file.write_text(settings_of_1_2(f"'/home/a b/bin/jaato-env-hook' {client}", client))
    jaato_env("setup", client, *option)
    assert commands_in(file) == fresh


@pytest.mark.parametrize(
    ("words", "variables", "written"),
    [
        (["CODEX", "--project"], {"CODEX_HOME": "moved"}, ".codex/hooks.json"),
        (["claude"], {"CLAUDE_CONFIG_DIR": "moved/here"}, "moved/here/settings.json"),
        (["codex"], {"CODEX_HOME": "~/moved"}, "home/moved/hooks.json"),
        (["codex"], {"CODEX_HOME": ""}, "home/.codex/hooks.json"),
        (["gemini"], {"GEMINI_CLI_HOME": "moved"}, "moved/.gemini/settings.json"),
        (["copilot"], {"COPILOT_HOME": "moved"}, "moved/hooks/jaato-env.json"),
    ],
)
def test_where_it_writes(words, variables, written):
    jaato_env("setup", *words, **variables)
    assert files_here() == [written]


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
    assert (os.listdir(real.parent), len(commands_in(real))) == (["claude.json"], 4)


def test_a_link_to_a_file_that_is_ours_alone_stays(tmp_path):
    write_tree(tmp_path, {"dotfile": "", USER_FILES["copilot"]: link(tmp_path / "dotfile")})
    jaato_env("setup", "copilot")
    jaato_env("setup", "copilot", "--remove")
    assert Path(USER_FILES["copilot"]).is_symlink()
    assert json.loads(Path("dotfile").read_text()) == {"version": 1}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b'{\n  /* a\n */ "a": 1\n  "b": 2}', "line 4"),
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


@pytest.mark.parametrize("comment", ["// why", '/* "why" */', "/*\n// why\n*/"])
@pytest.mark.parametrize("hooks", ["", '"hooks": {"AfterAgent": []},'])
def test_a_file_with_a_comment_is_left_alone_and_the_lines_to_paste_work(comment, hooks):
    def with_hooks(lines):
        return f'{{\n  {comment}\n  {lines}\n  "url": "http://a/*"\n}}\n'

    file = write_tree(Path("home/.gemini"), {"settings.json": with_hooks(hooks)}) / "settings.json"
    said, _, lines = jaato_env("setup", "gemini", status=1).partition("\n")
    assert "has a comment in line 2, so it was left alone" in said
    assert file.read_text() == with_hooks(hooks)
    assert ("AfterAgent" in lines) == bool(hooks)

    file.write_text(with_hooks(f"{lines},"))
    assert "already has" in jaato_env("setup", "gemini")
    to_do = jaato_env("setup", "gemini", "--remove", status=1)
    assert ("jaato-env-hook" in to_do, 'Delete its "hooks"' in to_do) == (False, not hooks)
    assert file.read_text() == with_hooks(f"{lines},")


def test_what_only_looks_like_a_comment(file):
    file.write_text(json.dumps({"a": 'http://a/* \\" // */'}))
    jaato_env("setup", "claude")
    assert json.loads(file.read_text())["a"] == 'http://a/* \\" // */'
