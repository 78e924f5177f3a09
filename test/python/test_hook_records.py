"""What the hook tells the library, from each client's events and its own records."""

import json
import os
import re
import shutil
import subprocess

import pytest

from helpers import BUILD, DIRECTORY, PROJECT, program, run, write_tree

HEADER = (PROJECT / "abi/jaato_plugin.h").read_text()
SANDBOX = {"NO_NETWORK", "WRITE_WORKSPACE", "READ_ONLY"}
COMMAND = {"hook_event_name": "PostToolUse", "tool_name": "Bash", "tool_input": {"command": "a"}}
START = {"hook_event_name": "SessionStart", "source": "startup", "session_id": "s"}


def constants(group):
    found = re.findall(rf"#define JAATO_{group}_(\w+) (\d+)", HEADER)
    return {int(number): name for name, number in found}


@pytest.fixture(scope="module")
def told(tmp_path_factory):
    """What a library beside the hook learns from an event, or None if it is not asked."""
    folder = tmp_path_factory.mktemp("echo")
    hook = shutil.copy(BUILD / "jaato-env-hook", folder)
    source, library = PROJECT / "test/clients/echo.c", folder / "environment.so"
    run("cc", "-shared", "-fPIC", f"-I{PROJECT}", source, "-o", library, "-ljansson")

    def telling(client, event):
        data = json.dumps({"cwd": "/work", **event})
        printed = subprocess.check_output([hook, client], input=data, text=True, timeout=20)
        if not printed:
            return None
        answer = json.loads(printed)
        call = json.loads(answer.get("hookSpecificOutput", answer)["additionalContext"])
        for key in ("commands", "record"):
            call[key] = {name for bit, name in constants(key.upper()).items() if call[key] & bit}
        return call | {"kind": constants("OUTCOME").get(call["kind"])}

    return telling


@pytest.fixture(autouse=True)
def home(bare_environment, tmp_path):
    os.environ.update(HOME=str(write_tree(tmp_path / "home", {})), SHELL=program("bash"))
    return tmp_path / "home"


def claude(**response):
    return "claude", COMMAND | {"tool_response": {"stdout": "x", **response}}


def claude_failure(error):
    failure = {"hook_event_name": "PostToolUseFailure", "error": error}
    return "claude", COMMAND | failure


def gemini(text, **arguments):
    return "gemini", {
        "hook_event_name": "AfterTool",
        "tool_name": "run_shell_command",
        "tool_input": {"command": "a", **arguments},
        "tool_response": {"llmContent": f"<untrusted_context>\n{text}\n</untrusted_context>"},
    }


def copilot(text):
    return "copilot", COMMAND | {"tool_result": {"text_result_for_llm": text}}


def timed_out(seconds, *record):
    return {"kind": "TIMED_OUT", "time_limit": seconds, "record": set(record)}


CANCELLED = "Command was automatically cancelled because it exceeded the timeout of"


@pytest.mark.parametrize(
    ("sent", "expected"),
    [
        (claude(), {"kind": "EXITED", "status": 0, "output": "x", "record": {"LAST_DIRECTORY"}}),
        (claude(returnCodeInterpretation="No matches found"), {"record": {"NO_STATUS"}}),
        (claude(backgroundTaskId="b"), None),
        (claude(interrupted=True), None),
        (claude(timedOutAfterMs=120000, backgroundTaskId="b"), timed_out(120, "STILL_RUNNING")),
        (claude(timedOutAfterMs=1e300), timed_out(0)),
        (claude_failure("Exit code 143\nCommand timed out after 9s"), timed_out(9)),
        (claude_failure("Exit code 143\nCommand timed out after 2m 5s\n7s"), timed_out(125)),
        (claude_failure("Exit code 143\nCommand timed out after 500ms"), timed_out(0)),
        (claude_failure("Exit code 143\nCommand timed out after 1d 2h"), timed_out(0)),
        (claude_failure("Exit code 143\nx"), {"kind": "EXITED", "status": 143, "time_limit": 0}),
        (claude_failure("Exit code 2\nx [9 characters truncated] y"), {"record": {"CUT_OUTPUT"}}),
        (gemini("Output: x\nProcess Group PGID: 7"), {"status": 0, "output": "x"}),
        (
            gemini("Output: x\ny\nExit Code: 2\nBackground PIDs: 8\nProcess Group PGID: 7"),
            {"kind": "EXITED", "status": 2, "output": "x\ny"},
        ),
        (gemini("Output: x\nSignal: 9\nProcess Group PGID: 7"), None),
        (gemini("Command was cancelled by user before it could complete."), None),
        (gemini(f"{CANCELLED} 5.0 minutes without output.\nx"), timed_out(0) | {"output": "x"}),
        (gemini("Output: x", dir_path="web"), {"workspace": "/work/web"}),
        (gemini("Output: x", dir_path="/other"), {"workspace": "/other"}),
        (("gemini", gemini("")[1] | {"tool_response": {"llmContent": []}}), None),
        (copilot("x\n<shellId: 0 completed with exit code 3>"), {"status": 3, "output": "x"}),
        (
            copilot("x\n<command with shellId: 0 is still running after 30 seconds. Wait.>"),
            timed_out(30, "STILL_RUNNING"),
        ),
        (
            copilot("Output too large to read at once\n<shellId: 0 completed with exit code 0>"),
            {"record": {"CUT_OUTPUT"}},
        ),
        (copilot("<command started in background with shellId: 0>"), None),
        (copilot(None), None),
    ],
)
def test_how_a_command_ended(told, sent, expected):
    call = told(*sent)
    assert (call and expected and {key: call[key] for key in expected}) == expected
    assert bool(call) == bool(expected)


