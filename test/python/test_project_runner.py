"""A project's own test runner, with the real programs."""

import os

import pytest

from helpers import link, program, write_tree
from projects import Project
from real_programs import installed

GO = {"go.mod": "module example.org/a\n"}
NOX = "import nox\n@nox.session(python=False)\ndef {}(session):\n    print('tested')\n"
TOX = "[tox]\nskipsdist = true\n[testenv]\ncommands = python -c \"print('test' + 'ed')\"\n"
TASKS = "version: '3'\n\ntasks:\n  # A comment\n  build:\n    cmds: [echo]\n"


def project_with(tmp_path, files, runner):
    path = installed(f"runners/bin/{runner}") if runner != "make" else None
    return Project(write_tree(tmp_path / "work", GO | files), tmp_path, [path] if path else [])


@pytest.mark.parametrize(
    ("files", "line"),
    [
        ({"Makefile": "test:\n\t@echo tested\n"}, "make test"),
        ({"justfile": "\ufeffbuild:\r\n  true\r\ntest: build\r\n  echo tested\r\n"}, "just test"),
        ({".justfile": "@test *more:\n  echo tested {{more}}\n"}, "just test"),
        ({"Taskfile.yml": TASKS + "  test:\n    cmds: [echo tested]\n"}, "task test"),
        ({"noxfile.py": NOX.format("tests")}, "nox -s tests"),
        ({"noxfile.py": NOX.format("test")}, "nox -s test"),
        ({"tox.ini": TOX}, "tox -e py"),
    ],
)
def test_the_runner_runs_the_tests(tmp_path, files, line):
    project = project_with(tmp_path, files, line.split()[0])
    answer = project.answer()
    assert (answer["commands"]["test"], answer["runner"]) == ("go test ./...", line)
    done = project.run(line)
    assert (done.returncode, "tested" in done.stdout) == (0, True), done.stdout


@pytest.mark.parametrize(
    ("files", "runner"),
    [
        ({"Makefile": "lint:\n\ttrue\n"}, "make"),
        ({"justfile": "test name:\n  echo {{name}}\n"}, "just"),
        ({"justfile": 'test:="a"\ntest-all:\n  true\n'}, "just"),
        ({"Taskfile.yml": TASKS + "    vars:\n      test: a\n"}, "task"),
        ({"noxfile.py": NOX.format("test_docs")}, "nox"),
        ({"tox.ini": "[flake8]\nmax-line-length = 100\n"}, "tox"),
    ],
)
def test_a_file_without_a_test_that_can_be_run(tmp_path, files, runner):
    assert "runner" not in project_with(tmp_path, files, runner).answer()


def test_the_brief_names_it_beside_our_line_only_if_it_is_here(ask, tree):
    workspace = tree({**GO, "Makefile": "test:\n\tgo test -race\n"})
    os.environ["PATH"] = str(tree({}))
    assert "make test" not in ask("brief", workspace_path=workspace)
    os.environ["PATH"] = str(tree({"make": link(program("make"))}))
    brief = ask("brief", workspace_path=workspace)
    assert "test with `go test ./...` (it also has `make test`)" in brief
    assert "the project needs go" in brief
