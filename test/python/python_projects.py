"""The files of small Python projects, for test_python_project*.py."""

from helpers import program, run, write_tree

MODULE = "import six\nanswer = 40 + 2\n"
TESTS = {"tests/test_it.py": "import deep\ndef test_it():\n    assert deep.answer == 42\n"}
UNITTESTS = {
    "tests/test_it.py": "import unittest, deep\nclass It(unittest.TestCase):\n"
    "    def test_it(self):\n        self.assertEqual(deep.answer, 42)\n"
}
IN_SRC = {"src/deep/__init__.py": MODULE, **TESTS}
FLAT = {"deep/__init__.py": MODULE, **TESTS}

BARE = (
    '[project]\nname = "deep"\nversion = "1"\nrequires-python = ">=3.9"\ndependencies = ["six"]\n'
)
PACKAGE = '[build-system]\nrequires = ["flit_core"]\nbuild-backend = "flit_core.buildapi"\n'
PACKAGE += BARE + 'description = "d"\n'
EXTRA = '[project.optional-dependencies]\ndocs = ["idna"]\ntest = ["pytest"]\n'
GROUP = '[dependency-groups]\ndev = ["pytest"]\n'
POETRY = """[build-system]
requires = ["poetry-core"]
build-backend = "poetry.core.masonry.api"
[tool.poetry]
name = "deep"
version = "1"
description = ""
authors = []
[tool.poetry.dependencies]
python = "^3.10"
six = "*"
"""
POETRY_DEV = '[tool.poetry.group.dev.dependencies]\npytest = "*"\n'
POETRY_OPTIONAL = """[tool.poetry.group.test]
optional = true
[tool.poetry.group.test.dependencies]
pytest = "*"
"""
SETUP_PY = """from setuptools import setup
setup(name="deep", version="1", packages=["deep"], package_dir={"": "src"},
      install_requires=["six"], extras_require={"testing": ["pytest"]})
"""
WORKSPACE = '[project]\nname = "top"\nversion = "1"\n[tool.uv.workspace]\nmembers = ["parts/*"]\n'


def pyproject(text, layout=IN_SRC):
    return {"pyproject.toml": text, **layout}


def below(folder, files):
    return {f"{folder}/{name}": entry for name, entry in files.items()}


def venv_with(folder, *packages):
    """A real venv that holds what an install of each NAME or NAME-VERSION leaves.

    Gives its site-packages.
    """
    run(program("python3"), "-m", "venv", "--without-pip", folder)
    (site,) = folder.glob("lib/*/site-packages")
    for package in packages:
        name, _, version = package.partition("-")
        write_tree(site, {f"{name}.py": "", f"{name}-{version or 1}.dist-info/METADATA": ""})
    return site
