"""A Python project's lines, followed word for word with the real pip, uv and Poetry."""

import os
import shutil
import sys
import tarfile
from pathlib import Path

import pytest

from helpers import run, write_tree
from jaato_environment import Environment
from projects import Project
from python_projects import (
    BARE,
    FLAT,
    GROUP,
    IN_SRC,
    MODULE,
    PACKAGE,
    POETRY,
    POETRY_OPTIONAL,
    SETUP_PY,
    TESTS,
    UNITTESTS,
    WORKSPACE,
    below,
    pyproject,
)
from real_programs import installed

pytestmark = pytest.mark.slow

SOURCE = "src/deep/__init__.py"
COMMIT = "git init -q && git add -A && git -c user.name=T -c user.email=t@example.org commit -qm c"
OLD_SIX = {SOURCE: MODULE + "assert six.__version__ == '1.15.0'\n"}
LOCK_OLD_SIX = "uv lock -P six==1.15.0"


@pytest.fixture(scope="module")
def caches(tmp_path_factory):
    return tmp_path_factory.mktemp("caches")


@pytest.fixture
def enter(tmp_path, caches):
    """Work in a folder from now on, with only these managers on PATH."""

    def entering(folder, *tools):
        paths = [
            Path(sys.executable).with_name(name)
            if name == "uv"
            else installed("managers/bin") / name
            for name in tools
        ]
        shutil.rmtree(tmp_path / "bin", ignore_errors=True)
        project = Project(folder, tmp_path, paths)
        os.environ.update(UV_CACHE_DIR=f"{caches}/uv", PIP_CACHE_DIR=f"{caches}/pip")
        os.environ.update(PIP_NO_COMPILE="0")  # pip reads this option inverted.
        return project

    return entering


@pytest.fixture
def made(tmp_path, enter):
    """A repository, as its author committed it after running `before`."""

    def making(files, before=":", *tools):
        folder = write_tree(tmp_path / "my project", {".gitignore": "__pycache__\n", **files})
        project = enter(folder, *tools)
        project.must_work(f"{before} && {COMMIT}")
        return project

    return making


def prove(project, source=SOURCE):
    """The lines work, twice, test this checkout, and leave git nothing to show."""
    first = project.commands()
    for step in ("setup", "setup", "test"):
        project.must_work(first[step])
    assert project.run("git status --porcelain").stdout == ""
    second = project.commands()
    assert "setup" not in second
    if second["test"] != first["test"]:
        project.must_work(second["test"])
    file = project.folder / source
    file.write_text(file.read_text().replace("40 + 2", "40 + 20"))
    assert "1 failed" in (output := project.run(second["test"]).stdout) or "failures=1" in output
    project.must_work("git checkout -q .")
    return first


def hint_after(project, line):
    done = project.run(line)
    here = Environment(shell="/bin/dash", workspace=project.folder)
    return here.hint(line, output=done.stdout, status=done.returncode)


def kinds(project):
    return [problem["kind"] for problem in project.answer().get("problems", [])]


def activate(venv):
    os.environ.update(VIRTUAL_ENV=str(venv), PATH=f"{venv}/bin:{os.environ['PATH']}")


def worktree_of(project, enter, *tools):
    project.must_work("git worktree add -q ../other")
    return enter(project.folder.with_name("other"), *tools)


def test_setup_py_with_an_extra_and_then_a_worktree_of_it(made, enter):
    main = made({"setup.py": SETUP_PY, **IN_SRC})
    assert ".[testing]" in prove(main)["setup"]

    other = worktree_of(main, enter)
    activate(main.folder / ".venv")
    (other.folder / SOURCE).write_text("answer = 0\n")
    assert other.run("pytest").returncode == 0
    assert kinds(other) == ["wrong_copy"]
    assert "another checkout" in hint_after(other, "pytest")
    for step in ("setup", "test"):
        done = other.run(other.commands()[step])
    assert "1 failed" in done.stdout
    main.must_work("python -m pytest")


def test_a_group_and_requirements_beside_the_dependencies(made):
    files = pyproject(PACKAGE + GROUP, {**IN_SRC, SOURCE: MODULE + "import idna\n"})
    prove(made({"requirements.txt": "idna\r\n", **files}))


def test_an_application_with_unittest_and_a_capped_version(made):
    text = BARE.replace('"six"', '"six <1.16"').replace("deep", "app")
    project = made(pyproject(text, {"deep.py": OLD_SIX[SOURCE], **UNITTESTS}))
    assert "-m unittest" in prove(project, "deep.py")["test"]


def test_uv_s_lock_without_uv_or_the_pinned_python(made, enter):
    before = f"{LOCK_OLD_SIX} && echo 3.19 >.python-version"
    folder = made(pyproject(PACKAGE + GROUP, IN_SRC | OLD_SIX), before, "uv").folder
    project = enter(folder)
    prove(project)
    project.must_work(project.answer()["add_package"].replace("NAME", "idna"))
    assert not (folder / ".venv/bin/uv").exists()


