"""The program jaato-env-hook, on the clients' recorded events and on input that no client sends."""

import json
import os
import shutil
import subprocess

import pytest

from helpers import BUILD, LIBRARY, program, repository, write_tree
from jaato_environment import Environment
from real_clients import FILES, recorded_events

HOOK = BUILD / "jaato-env-hook"
START = {"hook_event_name": "SessionStart", "source": "startup"}
FAILURE = {
    "hook_event_name": "PostToolUseFailure",
    "tool_name": "Bash",
    "tool_input": {"command": "python a.py"},
    "error": "Exit code 127\nbash: line 1: python: command not found",
}
MEBIBYTE = 2**20


@pytest.fixture(autouse=True)
def home(bare_environment, tmp_path):
    write_tree(tmp_path / "my work", FILES)
    os.environ.update(HOME=str(write_tree(tmp_path / "home", {})), SHELL=program("bash"))
    return tmp_path / "home"


def run_hook(event, *words, hook=HOOK):
    data = event if isinstance(event, bytes) else json.dumps(event).encode()
    done = subprocess.run([hook, *words], input=data, capture_output=True, timeout=20)
    assert done.returncode == 0
    return done


def context_after(event, client="claude"):
    """The hook's whole answer is context: it has no field that could block or approve."""
    done = run_hook(event, client)
    assert done.stderr == b""
    if not done.stdout:
        return None
    answer = json.loads(done.stdout)
    if client != "copilot":
        ((key, answer),) = answer.items()
        assert (key, answer.pop("hookEventName")) == (
            "hookSpecificOutput",
            event["hook_event_name"],
        )
    ((key, context),) = answer.items()
    if key == "tool_input":  # Gemini CLI's subagent gets it after its task.
        task, _, brief = context["prompt"].partition("\n\n")
        assert context | {"prompt": task} == event["tool_input"]
        return brief
    assert key == "additionalContext"
    return context


BRIEF, FOLLOWS, ELSEWHERE = "Linux", "leave -f out", "a.txt: the command ran in"
FIRST, SUBAGENT = [BRIEF, None, "use python3", "use python3", "server", None], [BRIEF, None]
EXPECTED = {
    "claude": [*FIRST, "'*.md'", FOLLOWS, None, None, ELSEWHERE, *SUBAGENT, BRIEF],
    "codex": [*FIRST, *SUBAGENT],
    "gemini": [*FIRST, ELSEWHERE, FOLLOWS, *SUBAGENT],
    "copilot": [*FIRST, *SUBAGENT],
}


@pytest.mark.parametrize("client", EXPECTED)
def test_the_recorded_events(client, tmp_path):
    os.environ["SHELL"] = program("zsh")
    (tmp_path / "my work/.claude/worktrees/tree").mkdir(parents=True)
    for event, words in zip(recorded_events(client), EXPECTED[client], strict=True):
        context = context_after(
            event | {"cwd": event["cwd"].replace("$TOP", str(tmp_path))}, client
        )
        assert words in context if words else context is None, event


@pytest.mark.parametrize("client", EXPECTED)
@pytest.mark.parametrize("source", ["startup", "clear", "compact", "resume", "fork"])
def test_the_brief_comes_whenever_the_context_lacks_it(client, source):
    has_it = source in ("resume", "fork") and client in ("claude", "codex")
    assert bool(context_after(START | {"source": source}, client)) != has_it


LOCAL, REMOTE = "---\nname: a\n---\nHelp.", "---\nkind: remote\nagent_card_json: '{}'\n---"


@pytest.mark.parametrize(
    ("users", "projects", "is_told"),
    [(LOCAL, None, True), (None, LOCAL, True), (LOCAL, REMOTE, False), (None, None, False)],
)
def test_only_a_subagent_that_runs_here_gets_gemini_s_brief(tmp_path, users, projects, is_told):
    files = {"home/.gemini/agents/a.md": users, "my work/.gemini/agents/a.md": projects}
    write_tree(tmp_path, {name: text for name, text in files.items() if text})
    event = {"hook_event_name": "BeforeTool", "tool_name": "invoke_agent"}
    event |= {"cwd": str(tmp_path / "my work"), "tool_input": {"agent_name": "a", "prompt": "Go."}}
    assert bool(context_after(event, "gemini")) == is_told