def test_a_subagent_of_claude_code_starts_each_command_afresh(told):
    main, subagent = (told("claude", claude()[1] | more) for more in ({}, {"agent_id": "a"}))
    assert main["commands"] ^ subagent["commands"] == {"KEEP_DIRECTORY", "START_AFRESH"}
    assert ("START_AFRESH" in subagent["commands"], subagent["record"]) == (True, set())


def turn_with(policy):
    return {"type": "turn_context", "payload": {"sandbox_policy": policy}}


def ended(call, status):
    return {"type": "event_msg", "payload": {"item": {"id": call, "exit_code": status}}}


def asked(call, rights):
    arguments = json.dumps({"cmd": "a", "sandbox_permissions": rights})
    return {"type": "response_item", "payload": {"call_id": call, "arguments": arguments}}


READ_ONLY = turn_with({"type": "read-only"})
WORKSPACE = {"type": "workspace-write", "network_access": False}


@pytest.fixture
def codex(told, tmp_path):
    def after(transcript, event=COMMAND | {"tool_response": "x", "tool_use_id": "call_1"}):
        if isinstance(transcript, list):
            lines = (json.dumps(record, separators=(",", ":")) for record in transcript)
            transcript = "".join(f"{line}\n" for line in lines)
        file = write_tree(tmp_path / "records", {"transcript": transcript}) / "transcript"
        return told("codex", event | {"transcript_path": str(file)})

    return after


@pytest.mark.parametrize(
    ("transcript", "sandbox"),
    [
        ([READ_ONLY], {"READ_ONLY", "NO_NETWORK"}),
        ([turn_with(WORKSPACE)], {"WRITE_WORKSPACE", "NO_NETWORK"}),
        ([turn_with(WORKSPACE | {"network_access": True})], {"WRITE_WORKSPACE"}),
        ([turn_with(WORKSPACE | {"writable_roots": ["/home/a/.cache"]})], {"NO_NETWORK"}),
        ([READ_ONLY, turn_with({"type": "danger-full-access"})], set()),
        ([READ_ONLY, turn_with({"type": "of a later version"})], set()),
        ([READ_ONLY, turn_with("read-only")], set()),
        ([READ_ONLY, asked("call_1", "require_escalated")], set()),
        ([READ_ONLY, asked("call_1", "use_default")], {"READ_ONLY", "NO_NETWORK"}),
        ([READ_ONLY, asked("call_10", "require_escalated")], {"READ_ONLY", "NO_NETWORK"}),
        ([{"type": "response_item", "payload": {"output": json.dumps(READ_ONLY)}}], set()),
        ('{"type":"turn_context","payload":{"sandbox_policy":{"type":"read-only"}', set()),
        ("", set()),
        (DIRECTORY, set()),
        ({"fifo": True}, set()),
    ],
)
def test_codex_s_sandbox(codex, transcript, sandbox):
    assert codex(transcript)["commands"] & SANDBOX == sandbox


@pytest.mark.parametrize("name", ["SessionStart", "SubagentStart"])
def test_codex_s_sandbox_reaches_the_brief(codex, name):
    assert "READ_ONLY" in codex([READ_ONLY], {"hook_event_name": name})["commands"]


@pytest.mark.parametrize(
    ("transcript", "status"),
    [
        ([READ_ONLY, ended("call_1", 127), ended("call_10", 1)], 127),
        ([READ_ONLY, ended("call_1", 0)], 0),
        ([READ_ONLY, ended("call_1", -1)], None),
        ([READ_ONLY, ended("call_1", "1")], None),
        ([ended("call_1", 1), READ_ONLY], None),
    ],
)
def test_codex_s_exit_status(codex, transcript, status):
    call = codex(transcript)
    assert (None if "NO_STATUS" in call["record"] else call["status"]) == status


ON = {"enabled": True}


