"""Every case in test/cases/commands, really run. command_cases.py describes their fields."""

import json

import pytest

from command_cases import GOOD_VERDICTS, Machine, verdict
from helpers import PROJECT

CASES = [
    pytest.param(
        case, id=f"{file.stem}:{number}", marks=[pytest.mark.jaato] * (case.get("shell") == "cli")
    )
    for file in sorted((PROJECT / "test/cases/commands").glob("*.jsonl"))
    for number, case in enumerate(map(json.loads, file.read_text("utf-8").splitlines()), 1)
]


@pytest.mark.parametrize("case", CASES)
def test_check_agrees_with_the_real_run(case, tmp_path):
    result, found = verdict(case, tmp_path)
    allowed = ["missed"] if case.get("missed") else GOOD_VERDICTS
    assert result in allowed, f"{result}: {case['command']!r}: {found}"


@pytest.mark.parametrize("case", [each for each in CASES if each.values[0].get("missed")])
def test_the_hint_explains_what_check_missed(case, tmp_path):
    machine = Machine({**case, "with": [*case.get("with", []), "apt-get"]}, tmp_path)
    hint = machine.hint(case["command"])
    assert (hint and hint.split(": ")[0].removeprefix("[environment] ")) == case.get("hint"), hint