@pytest.mark.parametrize(
    "change",
    [
        {"hook_event_name": "PreToolUse"},
        {"hook_event_name": 7},
        {"tool_name": "Read"},
        {"tool_input": "python a.py"},
        {"tool_input": {"command": ["python"]}},
        {"error": "Permission to run it was refused: python: command not found"},
        {"is_interrupt": True},
        {"hook_event_name": "PostToolUse", "tool_response": None},
        {"hook_event_name": "PostToolUse", "tool_response": {"stdout": 7}},
    ],
    ids=str,
)
def test_another_event_gets_nothing(change):
    assert "use python3" in context_after(FAILURE)
    assert context_after(FAILURE | change) is None


@pytest.mark.parametrize(
    "data",
    [b"", b"null", b"[]", b"\xff\xfe{}", b"[" * 100_000, json.dumps(START).encode()[:-1]],
    ids=len,
)
def test_bad_input_gets_nothing(data):
    assert [context_after(data, client) for client in EXPECTED] == [None] * len(EXPECTED)


def test_the_limit_on_an_event():
    event = json.dumps(FAILURE).encode()
    assert run_hook(event.ljust(MEBIBYTE), "claude").stdout
    assert not run_hook(event.ljust(MEBIBYTE + 1), "claude").stdout


def test_a_line_that_began_with_cd_is_judged_where_it_ended(tmp_path):
    """After a command that worked, Claude Code gives only the folder in which it ended."""
    web = write_tree(tmp_path / "site", {"web/b.md": "", "a.md": "", **repository()}) / "web"
    event = {
        "hook_event_name": "PostToolUse",
        "tool_name": "Bash",
        "cwd": str(web),
        "tool_response": {"stdout": "cat: a.md: No such file or directory", "stderr": ""},
    }

    def after(line):
        return context_after(event | {"tool_input": {"command": line}})

    assert "ran in web/; that path starts at" in after("cd web && cat a.md | tail")
    assert after("cat a.md | tail; cd web") is None


def test_output_with_a_nul():
    error = FAILURE["error"].replace("\n", "\n\0\n")
    assert "use python3" in context_after(FAILURE | {"error": error})


@pytest.mark.parametrize("words", [[], ["cursor"], ["claude", "--other"]], ids=str)
def test_wrong_words_get_the_usage_but_nothing_for_the_model(words):
    done = run_hook(START, *words)
    assert (done.stdout, done.stderr[:6]) == (b"", b"usage:")


def test_it_loads_only_the_library_that_is_installed_with_it(tmp_path):
    prefix = tmp_path / "pre[fix]*"
    hook = shutil.copy(HOOK, write_tree(prefix / "bin", {}))
    os.environ["JAATO_NATIVE_PLUGIN_PATH"] = str(BUILD)
    done = run_hook(START, "claude", hook=hook)
    assert (done.stdout, b"cannot load environment.so" in done.stderr) == (b"", True)
    shutil.copy(LIBRARY, write_tree(prefix / "lib/jaato/plugins", {}))
    os.symlink(hook, "link")
    assert BRIEF.encode() in run_hook(START, "claude", hook="./link").stdout


def test_start_up_files_that_print_or_start_a_daemon(home):
    write_tree(home, {".bashrc": "echo noise; sleep 4 &\nalias python=python3\n"})
    brief = context_after(START)
    assert ("noise" in brief, "python (use" in brief) == (False, False)
    write_tree(home, {".bashrc": ""})
    assert "python (use python3)" in context_after(START)


@pytest.mark.parametrize("rest", ["exit", "sleep 4"])
def test_start_up_files_that_do_not_end_leave_what_is_missing_unsaid(home, rest):
    write_tree(home, {".bashrc": rest})
    brief = context_after(START)
    assert BRIEF in brief
    assert "Missing" not in brief


@pytest.mark.slow
def test_it_gives_up_on_an_event_that_never_ends():
    with subprocess.Popen([HOOK, "claude"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as hook:
        hook.wait(timeout=20)
        assert (hook.returncode, hook.stdout.read()) == (0, b"")


@pytest.mark.parametrize("variable", ["/no/such/bash", "/bin/dash", ""])
def test_claude_code_falls_back_to_zsh(variable):
    os.environ["SHELL"] = variable
    row = json.loads(run_hook(b"", "claude", "--describe").stdout)
    assert os.path.samefile(row["shell"], program("zsh"))
    assert (row["path"], row["programs"].split()[:3]) == (
        os.environ["PATH"],
        ["rg", "grep", "find"],
    )


def test_the_api_takes_the_same_row():
    os.environ["SHELL"] = program("zsh")
    claude = Environment(client="claude")
    assert claude.get("brief") == context_after(START)
    assert claude.get("tools", names=["rg"])["found"] == ["rg"]
    with pytest.raises(ValueError, match="none of claude, codex"):
        Environment(client="cursor")
