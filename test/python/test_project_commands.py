"""`setup`, `build` and `test`, run with the real tools on small projects and on published ones."""

import json
import shutil
import sys
import tarfile
from pathlib import Path

import pytest

from helpers import program, run, write_tree
from projects import Project
from real_programs import installed

BREAK = ("40 + 2", "40 + 20")

MODULE = "import six\nanswer = 40 + 2\n"
TESTS = {"tests/test_it.py": "import deep\ndef test_it():\n    assert deep.answer == 42\n"}
BARE = (
    '[project]\nname = "deep"\nversion = "1"\nrequires-python = ">=3.9"\ndependencies = ["six"]\n'
)
PACKAGE = '[build-system]\nrequires = ["flit_core"]\nbuild-backend = "flit_core.buildapi"\n'
PACKAGE += BARE + 'description = "d"\n'
EXTRA = '[project.optional-dependencies]\ndocs = ["no-such-thing-here"]\ntest = ["pytest"]\n'
GROUP = '[dependency-groups]\ndev = ["pytest"]\n'
POETRY = """[tool.poetry]
name = "deep"
version = "1"
description = ""
authors = []
[tool.poetry.dependencies]
python = "^3.10"
six = "*"
[tool.poetry.group.dev.dependencies]
pytest = "*"
[build-system]
requires = ["poetry-core"]
build-backend = "poetry.core.masonry.api"
"""
SETUP_PY = """from setuptools import setup
setup(name="deep", version="1", packages=["deep"], package_dir={"": "src"},
      install_requires=["six"], extras_require={"testing": ["pytest"]})
"""
IN_SRC = {"src/deep/__init__.py": MODULE, **TESTS}
FLAT = {"deep/__init__.py": MODULE, **TESTS}

ANSWER_C = {
    "answer.c": "int answer(void) { return 40 + 2; }\n",
    "try.c": "int answer(void);\nint main(void) { return answer() != 42; }\n",
}
MAKEFILE = "all: try\ntry: try.c answer.c\n\t$(CC) -o $@ $^\n"
CMAKE = (
    "cmake_minimum_required(VERSION 3.13)\nproject(deep C)\nadd_executable(try try.c answer.c)\n"
)
CTEST = "enable_testing()\nadd_test(NAME try COMMAND try)\n"
# The dependency is a folder, so that no registry is needed.
NODE = {
    "index.js": "module.exports = 40 + 2 + require('zero')\n",
    "try.js": "require('assert').equal(require('./index.js'), 42)\n",
    "zero/package.json": '{"name": "zero", "version": "1.0.0"}',
    "zero/index.js": "module.exports = 0\n",
    "package.json": json.dumps(
        {
            "name": "deep",
            "version": "1.0.0",
            "dependencies": {"zero": "file:./zero"},
            "scripts": {"build": "node --check index.js", "test": "node try.js"},
        }
    ),
}


def case(name, files, first, *, tools="", before=":"):
    """`first` is part of the first line. `before` runs with all the tools, as the author's did."""
    return pytest.param(files, first, tools.split(), before, id=name)


def pyproject(text, layout=IN_SRC):
    return {"pyproject.toml": text, **layout}


