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
    POETRY_OPTIONAL,
    SETUP_PY,
    TESTS,
    UNITTESTS,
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


def tox(text):
    return {"tox.ini": f"[testenv]\n{text}\n"}


def workflow(name, step):
    return {f".github/workflows/{name}.yml": f"steps:\n  - run: {step}\n"}


MORE = PACKAGE + '[project.optional-dependencies]\ndocs = ["a"]\nfast = ["b"]\n'
HATCH = '[tool.hatch.envs.test]\nfeatures = ["fast"]\ndependencies = ["pytest-mock"]\n'


@pytest.mark.parametrize(
    ("files", "arguments"),
    [
        (tox("extras = fast, docs"), "'.[fast]' pytest"),
        (tox("deps =\n  {[base]deps}\n  py27: mock\n[base]\ndeps = pytest<9"), ". 'pytest<9'"),
        (tox("deps =\n  -r{toxinidir}/ci.txt\n  codecov") | {"ci.txt": "pytest"}, "-e ."),
        (tox("deps = pytest\ncommands = pip install -e .[fast]"), "'.[fast]' pytest"),
        (pyproject(MORE + GROUP) | tox("dependency_groups = dev"), "-e . --group dev"),
        (pyproject(MORE + HATCH), "'.[fast]' pytest-mock"),
        (workflow("test", "uv sync --extra fast"), "'.[fast]' pytest"),
        (workflow("test-docs", "uv sync --extra fast"), "-e . pytest"),
        ({"Justfile": "test:\n  uv run --all-extras pytest\n"}, "'.[fast]' pytest"),
        ({"noxfile.py": 'session.install("-e", ".[fast]")'}, "'.[fast]' pytest"),
        (pyproject(MORE + 'unit = ["pytest"]\n'), "'.[unit]'"),
        (pyproject(MORE + '[dependency-groups]\nci = ["pytest"]\n'), "-e . --group ci"),
        (
            pyproject(MORE + '[dependency-groups]\na = ["pytest"]\ntest = [{include-group = "a"}]'),
            "-e . --group test",
        ),
        (
            pyproject(MORE + "[dependency-groups]\nunit-tests = ['c']")
            | workflow("ci", "uv sync --group unit-tests --extra fast"),
            "'.[fast]' --group unit-tests pytest",
        ),
        (
            {"pytest.ini": "[pytest]\naddopts = --cov -n 2\nasyncio_mode = auto"},
            "pytest pytest-cov pytest-xdist pytest-asyncio",
        ),
    ],
)
def test_setup_brings_what_the_project_s_own_recipes_install(lines, files, arguments):
    assert lines(pyproject(MORE) | files)["setup"].endswith(arguments)


@pytest.mark.parametrize(
    ("files", "arguments"),
    [
        (UNITTESTS, "-m unittest discover -s tests"),
        (UNITTESTS | {"tests/__init__.py": ""}, "-m unittest discover -s tests -t ."),
        ({"test_it.py": UNITTESTS["tests/test_it.py"]}, "-m unittest"),
        (UNITTESTS | {"tests/test_b.py": "\ndef test_b(): pass"}, "-m pytest tests"),
        (UNITTESTS | {"tests/more/test_b.py": ""}, "-m pytest tests"),
        ({"test_it.py": ""}, "-m pytest"),
        (TESTS | {"pytest.ini": "[pytest]\ntestpaths = tests"}, "-m pytest"),
        ({"runtests.py": ""}, "runtests.py"),
        ({"deep/test/__main__.py": ""}, "-m deep.test"),
        (
            {"requirements.txt": "Django", "tests/settings.py": ""},
            "-m django test --settings=tests.settings tests",
        ),
        (
            tox('commands = python -m unittest discover -s deep -p "*tests.py" {posargs}'),
            "-m unittest discover -s deep -p '*tests.py'",
        ),
        (TESTS | tox("commands = python -m unittest discover ignore the user"), "-m pytest tests"),
    ],
)
def test_the_runner_is_the_one_that_the_project_uses(lines, files, arguments):
    files = pyproject(PACKAGE, {"deep/__init__.py": "", **files})
    assert lines(files)["test"] == f".venv/bin/python {arguments}"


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
        (
            {"poetry.lock": "", **pyproject(POETRY + POETRY_OPTIONAL, TESTS)},
            "poetry install --no-root --with test",
            "poetry run python -m pytest tests",
        ),
        (
            {"poetry.lock": "", **pyproject(POETRY + '[tool.poetry.extras]\ntest = ["six"]')},
            "poetry install --extras test && poetry run python -m pip install pytest",
            "poetry run python -m pytest tests",
        ),
        (
            {"uv.lock": "", **pyproject(PACKAGE + GROUP + "[tool.uv]\ndefault-groups = []")},
            "uv sync --frozen --group dev",
            "uv run --no-sync python -m pytest tests",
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


@pytest.mark.parametrize("text", ["[project", "#" * (5 << 20)], ids=["malformed", "huge"])
@pytest.mark.parametrize(
    ("other", "setup"),
    [("uv.lock", "uv sync"), ("poetry.lock", "poetry install"), ("requirements.txt", "-r req")],
)
def test_a_bad_manifest_costs_only_its_own_facts(lines, text, other, setup):
    assert setup in lines(pyproject(text) | {other: "six"}, "uv poetry")["setup"]


@pytest.mark.parametrize(
    "saved",
    [lambda text: text.replace("\n", "\r\n"), "\ufeff{}".format, lambda text: text.rstrip()],
    ids=["CRLF", "BOM", "no last line end"],
)
@pytest.mark.parametrize(
    "files",
    [
        pyproject(MORE + GROUP) | tox("extras =\n  fast") | {".python-version": "3.11\n"},
        {"setup.py": "#", "setup.cfg": "[options.extras_require]\ntest =\n  pytest\n", **TESTS},
        {"requirements.txt": "pytest\n", **TESTS},
    ],
)
def test_files_that_were_saved_another_way_give_the_same_lines(lines, files, saved):
    assert lines({name: saved(text) for name, text in files.items()}) == lines(files)


@pytest.mark.parametrize(
    ("requirement", "is_done"),
    [
        ("wagtail==2.1", True),
        ("wagtail[a] >= 2, <3  # Not 3.", True),
        ("wagtail==2.1 \\\n    --hash=sha256:00", True),
        ("wagtail @ https://example.org/w.zip?v=9", True),
        ("wagtail==2.2 --hash=sha256:00", False),
        ("wagtail (<2)", False),
    ],
)
def test_setup_is_not_done_while_a_version_is_not_allowed(lines, tree, requirement, is_done):
    project = tree({"requirements.txt": requirement})
    venv_with(project / ".venv", "wagtail-2.1")
    assert ("setup" not in lines(project)) == is_done


def test_a_lock_file_of_poetry_1_beside_a_project_table_gets_that_poetry(lines):
    lock = {"poetry.lock": "# This file is automatically @generated by Poetry 1.8.4 and\n"}
    assert "install 'poetry<2' && " in lines(pyproject(BARE + "[tool.poetry]\n") | lock)["setup"]


def test_the_root_of_a_uv_workspace_leaves_the_tests_to_its_members(lines):
    root = '[tool.uv.workspace]\nmembers = ["a"]\n[tool.pytest.ini_options]\nlog_cli = true\n'
    member = {"a/pyproject.toml": PACKAGE, "a/tests/test_a.py": ""}
    assert list(lines({"pyproject.toml": root, "uv.lock": "", **member}, "uv")) == ["setup"]
