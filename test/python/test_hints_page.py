"""The hints that the README and docs/hints.md show, against the cases that they come from."""

import re

import pytest

from helpers import PROJECT, rows_of
from hint_cases import FOLDER, Stage, cases_of

PAGE = (PROJECT / "docs/hints.md").read_text()
SECTIONS = dict(re.findall(r"^### (\w+)\n(.*?)(?=^#|\Z)", PAGE, re.M | re.S))
EXAMPLE = re.compile(r"^\$ (.*)\n(\[environment\].*)", re.M)


def test_each_rule_has_its_section_in_the_table_s_order():
    assert list(SECTIONS) == [name for (name,) in rows_of("hint_rule")]
    assert [name for name, text in SECTIONS.items() if not EXAMPLE.search(text)] == []


@pytest.mark.parametrize(
    ("rule", "command", "shown"),
    [(rule, *example) for rule, text in SECTIONS.items() for example in EXAMPLE.findall(text)],
)
def test_an_example_is_what_a_case_gives(rule, command, shown, tmp_path):
    case = next(
        case
        for case in cases_of(FOLDER / f"{rule}.jsonl")
        if case["command"] == command
        and all(re.search(pattern, shown) for pattern in case.get("says", ["^$"]))
    )
    assert Stage(case, tmp_path).hint(command).replace("sudo -n ", "") == shown


def test_the_readme_s_hints_are_among_them():
    shown = set(EXAMPLE.findall((PROJECT / "README.md").read_text()))
    assert len(shown) == 3
    assert shown <= set(EXAMPLE.findall(PAGE))