UV_EXTRA = EXTRA.replace("no-such-thing-here", "idna")
FRESH = " && rm -rf node_modules .pnp* .yarn"
SMALL = [
    case("extra", pyproject(PACKAGE + EXTRA), '-e ".[test]"'),
    case("group", pyproject(PACKAGE + GROUP), "-e . --group dev"),
    case("no pytest named", pyproject(PACKAGE, FLAT), "-e . pytest"),
    case("setup.py", {"setup.py": SETUP_PY, **IN_SRC}, '-e ".[testing]"'),
    case(
        "requirements",
        {"requirements.txt": "six\r\n", "requirements-dev.txt": "pytest\n", **IN_SRC},
        "-r requirements.txt -r requirements-dev.txt",
    ),
    case("uv", pyproject(PACKAGE + GROUP), "uv sync", tools="uv", before="uv lock"),
    case("uv extra", pyproject(PACKAGE + UV_EXTRA), "--extra test", tools="uv", before="uv lock"),
    case("uv application", pyproject(BARE, FLAT), "uv sync", tools="uv", before="uv lock"),
    case("uv.lock and no uv", pyproject(PACKAGE + GROUP), "pip install", before="uv lock"),
    case(
        "a uv workspace and no uv",
        {
            "pyproject.toml": '[project]\nname = "top"\nversion = "1"\ndependencies = ["deep"]\n'
            "[tool.uv.sources]\ndeep = {workspace = true}\n"
            '[tool.uv.workspace]\nmembers = ["parts/*"]\n',
            "parts/deep/pyproject.toml": PACKAGE,
            "parts/deep/src/deep/__init__.py": MODULE,
            **TESTS,
        },
        "-m uv pip install",
    ),
    case(
        "an application that caps a version",
        {
            "pyproject.toml": BARE.replace('"six"', '"six<1.16"').replace("deep", "app"),
            "deep.py": MODULE + "assert six.__version__ == '1.15.0'\n",
            **TESTS,
        },
        "-r pyproject.toml",
    ),
    case("Poetry", pyproject(POETRY), "poetry install", tools="poetry"),
    case("Poetry's files and no Poetry", pyproject(POETRY), "pip install -e ."),
    case("npm", NODE, "npm install", tools="node npm"),
    case("npm lock", NODE, "npm ci", tools="node npm", before="npm install --offline" + FRESH),
    case("pnpm", NODE, "pnpm install", tools="node pnpm", before="pnpm install" + FRESH),
    case("yarn", NODE, "yarn install", tools="node yarn", before="yarn install" + FRESH),
    case("make", {"Makefile": MAKEFILE + "check: try\n\t./try\n", **ANSWER_C}, "make all"),
    case("make, loose", {"Makefile": MAKEFILE + "test:\n\t./try\n", **ANSWER_C}, "make all"),
    case(
        "make, with help", {"Makefile": MAKEFILE + "test: ## Run it\n\t./try\n", **ANSWER_C}, "make"
    ),
    case("CMake", {"CMakeLists.txt": CMAKE + CTEST, **ANSWER_C}, "cmake -S . -B build"),
    case(
        "CMake, tests off",
        {
            "CMakeLists.txt": f'{CMAKE}option(DEEP_TESTS "" OFF)\nif(DEEP_TESTS)\n{CTEST}endif()\n',
            **ANSWER_C,
        },
        "-DDEEP_TESTS=ON",
    ),
    case(
        "autotools",
        {
            "configure.ac": "AC_INIT([deep], [1])\nAM_INIT_AUTOMAKE([foreign])\nAC_PROG_CC\n"
            "AC_CONFIG_FILES([Makefile])\nAC_OUTPUT\n",
            "Makefile.am": "check_PROGRAMS = try\ntry_SOURCES = try.c answer.c\nTESTS = try\n",
            **ANSWER_C,
        },
        "autoreconf",
    ),
    case(
        "Cargo",
        {
            "Cargo.toml": '[package]\nname = "deep"\nversion = "1.0.0"\nedition = "2021"\n',
            "src/lib.rs": "#[test]\nfn it() { assert_eq!(40 + 2, 42); }\n",
        },
        "cargo build",
    ),
    case(
        "Go",
        {
            "go.mod": "module deep\n\ngo 1.19\n",
            "inner/a.go": "package inner\n\nvar Answer = 40 + 2\n",
            "inner/a_test.go": 'package inner\n\nimport "testing"\n\n'
            "func TestIt(t *testing.T) {\n\tif Answer != 42 {\n\t\tt.Fail()\n\t}\n}\n",
        },
        "go build",
        tools="go",
    ),
]


def tool(name):
    if name == "uv":
        return Path(sys.executable).with_name(name)
    return Path(program(name)) if name == "go" else installed("managers/bin") / name


