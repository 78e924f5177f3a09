"""Every case in test/cases/hints, really run. hint_cases.py describes their fields."""

import re

import pytest

from helpers import PROJECT, rows_of
from hint_cases import FOLDER, Stage, cases_of, cure_in, lines_that_cure
from real_jaato import hint_in_turn, registry, run_cli

__all__ = ["registry"]  # A fixture.

CASES = [
    pytest.param(case, id=f"{file.stem}:{number}", marks=[pytest.mark.slow] * ("index" in case))
    for file in sorted(FOLDER.glob("*.jsonl"))
    for number, case in enumerate(cases_of(file), 1)
]


def follow(case, hint, run):
    assert bool(hint) == ("says" in case), hint
    if not hint:
        return
    assert [pattern for pattern in case["says"] if not re.search(pattern, hint)] == [], hint
    assert not re.search(case.get("never", "PACKAGE"), hint)
    assert len(hint.encode()) <= 400
    assert cure_in(hint) != case["command"]
    if "prints" in case:
        results = [run(line) for line in lines_that_cure(case, hint)]
        assert {status for status, _ in results} == {0}, (hint, results)
        assert case["prints"] in results[-1][1], hint


@pytest.mark.parametrize("case", CASES)
def test_the_hint_is_right_and_its_cure_works(case, tmp_path):
    stage = Stage(case, tmp_path)
    hint = stage.hint(case["command"])
    print(stage.output)
    follow(case, hint, stage.run)


@pytest.mark.jaato
@pytest.mark.parametrize("case", [each for each in CASES if each.values[0].get("cli")])
def test_the_same_in_a_jaato_turn(case, registry, tmp_path):
    workspace = str(Stage(case, tmp_path).directory)
    registry.set_workspace_path(workspace)
    registry.expose_tool("environment", {"hints_after_commands": True})
    registry.expose_tool("cli", {"workspace_root": workspace})

    def run(line):
        result = run_cli(registry, line)
        return result.get("returncode"), f"{result.get('stdout')}{result.get('stderr')}{result}"

    follow(case, hint_in_turn(registry, case["command"]), run)


def test_each_rule_has_cases_under_its_name():
    rules = {name for (name,) in rows_of("hint_rule")}
    assert rules == {file.stem for file in (PROJECT / "env_probe/hint/rules").glob("*.c")}
    # Git Bash cannot run here: test_other_platforms.py has its cases.
    assert {file.stem for file in FOLDER.glob("*.jsonl")} == rules - {"git_bash"}
