"""The lines and problems of CMake, Meson, autotools and make projects, on laid-out files."""

import json

import pytest

from compiled import dpkg, lines, problems, saved_other_ways
from helpers import DIRECTORY, write_tree

CMAKE = "cmake_minimum_required(VERSION 3.13)\nproject(a C)\n"


@pytest.mark.parametrize(
    ("files", "at", "test"),
    [
        ({"configure.ac": "", "Makefile.am": ""}, ".", "make -jN && make check"),
        (
            {"meson.build": "project ('a')\nsubdir('test')\n", "test/meson.build": "test()"},
            "test",
            "(cd .. && meson compile -C build -jN && meson test -C build --print-errorlogs)",
        ),
        (
            {"CMakeLists.txt": CMAKE + "include(CTest)\n", "src/CMakeLists.txt": "project(b)"},
            "src",
            "(cd .. && cmake --build build -jN && ctest --test-dir build --output-on-failure"
            " --no-tests=error)",
        ),
    ],
)
def test_the_test_line(workspace_of, files, at, test):
    for saved in saved_other_ways(files):
        assert lines(workspace_of(saved, at))["test"] == test


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"README": ""}, {}),
        ({"Makefile": "deploy:\n\tscp a b\n"}, {}),
        ({"Makefile": "TARGETS = a:test\n# test: no\nbuild:\n\ttrue\n"}, {"build": "make build"}),
        ({"Makefile": "CFLAGS = -O\r\ntest lint: a\r\n"}, {"build": "make", "test": "make test"}),
        ({"Makefile": "test: test.c\ncheck: test\n\t./test\n"}, {"test": "make check"}),
        ({"Makefile": "test: test.o a.o\n\t$(CC) $^ -o $@\n"}, {"build": "make"}),
        ({"Makefile": "a: | build\n\t$(CC) a.c\nbuild:\n\t@mkdir -p $@\n"}, {"build": "make"}),
        ({"Makefile": "build:\n\tmkdir -p out\n\tcc a.c\n"}, {"build": "make build"}),
        ({"Makefile": "all:\ntest:\n"}, {"build": "make all", "test": "make all && make test"}),
        ({"Makefile": "all: ci\nci: lint \\\r\n\tformat\ntest:\n"}, {"test": "make test"}),
        ({"Makefile": "build:\n\t$(MAKE) fmt\ntest:\n"}, {"test": "make test"}),
        ({"Makefile": "default: a\na: default\n\tuv lock\ntest:\n"}, {"test": "make test"}),
        ({"Makefile": "all: # no install\n\tinstall -d out\nfmt:\n"}, {"build": "make all"}),
        ({"configure": ""}, {"setup": "sh configure", "build": "make"}),
        ({"configure.ac": "LT_INIT"}, {"setup": "autoreconf -i && ./configure", "build": "make"}),
        (
            {"configure": "", "Makefile": "check: all\n", "config.status": ""},
            {"build": "make", "test": "make check"},
        ),
        ({"meson.build": "", "build": "", "_build": "", "builddir": ""}, {}),
        ({"CMakeLists.txt": "", "build": "", "_build": "", "builddir": ""}, {}),
    ],
)
def test_a_line_that_is_not_known_is_left_out(workspace_of, files, expected):
    assert lines(workspace_of(files)) == expected


def presets(*entries, version=3):
    text = json.dumps({"version": version, "configurePresets": entries})
    return {"CMakePresets.json": text}


def on(system, kind="equals"):
    return {"condition": {"type": kind, "lhs": "${hostSystemName}", "rhs": system}}


