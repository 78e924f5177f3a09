"""`setup`, `build` and `test`, run with the real tools on small projects and on published ones."""

import json
import shutil
from pathlib import Path

import pytest

from helpers import program, write_tree
from projects import Project
from real_programs import installed

BREAK = ("40 + 2", "40 + 20")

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


FRESH = " && rm -rf node_modules .pnp* .yarn"
SMALL = [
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
    return Path(program(name)) if name == "go" else installed("managers/bin") / name


@pytest.mark.slow
@pytest.mark.parametrize(("files", "first", "tools", "before"), SMALL)
def test_a_small_project(tmp_path, files, first, tools, before):
    folder = write_tree(tmp_path / "my project", files)
    Project(folder, tmp_path / "author", map(tool, tools)).must_work(before)
    (source,) = [name for name, text in files.items() if BREAK[0] in text]
    commands = Project(folder, tmp_path, map(tool, tools)).prove(source, *BREAK)
    assert first in next(iter(commands.values()))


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
    answer = ask("workspace", workspace_path=tree({name: '[{"a'}))
    assert "commands" not in answer
    assert f"{name} is malformed" in answer["notes"][0]


def test_the_brief_names_the_test_line(ask, tree):
    brief = ask("brief", workspace_path=tree({"CMakeLists.txt": CMAKE + CTEST}))
    assert "set up with `cmake -S . -B build`, test with `cmake --build build && ctest " in brief


def test_a_subfolder_s_manager_is_not_the_project_s(ask, tree):
    files = {"Makefile": "test:\n\t$(CC) a.c\n", "docs/Pipfile": ""}
    found = ask("workspace", workspace_path=tree(files))
    assert (found["commands"]["test"], found["projects"]) == (
        "make && make test",
        {"docs": ["pipenv"]},
    )
    assert not [note for note in found.get("notes", []) if "the project needs" in note]
