"""`setup`, `build` and `test`, run with the real tools on published projects."""

import shutil

import pytest

from projects import Project
from real_programs import installed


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