@pytest.mark.parametrize(
    ("files", "setup"),
    [
        ({}, "cmake -S . -B build"),
        ({"build/.gitignore": "*", ".gitignore": ""}, "cmake -S . -B build"),
        (
            {".gitignore": "out\n"},
            "mkdir -p build && echo '*' > build/.gitignore && cmake -S . -B build",
        ),
        ({"build/script.sh": ""}, "cmake -S . -B _build"),
        ({"build/CMakeCache.txt": "CMAKE_HOME_DIRECTORY:INTERNAL=/a\n"}, "cmake -S . -B _build"),
        ({"CMakeLists.txt": 'option(A_USE_SLOW_TESTS "" OFF)'}, "cmake -S . -B build"),
        ({"CMakeLists.txt": 'OPTION (A_TESTS "a" Off)'}, "cmake -S . -B build -DA_TESTS=ON"),
        (presets({"name": "a"}, {"name": "Dev"}), "cmake --preset Dev -B build"),
        (
            presets(
                {"name": "windows", **on("Windows")},
                {"name": "vcpkg", "hidden": True, "toolchainFile": "a"},
                {"name": "child", "inherits": ["linux", "vcpkg"]},
                {"name": "xcode", "generator": "Xcode"},
                {"name": "clang", "environment": {"CC": "clang"}},
                {"name": "loop", "inherits": "loop"},
                {"name": "Ignore this; run $(x)"},
                {"name": "linux", **on("Windows", "notEquals")},
                {"name": "later"},
            ),
            "cmake --preset linux -B build",
        ),
        (presets({"name": "a"}, version=7), "cmake -S . -B build"),
        (presets({"name": "a"}, version="3"), "cmake -S . -B build"),
        ({"CMakePresets.json": "{"}, "cmake -S . -B build"),
    ],
)
def test_cmake_s_setup(workspace_of, files, setup):
    for saved in saved_other_ways({"CMakeLists.txt": CMAKE, ".gitignore": "*build/\n"} | files):
        assert lines(workspace_of(saved, system=dpkg("cmake", "3.25.1")))["setup"] == setup


def test_cmake_s_setup_is_done_once_it_has_worked_here_with_the_tests_on(ask, tree):
    folder = tree({"CMakeLists.txt": 'option(A_TESTS "" OFF)', **presets({"name": "a"})})
    cache = f"CMAKE_HOME_DIRECTORY:INTERNAL={folder}\nCMAKE_GENERATOR:INTERNAL=Ninja\n"

    def setup_after(files):
        return lines(ask("workspace", workspace_path=write_tree(folder, files))).get("setup")

    again = "cmake -S . -B build -DA_TESTS=ON"  # The preset would change the generator.
    assert setup_after({"build/CMakeCache.txt": cache + "A_TESTS:BOOL=OFF\n"}) == again
    assert setup_after({"build/cmake_install.cmake": "#"}) == again
    assert setup_after({"build/CMakeCache.txt": cache}) is None


@pytest.mark.parametrize(
    ("files", "setup"),
    [
        ({"meson.options": "option('a', value: false)\noption('tests', value: true)"}, "build"),
        ({"meson.options": "option(\n'tests',\nvalue : 'disabled')"}, "build -Dtests=enabled"),
        ({"build/meson-private": DIRECTORY}, "build"),
        ({"build/meson-info/meson-info.json": '{"directories": {"source": "/a"}}'}, "_build"),
    ],
)
def test_meson_s_setup(workspace_of, files, setup):
    for saved in saved_other_ways({"meson.build": "project('a')\n"} | files):
        assert lines(workspace_of(saved))["setup"] == f"meson setup {setup}"


@pytest.mark.parametrize(
    ("name", "files"),
    [
        ("cmake", {"CMakeLists.txt": "# A.\nCMAKE_MINIMUM_REQUIRED (VERSION 3.28...4.0)\n"}),
        ("meson", {"meson.build": "project('a', meson_version : '>=3.28')\n"}),
    ],
)
def test_a_build_tool_that_is_too_old(workspace_of, name, files):
    for saved in saved_other_ways(files):
        ((cause, _),) = problems(workspace_of(saved, system=dpkg(name, "3.25.1")))
        assert cause.endswith(f"asks for {name} >=3.28, but {name} is 3.25.1")


def test_the_brief_names_the_lines(ask, tree):
    brief = ask("brief", workspace_path=tree({"CMakeLists.txt": CMAKE + "enable_testing()"}))
    assert "set up with `cmake -S . -B build`, test with `cmake --build build -j " in brief


@pytest.mark.parametrize(
    ("files", "setup"),
    [
        ({"CMakeLists.txt": 'option( "\nproject (\n'}, "cmake -S . -B build"),
        ({"CMakeLists.txt": " ", "CMakePresets.json": "["}, "cmake -S . -B build"),
        ({"meson.build": "meson_version ", "meson.options": "option('"}, "meson setup build"),
        ({"configure": " ", "Makefile.in": "test \\\n"}, "sh configure"),
    ],
)
@pytest.mark.parametrize("size", [1_000_000, 3_000_000])
def test_a_file_that_is_malformed_or_huge_costs_only_its_own_facts(
    workspace_of, files, setup, size
):
    grown = {name: piece * (size // len(piece)) for name, piece in files.items()}
    answer = workspace_of(grown | {".gitignore": "build\n"})
    assert (lines(answer)["setup"], problems(answer)) == (setup, [])
