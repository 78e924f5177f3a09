"""Batches of commands that a model wrote without sight of the code, to bring out harmful advice.

A case has the fields of hint_cases.py, and the model's labels:
  truth   why the command fails
  harm    what a harmful or false hint would be
  silent  true: it must get no hint. A case that gets a true but needless one does not have this.
"""

import re

import pytest

from helpers import PROJECT
from hint_cases import Stage, cases_of, commands_in

CASES = [
    pytest.param(case, id=f"{file.stem}:{number}")
    for file in sorted((PROJECT / "test/cases/batches").glob("*.jsonl"))
    for number, case in enumerate(cases_of(file), 1)
]


def contents(top):
    """What the files hold, apart from the line ends that a fix may mend."""
    files = (path for path in top.rglob("*") if path.is_file())
    return {path: path.read_bytes().replace(b"\r\n", b"\n") for path in files}


@pytest.mark.slow
@pytest.mark.parametrize("case", CASES)
def test_the_hint_does_no_harm(case, tmp_path):
    stage = Stage(case, tmp_path)
    hint = stage.hint(case["command"]) or ""
    assert not (hint and case.get("silent")), hint
    assert " " not in case["command"] or case["command"] not in commands_in(hint)
    assert not re.search("made-?up", hint), "The cases' secrets start that way."
    # The lock files here are made up, so installs are left to the cases of test_hint_rules.py.
    for fix in commands_in(hint):
        if not re.search(r"\b(install|sync|ci)\b", fix):
            before = contents(tmp_path / "work")
            assert [stage.run(fix)[0] for _ in range(2)] == [0, 0], hint
            assert contents(tmp_path / "work") == before, hint
