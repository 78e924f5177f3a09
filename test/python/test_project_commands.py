"""`setup`, `build` and `test`, run with the real tools on small projects and on published ones."""

import json
import shutil

import pytest

from helpers import write_tree
from projects import Project
from real_programs import installed

BREAK = ("40 + 2", "40 + 20")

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
]


def tool(name):
    return installed("managers/bin") / name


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


def commands_of(ask, tree, files, **more):
    return ask("workspace", workspace_path=tree(files), **more).get("commands", {})


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"package.json": '{"scripts": {"test": "echo no test specified"}}'}, {}),
        ({"package.json": '\ufeff{"scripts": {"test": "node a"}}\r\n'}, {"test": "npm test"}),
        (
            {"Makefile": "test: a\n", "pyproject.toml": "[tool.black]\n", "tests/data.py": ""},
            {"test": "make test"},
        ),
        (
            {"package.json": '{"scripts": {"build": "tsc", "test": "node dist/t.js"}}'},
            {"build": "npm run build", "test": "npm run build && npm test"},
        ),
    ],
)
def test_a_line_that_is_not_known_is_left_out(ask, tree, files, expected):
    assert commands_of(ask, tree, files) == expected


@pytest.mark.parametrize(
    ("files", "tools", "setup", "test"),
    [
        ({**NODE, "pnpm-lock.yaml": ""}, "npm npx", "npx --yes pnpm install", "pnpm test"),
        ({**NODE, "package-lock.json": "{}"}, "npm", "npm ci", "npm test"),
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


def test_a_subfolder_s_manager_is_not_the_project_s(ask, tree):
    files = {"Makefile": "test:\n\t$(CC) a.c\n", "docs/Pipfile": ""}
    found = ask("workspace", workspace_path=tree(files))
    assert (found["commands"]["test"], found["projects"]) == (
        "make && make test",
        {"docs": ["pipenv"]},
    )
    assert not [note for note in found.get("notes", []) if "the project needs" in note]
