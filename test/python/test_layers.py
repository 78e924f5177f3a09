"""Holds the direction of the includes, calls and imports that docs/architecture.md describes."""

import ast
import re
from pathlib import Path

import pytest

from helpers import BUILD, PROJECT, rows_of, run

# From the top down. A layer may use itself and those after it. "." is plugin.c.
LAYERS = [
    ".",
    "tool",
    "aspects",
    "hint",
    "check",
    "cure",
    "line",
    "project",
    "detect/version",
    "detect/python",
    "detect/install",
    "detect/program",
    "detect/repository",
    "detect/shell",
    "detect/system",
    "read",
    "parse",
    "sys",
    "session",
    "base",
    "abi",
]
MAY_BUILD_JSON = {".", "tool", "aspects", "base"}
# What the C library and the compiler's runtime do without asking the operating system.
PURE = re.compile(
    r"(__)?(mem(chr|cmp|cpy|move|set)|bcmp|v?snprintf|malloc|calloc|realloc|free|qsort|bsearch"
    r"|str(r?chr|n?cmp|n?len|c?spn|pbrk|str|to(d|u?ll?)))(_chk)?"
    r"|__(errno_location|stack_chk_\w+|isoc23_strto\w+|gcov_\w+|aarch64_\w+|popcount\w+)"
    r"|(new|use|free)locale|_GLOBAL_OFFSET_TABLE_"
)
SOURCES = sorted(
    path.relative_to(PROJECT)
    for pattern in ("plugin.c", "env_probe/**/*.[ch]", "session/**/*.[ch]")
    for path in PROJECT.glob(pattern)
)
PACKAGE = PROJECT / "abi/python/jaato_environment"


def layer_of(path):
    folders = [name for name in Path(path).parent.parts if name != "env_probe"]
    return folders[0] if {"check", "hint", "project"} & {*folders} else "/".join(folders) or "."


def may_use(user, used):
    return LAYERS.index(user) <= LAYERS.index(used)


def symbols(which):
    """(source, symbol) for each object of the library that this system builds."""
    objects = {
        BUILD / "objects" / path.with_suffix(".o"): path for path in SOURCES if path.suffix == ".c"
    }
    built = [file for file in objects if file.exists()]
    lines = run("nm", "--extern-only", "--print-file-name", which, *built).stdout.splitlines()
    assert lines
    return [(objects[Path(line.split(":")[0])], line.split()[-1]) for line in lines]


def test_every_source_is_in_a_layer():
    assert [path for path in SOURCES if layer_of(path) not in LAYERS[1:]] == [Path("plugin.c")]


def test_includes_point_down():
    includes = [
        (path, header)
        for path in SOURCES
        for header in re.findall(r'^\s*#\s*include "(.*)"', (PROJECT / path).read_text(), re.M)
    ]
    assert includes
    # A header is named from the project's root, so its name tells its layer.
    assert [h for _, h in includes if ".." in h or not (PROJECT / h).exists()] == []
    assert [f"{p}: {h}" for p, h in includes if not may_use(layer_of(p), layer_of(h))] == []


@pytest.mark.parametrize("header", ["line/walker.h", "check/pass.h"])
def test_no_rule_sees_the_state_behind_its_steps(header):
    users = {p for p in SOURCES if f'"env_probe/{header}"' in (PROJECT / p).read_text()}
    assert {path.parent for path in users} == {Path("env_probe", header).parent}


def test_calls_point_down():
    """A declaration written by hand would get past the test of the includes."""
    home = {symbol: layer_of(path) for path, symbol in symbols("--defined-only")}
    calls = [(path, name) for path, name in symbols("--undefined-only") if name in home]
    assert [f"{p}: {name}" for p, name in calls if not may_use(layer_of(p), home[name])] == []
    assert [
        f"{p}: {name}" for p, name in calls if (layer_of(p), home[name]) == ("parse", "sys")
    ] == []


def test_only_sys_calls_the_operating_system():
    ours = {symbol for _, symbol in symbols("--defined-only")}
    callers = {
        f"{path}: {name}"
        for path, name in symbols("--undefined-only")
        if not (name in ours or PURE.fullmatch(name) or name.startswith(("json_", "ffi_")))
    }
    assert any(caller.startswith("env_probe/sys/") for caller in callers)
    assert {caller for caller in callers if not caller.startswith("env_probe/sys/")} == set()


def test_detection_builds_no_json():
    """It may read JSON, such as package.json, but it returns structs."""
    builds = re.compile(
        r"json_(object|array|stringn?(_nocheck)?|integer|real|true|false|null|v?sprintf"
        r"|v?pack\w*|\w+_(set|append|insert|update|extend)\w*|dump\w+)"
    )
    builders = {path for path, name in symbols("--undefined-only") if builds.fullmatch(name)}
    assert builders
    assert {path for path in builders if layer_of(path) not in MAY_BUILD_JSON} == set()


def imports_of(file):
    """Each dotted name that a module imports, at its top or inside a function."""
    for node in ast.walk(ast.parse(file.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{file} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def imported_by(pattern):
    """The parts of this package, and jaato's own packages, that some modules import."""
    files = list(PACKAGE.glob(pattern))
    assert files
    names = [name.split(".") for file in files for name in imports_of(file)]
    ours = {name[1] if name[1:] else "__init__" for name in names if name[0] == PACKAGE.name}
    return ours, {name[0] for name in names} & {"jaato", "jaato_sdk", "jaato_server"}


def test_native_knows_nothing_above_it():
    assert imported_by("native/**/*.py") == ({"native"}, set())


def test_the_jaato_adapter_stands_on_native_alone():
    assert imported_by("jaato/**/*.py")[0] == {"jaato", "native"}


def test_only_the_adapter_imports_jaato():
    assert imported_by("*.py")[1] == set()


def test_the_api_and_the_server_do_not_use_the_adapter():
    """The package's front gives `create_plugin`, and `doctor` examines jaato."""
    users = {file.name for file in PACKAGE.glob("*.py") if "jaato" in imported_by(file.name)[0]}
    assert users == {"__init__.py", "doctor.py"}


def test_the_top_level_is_fixed():
    tracked = run("git", "-C", PROJECT, "ls-files").stdout.split()
    names = {path.split("/")[0] for path in tracked if not path.startswith(".")}
    folders = {"abi", "docs", "env_probe", "pkgconfig", "session", "test"}
    assert names == folders | {"Makefile", "README.md", "plugin.c", "pyproject.toml"}


def test_a_program_has_one_row():
    names = [name for (row,) in rows_of("known_programs") for name in row.split()]
    assert "git" in names
    assert sorted(names) == sorted(set(names))
