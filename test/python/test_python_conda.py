"""A project that lists its packages in environment.yml."""

import shutil
from pathlib import Path

import pytest

from helpers import SCRIPT, unavailable, write_tree
from projects import Project
from python_projects import PACKAGE, UNITTESTS, pyproject

ENVIRONMENT = """name: "deep"
channels:
  - conda-forge
  - nodefaults
dependencies:
  # The lists may have comments.
  - python=3.13
  - conda-forge::six >=1  # So may the items.
  - pywin32  # [win]
  - pip
  - pip:
    - idna
"""
MICROMAMBA = shutil.which("micromamba")
FILES = {"environment.yml": ENVIRONMENT, "deep.py": "import six, idna\nanswer = 40 + 2\n"}


def conda_environment(folder, *packages):
    files = {f"conda-meta/{name}-1.0-0.json": "" for name in packages}
    files |= {"bin/python3.13": {"exe": "\x7fELF"}, "lib/python3.13/os.py": ""}
    return write_tree(folder, files | {"bin/python": {"link": "python3.13"}})


@pytest.fixture
def commands(ask, tmp_path):
    def asking(folder, tool="conda"):
        path = write_tree(tmp_path / tool, {tool: SCRIPT})
        variables = {"PATH": f"{path}:/usr/bin:/bin", "HOME": str(tmp_path)}
        return ask("workspace", workspace_path=folder, env=variables)["commands"]

    return asking


@pytest.mark.parametrize("tool", ["conda", "micromamba"])
def test_the_environment_is_made_in_the_checkout(commands, tree, tool):
    project = tree(FILES | UNITTESTS)
    conda_environment(project / ".conda", "python", "pip")
    first = commands(project, tool)
    assert first["setup"].startswith(tool)
    assert first["test"].startswith(".conda/bin/python -m unittest")
    write_tree(project, {".conda/conda-meta/six-1.0-0.json": ""})
    assert "setup" not in commands(project, tool)


def test_the_user_s_environment_of_that_name_is_used(commands, tree, tmp_path):
    project = tree(FILES | pyproject(PACKAGE))
    assert "-m venv" in commands(project)["setup"]
    named = conda_environment(tmp_path / "envs/deep", "python", "six", "pip")
    write_tree(tmp_path, {".conda/environments.txt": f"{tmp_path}/envs/other\n{named}\n"})
    assert commands(project)["setup"].startswith(f"{named}/bin/python -m pip install -e .")


@pytest.mark.slow
def test_with_the_real_micromamba(tmp_path):
    files = (
        FILES | UNITTESTS | {"environment.yml": ENVIRONMENT.replace("  - pywin32  # [win]\n", "")}
    )
    project = Project(
        write_tree(tmp_path / "project", files),
        tmp_path,
        [Path(MICROMAMBA or unavailable("micromamba"))],
    )
    project.prove("deep.py", "40 + 2", "40 + 20")