@pytest.mark.slow
@pytest.mark.parametrize(("files", "first", "tools", "before"), SMALL)
def test_a_small_project(tmp_path, files, first, tools, before):
    folder = write_tree(tmp_path / "my project", files)
    authors_tools = {*tools, "uv"} if "uv" in before else tools
    Project(folder, tmp_path / "author", map(tool, authors_tools)).must_work(before)
    (source,) = [name for name, text in files.items() if BREAK[0] in text]
    commands = Project(folder, tmp_path, map(tool, tools)).prove(source, *BREAK)
    assert first in next(iter(commands.values()))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("release", "source", "right", "wrong"),
    [
        ("itsdangerous==2.2.0", "src/itsdangerous/encoding.py", 'rstrip(b"=")', 'rstrip(b"=A-z")'),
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


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "source", "right", "wrong"),
    [
        ("bzip2", "compress.c", "BZ_N_ITERS", "1"),
        ("cjson", "cJSON.c", '"null"', '"nil!"'),
        ("libyaml", "src/api.c", "*minor = YAML_VERSION_MINOR", "*minor = 99"),
    ],
)
def test_a_project_from_debian(tmp_path, name, source, right, wrong):
    (original,) = installed("debian-sources").glob(f"{name}-*/")
    folder = shutil.copytree(original, tmp_path / name, symlinks=True)
    Project(folder, tmp_path).prove(source, right, wrong)


@pytest.mark.parametrize(
    ("files", "lacks", "package"),
    [
        ({"CMakeLists.txt": CMAKE}, "cmake", "cmake"),
        ({"configure.ac": "LT_INIT\n"}, "autoreconf", "autoconf"),
        ({"configure.ac": "LT_INIT\n"}, "libtoolize", "libtool"),
        ({"Makefile": MAKEFILE}, "make", "make"),
        ({"Cargo.toml": ""}, "cargo", "cargo"),
    ],
)
def test_a_program_that_a_line_needs_is_noted_with_its_package(ask, tree, files, lacks, package):
    path = tree({name: {"link": program(name)} for name in ("sh", "apt-get", "cc", "sudo")})
    notes = ask("workspace", env={"PATH": str(path)}, workspace_path=tree(files))["notes"]
    (note,) = [note for note in notes if f"needs {lacks}" in note]
    assert package in note.partition("apt-get install")[2]


def commands_of(ask, tree, files, **more):
    return ask("workspace", workspace_path=tree(files), **more).get("commands", {})


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"README": ""}, {}),
        ({"Makefile": "deploy:\n\tscp a b\n"}, {}),
        ({"Makefile": "TARGETS = a:test\n# test: no\nbuild:\n\ttrue\n"}, {"build": "make build"}),
        ({"Makefile": "CFLAGS = -O\r\ntest lint: a\r\n"}, {"build": "make", "test": "make test"}),
        ({"package.json": '{"scripts": {"test": "echo no test specified"}}'}, {}),
        ({"package.json": '\ufeff{"scripts": {"test": "node a"}}\r\n'}, {"test": "npm test"}),
        (
            {"Cargo.toml": '[workspace]\nmembers = ["a"]\n'},
            {"build": "cargo build --workspace", "test": "cargo test --workspace"},
        ),
        ({"Makefile": "test: test.c\ncheck: test\n\t./test\n"}, {"test": "make check"}),
        ({"Makefile": "test: test.o a.o\n\t$(CC) $^ -o $@\n"}, {"build": "make"}),
        ({"Makefile": "a: | build\n\t$(CC) a.c\nbuild:\n\t@mkdir -p $@\n"}, {"build": "make"}),
        ({"Makefile": "build:\n\tmkdir -p out\n\tcc a.c\n"}, {"build": "make build"}),
        (
            {"Makefile": "test: a\n", "pyproject.toml": "[tool.black]\n", "tests/data.py": ""},
            {"test": "make test"},
        ),
        (
            {"package.json": '{"scripts": {"build": "tsc", "test": "node dist/t.js"}}'},
            {"build": "npm run build", "test": "npm run build && npm test"},
        ),
        (
            {
                "CMakeLists.txt": "",
                "build/cmake_install.cmake": "# Install script for directory: /a\n",
            },
            {"setup": "cmake -S . -B _build", "build": "cmake --build _build"},
        ),
        ({"configure": ""}, {"setup": "sh configure", "build": "make"}),
        (
            {"configure": "", "Makefile": "check: all\n", "config.status": ""},
            {"build": "make", "test": "make check"},
        ),
        (
            {"CMakeLists.txt": 'option(A_USE_SLOW_TESTS "" OFF)', "build/CMakeLists.txt": ""},
            {"setup": "cmake -S . -B _build", "build": "cmake --build _build"},
        ),
        (
            {"CMakeLists.txt": "", "build/cmake_install.cmake": ""},
            {"build": "cmake --build build"},
        ),
    ],
)
def test_a_line_that_is_not_known_is_left_out(ask, tree, files, expected):
    assert commands_of(ask, tree, files) == expected


