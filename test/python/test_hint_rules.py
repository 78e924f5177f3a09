"""Every case in test/cases/hints, really run. hint_cases.py describes their fields."""

import os
import re
import shlex

import pytest

from helpers import OVERLAYS, PROJECT, in_namespace, rows_of, unavailable
from hint_cases import FOLDER, Stage, cases_of, commands_in, line_after
from jaato_environment import Environment
from real_jaato import hint_in_turn, registry, run_cli

__all__ = ["registry"]  # A fixture.


def cases(wanted=lambda case: True):
    return [
        pytest.param(case, id=f"{file.stem}:{number}")
        for file in sorted(FOLDER.glob("*.jsonl"))
        for number, case in enumerate(cases_of(file), 1)
        if wanted(case)
    ]


def judge(case, hint):
    if "says" not in case:
        assert not hint or ("never" in case and not re.search(case["never"], hint)), hint
        return
    assert hint
    assert [pattern for pattern in case["says"] if not re.search(pattern, hint)] == [], hint
    assert not re.search(case.get("never", "PACKAGE"), hint)
    assert len(hint.encode()) <= 400
    assert " " not in case["command"] or case["command"] not in hint


def follow(case, hint, run):
    for command in commands_in(hint):
        results = [run(command) for _ in range(2)]
        assert [status for status, _ in results] == [0, 0], (hint, results)
    if "prints" in case:
        status, output = run(case.get("then") or line_after(hint, case["command"]))
        assert status == 0, (hint, output)
        assert case["prints"] in output, (hint, output)


@pytest.mark.parametrize("case", cases())
def test_the_hint_is_right_and_its_fix_works(case, tmp_path):
    stage = Stage(case, tmp_path)
    hint = stage.hint(case["command"])
    print(stage.output)
    judge(case, hint)
    if "installs" not in case:
        follow(case, hint, stage.run)


@pytest.mark.slow
@pytest.mark.parametrize("case", cases(lambda case: case.get("installs") == "index"))
def test_a_fix_that_installs_from_an_index_works(case, tmp_path):
    stage = Stage(case, tmp_path)
    follow(case, stage.hint(case["command"]), stage.run)


@pytest.mark.slow
@pytest.mark.parametrize("case", cases(lambda case: case.get("installs") == "system"))
def test_a_fix_that_installs_a_system_package_works(case, tmp_path):
    """The real apt runs on an overlay of the system's folders, so the machine stays as it is."""
    if os.getuid() != 0:
        unavailable("root, to run the real apt,")
    stage = Stage(case, tmp_path)
    hint = stage.hint(case["command"])
    twice = " && ".join(commands_in(hint) * 2)
    assert twice, hint
    script = f"""export PATH="$PATH:/usr/sbin:/usr/bin"
        {twice} && echo ==installed== && {stage.shell} -c {shlex.quote(case["command"])}"""
    inside = [*in_namespace(OVERLAYS), "sh", "-c", script]
    status, output = stage.run(f"PATH=$PATH:/usr/bin {shlex.join(inside)}")
    _, installed, output = output.partition("==installed==\n")
    assert installed, hint
    here = Environment(shell=stage.shell, workspace=stage.directory)
    assert here.hint(case["command"], output=output, status=status) != hint


def test_no_case_escapes_having_its_fix_run():
    """The first test runs every fix that fetches nothing, and leaves two kinds to the slow ones."""
    assert cases(lambda case: case.get("installs", "index") not in ("index", "system")) == []


@pytest.mark.jaato
@pytest.mark.parametrize("case", cases(lambda case: case.get("cli")))
def test_the_same_in_a_jaato_turn(case, registry, tmp_path):
    workspace = str(Stage(case, tmp_path).directory)
    registry.set_workspace_path(workspace)
    registry.expose_tool("environment", {"hints_after_commands": True})
    registry.expose_tool("cli", {"workspace_root": workspace})

    def run(line):
        result = run_cli(registry, line)
        return result.get("returncode"), f"{result.get('stdout')}{result.get('stderr')}{result}"

    hint = hint_in_turn(registry, case["command"])
    judge(case, hint)
    if "installs" not in case:
        follow(case, hint, run)


def test_each_rule_has_cases_under_its_name():
    rules = {name for (name,) in rows_of("hint_rule")}
    assert rules == {file.stem for file in (PROJECT / "env_probe/hint/rules").glob("*.c")}
    assert {file.stem for file in FOLDER.glob("*.jsonl")} == rules