@pytest.mark.parametrize(
    ("users", "local", "more_input", "programs", "is_confined"),
    [
        (ON, {}, {}, "bwrap socat", True),
        ({"enabled": False}, ON, {}, "bwrap socat", True),
        (ON, {"enabled": False}, {}, "bwrap socat", False),
        (ON, {}, {}, "bwrap", False),
        (ON, {}, {"dangerouslyDisableSandbox": True}, "bwrap socat", False),
        ({"filesystem": {"allowWrite": ["~/.cache"]}}, ON, {}, "bwrap socat", False),
        (ON, {"excludedCommands": ["docker *", 7]}, {}, "bwrap socat", True),
        (ON, {"excludedCommands": ["pip:*"]}, {}, "bwrap socat", False),
    ],
)
def test_claude_code_s_sandbox(told, home, users, local, more_input, programs, is_confined):
    files = {".claude/settings.json": users, "work/.claude/settings.local.json": local}
    write_tree(home, {name: json.dumps({"sandbox": value}) for name, value in files.items()})
    write_tree(home, {f"bin/{name}": {"exe": ""} for name in programs.split()})
    os.environ["PATH"] = str(home / "bin")
    command = {"cwd": str(home / "work"), "tool_input": {"command": "pip install a", **more_input}}
    flags = told("claude", claude()[1] | command)["commands"]
    assert flags & SANDBOX == ({"WRITE_WORKSPACE"} if is_confined else set())


ACTIVATE = "export VIRTUAL_ENV=/venv; PATH=/venv/bin:$PATH"
OTHER_HOOK = {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "mine"}]}]}}


def test_claude_code_s_env_files_are_sourced_in_order(told, home):
    write_tree(home, {"env": ACTIVATE})
    os.environ["CLAUDE_ENV_FILE"] = str(home / "env")
    client, event = claude()
    assert told(client, event)["venv"] == "/venv"
    write_tree(home, {".claude/session-env/s/a.sh": "unset VIRTUAL_ENV"})
    assert told(client, event | {"session_id": "s"})["venv"] is None
    assert told(client, event | {"session_id": "another"})["venv"] == "/venv"


@pytest.mark.parametrize("sandbox", [ON, ON | {"filesystem": {"allowWrite": ["~/.cache"]}}])
@pytest.mark.parametrize("file", ["env", ".claude/session-env/s/a.sh"])
def test_no_env_file_runs_outside_claude_code_s_sandbox(told, home, sandbox, file):
    settings = {".claude/settings.json": json.dumps({"sandbox": sandbox})}
    write_tree(home, {**settings, "bin/bwrap": {"exe": ""}, "bin/socat": {"exe": ""}})
    os.environ.update(PATH=str(home / "bin"), CLAUDE_ENV_FILE=str(home / "env"))
    assert "MORE_PROGRAMS" not in told("claude", START)["commands"]
    write_tree(home, {file: ": >~/ran"})
    for event in (START, claude_failure("Exit code 1")[1] | {"session_id": "s"}):
        assert "MORE_PROGRAMS" in told("claude", event)["commands"]
    assert not (home / "ran").exists()


def test_at_the_start_the_env_file_is_the_one_that_the_client_was_given(told, home):
    write_tree(home, {"env": ACTIVATE})
    variables = {"CLAUDE_ENV_FILE": str(home / "env")}
    with subprocess.Popen([program("cat")], stdin=subprocess.PIPE, env=variables) as client:
        os.environ.update(CLAUDE_PID=str(client.pid), CLAUDE_ENV_FILE=str(home / "the hook's own"))
        assert told("claude", START)["venv"] == "/venv"


def test_an_env_file_of_a_project_s_settings_is_sourced_only_in_a_session(told, tree):
    """The client has then asked whether the user trusts the project. The doctor has not."""
    project = tree({"env": ACTIVATE})
    settings = json.dumps({"env": {"CLAUDE_ENV_FILE": str(project / "env")}})
    write_tree(project, {".claude/settings.local.json": settings})
    event = START | {"cwd": str(project)}
    assert told("claude", event)["venv"] == "/venv"
    assert told("claude", event | {"session_id": None})["venv"] is None


@pytest.mark.parametrize(
    ("files", "is_known"),
    [
        ({}, True),
        ({"settings.json": json.dumps(OTHER_HOOK)}, False),
        ({"settings.json": json.dumps(OTHER_HOOK), "session-env/s/a.sh": ACTIVATE}, True),
        ({"session-env/s/a.sh": "exit"}, False),
    ],
)
def test_path_is_unknown_while_another_hook_may_still_write_an_env_file(
    told, home, files, is_known
):
    write_tree(home / ".claude", files)
    assert ("MORE_PROGRAMS" not in told("claude", START)["commands"]) == is_known