@pytest.mark.parametrize(
    ("files", "tools", "setup", "test"),
    [
        (pyproject(PACKAGE + EXTRA), "", '-e ".[test]"', ".venv/bin/python -m pytest tests"),
        (pyproject(PACKAGE + GROUP), "", "-U pip && ", "-m pytest tests"),
        (
            pyproject(BARE.replace("six", "wagtail"), {"manage.py": ""}),
            "",
            "wagtail",
            "manage.py test",
        ),
        ({"setup.py": SETUP_PY, "tests.py": ""}, "", ".[testing]", "-m pytest tests.py"),
        ({"requirements.txt": "six", **IN_SRC}, "", "-r requirements.txt", "-o pythonpath=src"),
        ({"setup.py": "#", "tests/requirements.txt": "pytest"}, "", "-r tests/req", "pytest"),
        ({"requirements.txt": "wagtail", "tests/unit/test_a.py": ""}, "", "-r ", "pytest tests"),
        (
            {"requirements.txt": "wagtail", "a/__init__.py": "", "a/tests/test_a.py": ""},
            "",
            "-r ",
            "pytest",
        ),
        (
            pyproject(POETRY.replace("pytest =", "pytest-mock =")),
            "",
            "pytest_mock pytest",
            "pytest",
        ),
        (
            pyproject(PACKAGE + '[project.optional-dependencies]\ndev = ["black"]\n')
            | {"requirements-test.txt": "pytest"},
            "",
            "-r requirements-test.txt",
            "pytest",
        ),
        (
            {
                "CMakeLists.txt": 'option(A_TESTS "" OFF)',
                "build/cmake_install.cmake": "",
                "build/CMakeCache.txt": "\nA_TESTS:BOOL=OFF\n",
            },
            "",
            "-DA_TESTS=ON",
            "ctest",
        ),
        ({"uv.lock": "", **pyproject(BARE, FLAT)}, "uv", "uv sync", "uv run --with pytest python"),
        (pyproject(POETRY), "poetry", "poetry install", "poetry run python -m pytest"),
        ({**NODE, "pnpm-lock.yaml": ""}, "npm npx", "npx --yes pnpm install", "pnpm test"),
        ({**NODE, "package-lock.json": "{}"}, "npm", "npm ci", "npm test"),
        ({"configure.ac": "", "Makefile.am": ""}, "", "autoreconf", "make check"),
        ({**NODE, "yarn.lock": "", ".yarnrc.yml": ""}, "npm npx", "yarn install", "yarn test"),
        ({**NODE, "bun.lock": ""}, "bun", "bun install", "bun run test"),
    ],
)
def test_the_lines_follow_the_files_and_the_machine(ask, tree, files, tools, setup, test):
    path = tree({name: {"exe": "#!/bin/sh\n"} for name in tools.split()})
    variables = {"PATH": f"{path}:/usr/bin:/bin", "HOME": str(path)}
    commands = commands_of(ask, tree, files, env=variables)
    assert setup in commands["setup"]
    assert test in commands["test"]


@pytest.mark.parametrize("name", ["pyproject.toml", "package.json"])
def test_a_file_that_does_not_parse_is_named(ask, tree, name):
    answer = ask("workspace", workspace_path=tree({name: '[{"a', **TESTS}))
    assert "commands" not in answer
    assert f"{name} is malformed" in answer["notes"][0]


