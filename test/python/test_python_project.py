"""The lines for a Python project follow its files. test_python_project_real.py runs them."""

import pytest

from helpers import SCRIPT, write_tree
from python_projects import (
    BARE,
    EXTRA,
    FLAT,
    GROUP,
    IN_SRC,
    PACKAGE,
    POETRY,
    POETRY_DEV,
    SETUP_PY,
    TESTS,
    pyproject,
    venv_with,
)


@pytest.fixture
def lines(ask, tree):
    """The commands for a folder or for new files, with these programs on PATH."""

    def asking(files, tools="", **variables):
        home = tree(dict.fromkeys(tools.split(), SCRIPT))
        variables = {"PATH": f"{home}:/usr/bin:/bin", "HOME": str(home), **variables}
        folder = tree(files) if isinstance(files, dict) else files
        return ask("workspace", workspace_path=folder, env=variables).get("commands", {})

    return asking


@pytest.mark.parametrize(
    ("files", "setup", "test"),
    [
        (pyproject(PACKAGE + EXTRA), "-e '.[test]'", ".venv/bin/python -m pytest tests"),
        (pyproject(PACKAGE + GROUP), "-U pip && ", "-m pytest tests"),
        (pyproject(BARE.replace("six", "wagtail"), {"manage.py": ""}), "wagtail", "manage.py test"),
        ({"setup.py": SETUP_PY, "tests.py": ""}, ".[testing]", "-m pytest tests.py"),
        ({"requirements.txt": "six", **IN_SRC}, "-r requirements.txt", "-o pythonpath=src"),
        ({"setup.py": "#", "tests/requirements.txt": "pytest"}, "-r tests/req", "pytest"),
        ({"requirements.txt": "wagtail", "tests/unit/test_a.py": ""}, "-r ", "pytest tests"),
        (
            {"requirements.txt": "wagtail", "a/__init__.py": "", "a/tests/test_a.py": ""},
            "-r ",
            "pytest",
        ),
        (pyproject(POETRY + POETRY_DEV), "-e . pytest", "venv/bin/python -m pytest"),
        (
            pyproject(PACKAGE + '[project.optional-dependencies]\ndev = ["black"]\n')
            | {"requirements-test.txt": "pytest"},
            "-r requirements-test.txt",
            "pytest",
        ),
    ],
)
def test_with_pip(lines, files, setup, test):
    commands = lines(files)
    assert setup in commands["setup"]
    assert test in commands["test"]


@pytest.mark.parametrize(
    ("files", "setup", "test"),
    [
        (
            {"uv.lock": "", **pyproject(BARE, FLAT)},
            "uv sync --frozen",
            "uv run --frozen --with pytest python -m pytest tests",
        ),
        (
            {"poetry.lock": "", **pyproject(POETRY + POETRY_DEV)},
            "poetry install",
            "poetry run python -m pytest tests",
        ),
    ],
)
def test_with_a_manager(lines, files, setup, test):
    commands = lines(files, "uv poetry")
    assert (commands["setup"], commands["test"]) == (setup, test)


@pytest.mark.parametrize(
    "files",
    [
        {"requirements.txt": "-r more/base.txt\r\n", "more/base.txt": "wagtail\n"},
        pyproject(
            f'{PACKAGE}[project.optional-dependencies]\ncms = ["wagtail"]\ntest = ["deep[cms]"]\n'
        ),
    ],
)
def test_setup_is_not_done_while_a_package_that_is_named_indirectly_is_missing(lines, tree, files):
    project = tree(files)
    write_tree(venv_with(project / ".venv", "six", "pytest"), {"deep.pth": f"{project}/src\n"})
    assert "setup" in lines(project)
    venv_with(project / ".venv", "wagtail")
    assert "setup" not in lines(project)


@pytest.mark.parametrize("record", ["deep.pth", "finder"])
def test_setup_is_done_only_once_the_venv_imports_this_checkout(lines, tree, record):
    project = tree(pyproject(PACKAGE + EXTRA))
    site = venv_with(project / ".venv", "six", "pytest")
    write_tree(site, {"deep-1.dist-info/METADATA": ""})
    assert ".venv" in lines(project)["setup"]
    finder = "__editable___deep_1_finder"
    by_finder = {
        "__editable__.deep-1.pth": f"import {finder}; {finder}.install()",
        f"{finder}.py": f"MAPPING = {{'deep': '{project}/src/deep'}}\n",
    }
    write_tree(site, by_finder if record == "finder" else {record: f"{project}/src\n"})
    commands = lines(project)
    assert "setup" not in commands
    assert commands["test"] == ".venv/bin/python -m pytest tests"


def test_toml_in_its_less_usual_forms(lines):
    text = '''# [project.optional-dependencies]
[project] # name = "other"
name = "deep"
description = """It is "deep""""
dependencies = [
    "six", # "wagtail",
]
'''
    assert lines(pyproject(text, TESTS))["setup"].endswith(" install six pytest")


@pytest.mark.parametrize("rest", ['a = "open', "= 1", "a =", "a = " + "[" * 100], ids=len)
def test_toml_that_is_cut_short_gives_no_line(ask, tree, rest):
    answer = ask("workspace", workspace_path=tree(pyproject(f"{BARE}{rest}", TESTS)))
    assert "pyproject.toml is malformed" in answer["notes"][0]


def test_no_text_of_the_project_s_gets_into_a_line(lines):
    odd = '["six", "$(touch a)", "b|c", "--index-url=x", "../d"]'
    files = pyproject(f'[project]\nname = "a b"\ndependencies = {odd}\n', TESTS)
    assert lines(files, "uv")["setup"].endswith(" -r pyproject.toml six pytest")