@pytest.mark.parametrize(
    ("files", "before"),
    [
        (pyproject(PACKAGE + GROUP), 'uv lock && sed -i \'s/"six"/"six>1"/\' pyproject.toml'),
        (pyproject(PACKAGE + GROUP + "lint = []\n[tool.uv]\ndefault-groups = ['lint']"), "uv lock"),
        (pyproject(BARE), "uv lock"),
    ],
    ids=["a stale lock file", "default groups without dev", "no pytest, and no build system"],
)
def test_uv(made, files, before):
    prove(made(files, before, "uv"))


@pytest.mark.parametrize("start", [".", "parts/deep"])
def test_a_uv_workspace(made, enter, start):
    files = pyproject(WORKSPACE + GROUP, TESTS) | below("parts/deep", pyproject(PACKAGE))
    root = made(files, "uv lock", "uv").folder
    prove(enter(root / start, "uv"), root / "parts/deep" / SOURCE)
    assert [*root.glob("**/pyvenv.cfg")] == [root / ".venv/pyvenv.cfg"]


def test_uv_s_venv_as_people_leave_it(made, enter):
    project = made(pyproject(PACKAGE + GROUP, IN_SRC | OLD_SIX), LOCK_OLD_SIX, "uv")
    project.must_work("uv sync --frozen --no-dev && uv pip install idna")
    prove(project)
    project.must_work(".venv/bin/python -c 'import idna'")

    project.must_work("uv pip install six==1.16.0")
    (problem,) = project.answer()["problems"]
    assert problem["kind"] == "behind_lock"
    assert "uv.lock" in hint_after(project, ".venv/bin/python -m pytest")
    project.must_work(problem["fix"])
    assert kinds(project) == []

    project.must_work("uv pip install .")
    assert kinds(project) == ["wrong_copy"]
    prove(project)

    copy = enter(Path(shutil.copytree(project.folder, "copy", symlinks=True)).resolve(), "uv")
    assert kinds(copy) == ["wrong_copy", "moved_venv"]
    prove(copy)
    project.must_work(".venv/bin/python -m pytest")


def test_a_worktree_whose_venv_is_a_link_to_the_main_one(made, enter):
    main = made(
        {".gitignore": "__pycache__\n.venv\n"} | pyproject(PACKAGE + GROUP), "uv sync", "uv"
    )
    other = worktree_of(main, enter, "uv")
    (other.folder / ".venv").symlink_to(main.folder / ".venv")
    prove(other)
    (other.folder / SOURCE).write_text("answer = 0\n")
    main.must_work(".venv/bin/python -m pytest")


def test_a_module_that_uv_s_lock_lacks(made):
    project = made(pyproject(PACKAGE + GROUP, FLAT), "uv sync", "uv")
    hint = hint_after(project, "uv run --frozen python -c 'import yaml'")
    start, add = hint.split("`")[1::2]
    project.must_work(f"{start} -c 'import yaml'")
    assert project.run("git status --porcelain").stdout == ""
    project.must_work(f"{add} && uv sync && .venv/bin/python -c 'import yaml'")


def test_poetry_without_poetry_and_then_in_a_worktree(made, enter):
    pin = "sed -i 's/six = .*/six = \"1.15.0\"/' pyproject.toml && poetry lock"
    free = "sed -i 's/six = .*/six = \"*\"/' pyproject.toml && poetry lock"
    files = pyproject(POETRY + POETRY_OPTIONAL, IN_SRC | OLD_SIX)
    main = enter(made(files, f"{pin} && {free} && poetry env remove --all", "poetry").folder)
    prove(main)
    assert not (main.folder / ".venv").exists()
    hint = hint_after(main, "python3 -c 'import deep'")
    main.must_work(hint.split("Fix: use ")[1] + " -c 'import deep'")

    venv = main.run(".poetry-tool/bin/poetry env info --path").stdout.strip()
    other = worktree_of(main, enter, "poetry")
    activate(venv)
    assert kinds(other) == ["wrong_copy"]
    (other.folder / SOURCE).write_text("answer = 0\n")
    assert "another checkout" in hint_after(other, "poetry run pytest")
    for step in ("setup", "test"):
        done = other.run(other.commands()[step])
    assert "1 failed" in done.stdout
    main.must_work("python -m pytest")


@pytest.mark.parametrize(
    ("release", "source", "right", "wrong"),
    [
        ("blinker==1.9.0", "src/blinker/base.py", "self.is_muted = True", "self.is_muted = False"),
        ("six==1.17.0", "six.py", "text_type = str", "text_type = bytes"),
    ],
)
def test_a_project_from_pypi(tmp_path, release, source, right, wrong):
    name = release.partition("==")[0]
    run(sys.executable, "-m", "pip", "download", "--no-deps", "--no-binary", name, release)
    with tarfile.open(next(tmp_path.glob("*.tar.gz"))) as archive:
        archive.extractall("source", filter="data")
    (folder,) = (tmp_path / "source").iterdir()
    Project(folder, tmp_path).prove(source, right, wrong)