@pytest.mark.parametrize(
    "files",
    [
        {"requirements.txt": "-r more/base.txt\r\n", "more/base.txt": "wagtail\n"},
        pyproject(
            '[project]\nname = "app"\n[project.optional-dependencies]\n'
            'cms = ["wagtail"]\ntest = ["app[cms]"]\n',
            {},
        ),
    ],
)
def test_setup_is_not_done_while_a_package_that_is_named_indirectly_is_missing(ask, tree, files):
    assert "setup" in commands_of(ask, tree, files, env={"PATH": "/usr/bin:/bin"})


def venv_with(folder, *packages):
    """A real venv that holds what an install of these packages leaves. Gives its site-packages."""
    run(program("python3"), "-m", "venv", "--without-pip", folder)
    (site,) = folder.glob("lib/*/site-packages")
    for name in packages:
        write_tree(site, {f"{name}.py": "", f"{name}-1.dist-info/METADATA": ""})
    return site


@pytest.mark.parametrize("record", ["deep.pth", "finder"])
def test_setup_is_done_only_once_the_venv_imports_this_checkout(ask, tree, record):
    project = tree(pyproject(PACKAGE + EXTRA))
    site = venv_with(project / ".venv", "six", "pytest")
    write_tree(site, {"deep-1.dist-info/METADATA": ""})
    assert ".venv" in ask("workspace", workspace_path=project)["commands"]["setup"]
    finder = "__editable___deep_1_finder"
    by_finder = {
        "__editable__.deep-1.pth": f"import {finder}; {finder}.install()",
        f"{finder}.py": f"MAPPING = {{'deep': '{project}/src/deep'}}\n",
    }
    write_tree(site, by_finder if record == "finder" else {record: f"{project}/src\n"})
    assert ask("workspace", workspace_path=project)["commands"] == {
        "test": ".venv/bin/python -m pytest tests"
    }


def test_poetry_s_setup_is_done_once_the_venv_in_its_cache_is_filled(ask, tree):
    home = tree({"poetry": {"exe": "#!/bin/sh\n"}})
    project = tree(pyproject(POETRY.replace('version = "1"', "package-mode = false")))
    where = {"workspace_path": project, "env": {"PATH": f"{home}:/usr/bin", "HOME": str(home)}}
    cache = home / ".cache/pypoetry/virtualenvs"
    venv_with(cache / "other-a1B2c3D4-py3", "six", "pytest")
    assert ask("workspace", **where)["commands"]["setup"].startswith("poetry install")
    venv_with(cache / "deep-a1B2c3D4-py3", "six", "pytest")
    assert "setup" not in ask("workspace", **where)["commands"]


def test_toml_in_its_less_usual_forms(ask, tree):
    text = '''# [project.optional-dependencies]
[project] # name = "other"
name = "deep"
description = """It is "deep""""
dependencies = [
    "six", # "wagtail",
]
'''
    assert commands_of(ask, tree, pyproject(text, TESTS))["setup"].endswith(" install six pytest")


@pytest.mark.parametrize("rest", ['a = "open', "= 1", "a =", "a = " + "[" * 100], ids=len)
def test_toml_that_is_cut_short_gives_no_line(ask, tree, rest):
    answer = ask("workspace", workspace_path=tree(pyproject(f"{BARE}{rest}", TESTS)))
    assert "pyproject.toml is malformed" in answer["notes"][0]


def test_the_brief_names_the_test_line(ask, tree):
    brief = ask("brief", workspace_path=tree({"CMakeLists.txt": CMAKE + CTEST}))
    assert "set up with `cmake -S . -B build`, test with `cmake --build build && ctest " in brief


def test_no_text_of_the_project_s_gets_into_a_line(ask, tree):
    odd = '["six", "$(touch a)", "b|c", "--index-url=x", "../d"]'
    files = pyproject(f'[project]\nname = "a b"\ndependencies = {odd}\n', TESTS)
    assert commands_of(ask, tree, files)["setup"].endswith(" install six pytest")


def test_a_subfolder_s_manager_is_not_the_project_s(ask, tree):
    files = {"Makefile": "test:\n\t$(CC) a.c\n", "docs/Pipfile": ""}
    found = ask("workspace", workspace_path=tree(files))
    assert (found["commands"]["test"], found["projects"]) == (
        "make && make test",
        {"docs": ["pipenv"]},
    )
    assert not [note for note in found.get("notes", []) if "the project needs" in note]
