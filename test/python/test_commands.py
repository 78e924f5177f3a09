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
    if result != "missed" or not case.get("may_miss"):
        assert result in GOOD_VERDICTS, f"{result}: {case['command']!r}: {found}"
    elif case.get("hinted"):
        with_installer = {**case, "with": [*case.get("with", []), "apt-get"]}
        assert Machine(with_installer, tmp_path / "hinted").hint(case["command"])
