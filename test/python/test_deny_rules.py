"""No advice leads past the operator's deny rules, in real jaato turns with a real policy."""

import os
import re

import pytest

from command_cases import lay_out_path
from helpers import LIBRARY, SHADOW, program, run, write_tree
from real_jaato import (
    ECHO_USAGE,
    client_of,
    hint_in,
    parsed,
    registry,
    result_in_daemon,
    results_of_turn,
)

__all__ = ["registry"]  # A fixture.
pytestmark = pytest.mark.jaato

FILES = {
    "a.log": "",
    "Makefile": "test:\n\tpytest\n",
    ".venv/bin/pytest": {"exe": "#!/bin/sh\necho ran\n"},
    "web/requirements.txt": "idna\n",
}
CONFIG = {"hints_after_commands": True}


def policy(*patterns, **more):
    return {"policy": {"defaultPolicy": "allow", "blacklist": {"patterns": [*patterns], **more}}}


class Agent:
    def __init__(self, registry, config):
        from jaato_server.shared.plugins.permission import PermissionPlugin

        self.registry, self.permission = registry, PermissionPlugin()
        self.permission.initialize(config)

    def call(self, tool, **arguments):
        call = {"name": tool, "args": arguments}
        session = client_of(self.registry, self.permission, tool_call=call).get_session()
        return results_of_turn(session)[0]

    def run(self, command):
        return self.call("cli_based_tool", command=command)

    def ask(self, **arguments):
        return parsed(self.call("get_environment", **arguments))


@pytest.fixture
def agent(registry, tmp_path):
    workspace = write_tree(tmp_path / "work", FILES)
    run(program("python3"), "-m", "venv", "--without-pip", workspace / ".venv")
    os.environ["PATH"] = lay_out_path({"with": ["make"]}, tmp_path)
    registry.set_workspace_path(str(workspace))
    registry.expose_tool("environment", CONFIG)
    registry.expose_tool("cli", {"workspace_root": str(workspace)})
    return lambda config: Agent(registry, config)


@pytest.mark.parametrize(
    ("rules", "line"),
    [
        (policy("rm *.log"), "rm *.log"),
        (policy("rm a.log"), "X=1 rm a.log"),
        (policy("rm a.log"), "ls *\nrm a.log"),
        (policy("rm *.{log,tmp}"), "rm *.{log,tmp}"),
        (policy(arguments={"cli_based_tool": {"command": ["rm"]}}), "rm *.log"),
    ],
)
def test_check_gives_no_way_to_run_a_denied_command(agent, rules, line, tmp_path):
    denied = agent(rules)
    denied.run(line)
    assert (tmp_path / "work/a.log").exists()
    verdict = denied.ask(command=line)
    assert verdict["problems"]
    assert "rewrite" not in verdict
    assert [problem for problem in verdict["problems"] if "fix" in problem] == []


def test_a_line_that_no_rule_denies_still_gets_its_semicolon(agent, tmp_path):
    allowed = agent(policy("git push*"))
    assert hint_in(allowed.run("rm *.log")).endswith("end the first line with ;")
    allowed.run(allowed.ask(command="rm *.log")["rewrite"])
    assert not (tmp_path / "work/a.log").exists()


@pytest.mark.parametrize(
    ("rule", "line", "fix"),
    [
        (".venv/bin/pytest -q", "pytest -q", "use .venv/bin/pytest, and end the line with ;"),
        (". *", "make test", "activate .venv in the same command"),
        ("cd *", "python3 web/a.py", "cd web && "),
    ],
)
def test_a_fix_is_left_out_if_a_command_in_it_is_denied(agent, rule, line, fix, tmp_path):
    write_tree(tmp_path / "work", {"web/a.py": "import idna\n"})
    assert fix in hint_in(agent(policy("git push*")).run(line))
    assert not re.search(r"&&|;$|same command", hint_in(agent(policy(rule)).run(line)) or "")


def test_the_brief_gives_the_fact_without_the_way_round(agent):
    assert "end it with ;" in agent(policy()).ask(aspect="brief")
    brief = agent(policy("git push*")).ask(aspect="brief")
    assert "gets no shell" in brief
    assert not re.search(r"with ;|&&[^`]* NAME", brief)


def test_a_policy_that_cannot_be_read_counts_as_having_rules(agent, monkeypatch):
    monkeypatch.setattr("jaato_environment.jaato.permissions._policy", lambda *_: 1 / 0)
    unknown = agent(policy())
    assert "with ;" not in unknown.ask(aspect="brief")
    assert "rewrite" not in unknown.ask(command="rm *.log")
    assert ";" not in hint_in(unknown.run("rm *.log"))


def test_a_subagent_s_own_rules_count(agent, registry):
    runtime = client_of(registry, agent(policy()).permission).get_runtime()
    call = {"name": "get_environment", "args": {"command": "rm *.log"}}
    echo = {"echo": {"response": "done", "usage": ECHO_USAGE, "tool_call": call}}

    def verdict(**configs):
        plugins = ["environment", "cli"]
        session = runtime.create_session("echo", plugins=plugins, plugin_configs=echo | configs)
        session.set_agent_context("subagent", "helper")
        return parsed(results_of_turn(session)[0])

    assert "rewrite" not in verdict(permission=policy("rm *.log"))
    assert verdict()["rewrite"] == "rm *.log;"


@pytest.mark.slow
def test_through_a_daemon(tmp_path):
    from jaato_sdk.conformance.daemon import ConformanceDaemon, echo_workspace

    os.environ.update(SHADOW, HOME=str(tmp_path), JAATO_NATIVE_PLUGIN_PATH=str(LIBRARY.parent))
    write_tree(tmp_path, {"a.log": ""})
    for name, rule in {"denied": "rm *.log", "allowed": "git push*"}.items():
        echo_workspace(
            tmp_path,
            name=name,
            plugins=["environment", "cli"],
            plugin_configs={"permission": policy(rule)},
            tool_call={"name": "get_environment", "args": {"command": "rm *.log"}},
            usage=ECHO_USAGE,
        )
    with ConformanceDaemon(tmp_path) as daemon:
        assert "rewrite" not in parsed(result_in_daemon(daemon, "denied"))
        assert parsed(result_in_daemon(daemon, "allowed"))["rewrite"] == "rm *.log;"
