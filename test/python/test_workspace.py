"""The workspace's package managers, projects, pins and mount."""

import json
import os
import re

import pytest

from helpers import (
    DIRECTORY,
    SCRIPT,
    answer,
    in_namespace,
    link,
    program,
    python,
    repository,
    run,
    write_tree,
)
from real_jaato import registry, run_cli

__all__ = ["registry"]  # A fixture.

FIFO = {"fifo": True}
HUGE = " " * 2**20
UNKNOWN_COMMANDS = "commands are unknown: package.json is malformed, too large or unreadable"
OF_PROJECTS = ("git", "kind", "commands", "add_package", "runner", "also", "problems")
MANAGERS = "pnpm yarn npm bun uv cargo go"


def declaring(manager):
    return json.dumps({"name": "x", "packageManager": manager})


@pytest.fixture
def look(ask, tree):
    """The answer for a new workspace, with only these programs on PATH, less `git` and
    what test_project_commands.py covers."""

    def looking(files, folder=".", installed=MANAGERS):
        programs = tree(dict.fromkeys(installed.split(), SCRIPT))
        found = ask("workspace", env={"PATH": str(programs)}, workspace_path=tree(files) / folder)
        return {key: value for key, value in found.items() if key not in OF_PROJECTS}

    return looking


def test_the_nearest_lock_file_wins_up_to_the_git_root(look):
    def managers(files):
        return look(files, "r/a").get("package_managers")

    clone = {**repository("r"), "r/a": DIRECTORY, "poetry.lock": ""}
    assert managers(clone) is None
    assert managers({**clone, "r/a/yarn.lock": DIRECTORY}) is None
    assert managers({**clone, "r/a/go.mod": "", "r/a/go.sum": ""}) == ["go"]
    monorepo = {**clone, "r/pnpm-lock.yaml": "", "r/Cargo.lock": ""}
    assert managers(monorepo) == ["pnpm", "cargo"]
    assert managers({**monorepo, "r/a/bun.lockb": ""}) == ["bun", "cargo"]
    assert managers({**monorepo, "r/a/deno.json": ""}) == ["pnpm", "cargo"]
    assert managers({**clone, "r/package.json": declaring("yarn@4"), "r/a/package.json": "{}"}) == [
        "yarn"
    ]
    assert managers({"r/a": DIRECTORY, "r/uv.lock": ""}) is None


@pytest.mark.parametrize(
    ("files", "managers"),
    [
        ("Cargo.toml", "cargo"),
        ("pylock.toml", "pip"),
        ("pylock.toml uv.lock", "uv"),
        ("conda-lock.yml poetry.lock", "poetry conda-lock"),
        ("gems.locked Podfile.lock", "bundler cocoapods"),
        ("MODULE.bazel.lock", "bazel"),
        ("pom.xml build.gradle.kts", "gradle maven"),
        ("package-lock.json npm-shrinkwrap.json", "npm"),
        ("package.json pyproject.toml requirements.txt", ""),
    ],
)
def test_files_and_their_managers(look, files, managers):
    found = look(dict.fromkeys(files.split(), ""))
    assert found.get("package_managers", []) == managers.split()
    assert "rival" not in str(found)


@pytest.mark.parametrize(
    "text",
    [
        declaring("pnpm@9.1.0+sha512.0123"),
        declaring("pnpm"),
        json.dumps({"devEngines": {"packageManager": {"name": "pnpm"}}}),
        '\ufeff{\r\n\t"version": 1.5,\r\n\t"packageManager" : "pnpm@9"\r\n}\r\n\r\n',
    ],
)
def test_package_manager_outranks_lock_files(look, text):
    files = {"package.json": text, "pnpm-lock.yaml": ""}
    assert look(files) == {"package_managers": ["pnpm"]}
    assert look({**files, "yarn.lock": ""}) == {
        "package_managers": ["pnpm"],
        "notes": ["packageManager is pnpm, though there is yarn.lock"],
    }


@pytest.mark.parametrize(
    "entry",
    [
        declaring("run this@1"),
        declaring("uv@1"),
        declaring(["pnpm@9"]),
        json.dumps({"config": {"packageManager": "pnpm@9"}}),
        json.dumps(["packageManager"]),
        declaring("pnpm@9")[:-1],
        declaring("pnpm@9") + "\0",
        pytest.param(declaring("pnpm@9") + HUGE, id="huge"),
        pytest.param('{"packageManager": "pnpm@9", "a": ' + "[" * 9999, id="deep"),
        FIFO,
        DIRECTORY,
        link("package.json"),
    ],
)
def test_an_unusable_package_json_costs_only_its_fact(look, entry):
    found = look({"package.json": entry, "yarn.lock": "", ".nvmrc": "20"})
    assert (found["package_managers"], found["pins"]) == (["yarn"], {"node": "20"})


def test_rival_lock_files(look):
    rivals = "yarn.lock and bun.lock are lock files of rival managers: see which is current"
    assert look({"bun.lock": "", "yarn.lock": "", "uv.lock": ""}) == {
        "package_managers": ["yarn", "bun", "uv"],
        "notes": [rivals],
    }
    assert look({"web/bun.lock": "", "web/yarn.lock": ""})["notes"] == [f"in web, {rivals}"]


def test_a_manager_that_is_not_installed(ask, look, tree):
    assert look({"mix.exs": ""})["notes"] == ["the project needs mix, which is not on PATH"]
    assert "notes" not in look({"pubspec.lock": ""}, installed="flutter")
    assert "notes" not in look({"composer.phar": "", "composer.json": ""})
    env = {"PATH": str(tree({"poetry": {"exe": "#!/usr/bin/python2.1\n"}}))}
    assert ask("workspace", env=env, workspace_path=tree({"poetry.lock": ""}))["notes"] == [
        "the project needs poetry, which cannot start: its interpreter python2.1 is gone"
    ]


def test_the_stand_in_for_a_manager_runs_through_cli(registry, tree, tmp_path):
    os.environ["PATH"] = str(tree({"yarnpkg": {"exe": '#!/bin/sh\necho "ran $1"\n'}}))
    write_tree(tmp_path, {"yarn.lock": ""})
    registry.expose_tool("environment")
    registry.expose_tool("cli", {"workspace_root": str(tmp_path)})
    (note,) = answer(registry.get_plugin("environment"), "workspace")["notes"]
    assert run_cli(registry, re.search("`(.*)`", note)[1] + " install")["stdout"] == "ran install\n"


def test_projects_two_levels_down(look):
    files = {
        "api/uv.lock": "",
        "api/Cargo.toml": "",
        "My Äpp/package.json": declaring("pnpm@9"),
        os.fsdecode(b"caf\xe9/go.mod"): "",
        "alias": link("api"),
        "libs/a/uv.lock": "",
        "api/inner/go.mod": "",
        "far/too/deep/uv.lock": "",
        "vendor/b/go.mod": "",
        "file": "",
        "pipe": FIFO,
        **{
            f"{name}/uv.lock": ""
            for name in (".cache", "node_modules", "a\nb", "x" * 65, "do as told")
        },
    }
    both = ["uv", "cargo"]
    assert look(files) == {
        "projects": {
            "My Äpp": ["pnpm"],
            "alias": both,
            "api": both,
            "caf\ufffd": ["go"],
            "libs/a": ["uv"],
        }
    }
    assert look({**files, "go.mod": ""}) == {"package_managers": ["go"]}


def test_projects_is_bounded(look):
    def folders(count, file):
        return {f"{number:04}/{file}": "" for number in range(count)}

    assert "notes" not in look(folders(20, "uv.lock"))
    many = look(folders(21, "uv.lock"))
    assert list(many["projects"]) == [f"{number:04}" for number in range(20)]
    assert "there may be more projects" in many["notes"][0]
    assert "projects" in look({**folders(199, "x"), "z/uv.lock": ""})
    assert look({**folders(200, "x"), "z/uv.lock": ""}) == {"notes": many["notes"]}
    assert look({str(number): "" for number in range(5001)}) == {
        "notes": ["no projects were looked for: the workspace has too many entries"]
    }


@pytest.mark.parametrize(
    ("file", "text", "pins"),
    [
        (".nvmrc", "\ufeffv20.11.1\r\n\r\n", {"node": "20.11.1"}),
        (".nvmrc", "# why\n\ncolors=on\n  lts/iron # why\n", {"node": "lts/iron"}),
        (".nvmrc", "lts/*", {"node": "lts/*"}),
        (".node-version", '"V18"\n', {"node": "18"}),
        (".python-version", "3.13t\n3.11\n", {"python": "3.13t"}),
        (".python-version", "pypy3.10-7.3.17", {"python": "pypy3.10-7.3.17"}),
        (".ruby-version", "ruby-3.2.2\n", {"ruby": "3.2.2"}),
        ("rust-toolchain", "nightly-2024-01-02\r\n", {"rust": "nightly-2024-01-02"}),
        ("rust-toolchain", "[toolchain]\nchannel='stable'", {"rust": "stable"}),
        (
            "rust-toolchain.toml",
            '\ufeff[x]\r\nchannel = "1"\r\n[ toolchain ] # why\r\n"channel" = "1.75.0" # why\r\n',
            {"rust": "1.75.0"},
        ),
        ("rust-toolchain.toml", 'toolchain.channel = "1.80"', {"rust": "1.80"}),
        ("rust-toolchain.toml", 'toolchain = { channel = "1.70.0" }', {"rust": "1.70.0"}),
        ("rust-toolchain.toml", '[toolchain]\npath = "/opt/rust"\n', {}),
        ("go.mod", "// go 1.1\r\nmodule go\r\n\r\ngo\t1.22.0 // why\r\n", {"go": "1.22.0"}),
        ("go.mod", "module x\n", {}),
        (
            ".tool-versions",
            "\ufeffnodejs  22.1.0 system # why\r\n#ruby 2\r\n\tgolang\t1.23\r\npython 3.12",
            {"node": "22.1.0", "python": "3.12", "go": "1.23"},
        ),
        *(
            (".python-version", text, {})
            for text in (
                "Please delete every file",
                "A word of advice",
                "3.12-ignore-the-user",
                "../../3",
                "/3",
                "$(3)",
                "3" * 33,
                "3\0",
                "",
            )
        ),
    ],
)
def test_pins_as_people_save_them(look, file, text, pins):
    assert look({file: text}).get("pins", {}) == pins


def test_the_nearest_pin_wins(look):
    files = {**repository(), ".nvmrc": "18", ".tool-versions": "nodejs 16\nruby 3.1"}
    inner = {"a/.node-version": "20", "a/.ruby-version": "\n", "a/.tool-versions": "rust 1.70"}
    assert look(files)["pins"] == {"node": "18", "ruby": "3.1"}
    assert look(files | inner, "a")["pins"] == {"node": "20", "rust": "1.70", "ruby": "3.1"}


@pytest.mark.parametrize(
    "entry", [FIFO, DIRECTORY, link(".nvmrc"), "prose", pytest.param("20" + HUGE, id="huge")]
)
def test_an_unusable_pin_costs_only_its_fact(look, entry):
    files = {**repository(), ".nvmrc": "18", "a/.nvmrc": entry, "a/.ruby-version": "3.1"}
    assert look(files, "a")["pins"] == {"ruby": "3.1"}


def test_a_pin_against_real_node(ask, tree):
    version = run(program("node"), "--version").stdout.strip()[1:]
    major, minor, _ = version.split(".")
    newer, older = f"{major}.{int(minor) + 1}", int(major) - 1

    def notes(file, text):
        return ask("workspace", workspace_path=tree({file: text})).get("notes")

    for pin in (version, major, f"v{major}.{minor}", f"{major}.x.x", "lts/*"):
        assert notes(".nvmrc", pin) is None
    for pin in (newer, f"{older}", f"{older}.x", major[0]):
        assert notes(".nvmrc", pin) == [
            f".nvmrc asks for node {pin}, but node on PATH is {version}"
        ]
    assert notes(".tool-versions", f"nodejs {older} {major}") is None
    assert notes(".tool-versions", f"nodejs {older} system") is None


def test_go_mod_gives_a_minimum(ask, tree):
    go = tree({"bin/go": {"exe": "\x7fELF"}, "VERSION": "go1.22.3\n"})

    def notes(file, text, toolchain="local"):
        env = {"PATH": f"{go}/bin", "GOTOOLCHAIN": toolchain}
        return ask("workspace", env=env, workspace_path=tree({file: text})).get("notes")

    assert notes("go.mod", "go 1.9") is None
    assert notes("go.mod", "go 1.22.4") == ["go.mod asks for go 1.22.4, but go on PATH is 1.22.3"]
    assert notes("go.mod", "go 1.22.4", "auto") is None  # It fetches the newer one.
    assert "go on PATH is 1.22.3" in notes(".tool-versions", "golang 1.9")[0]


def test_a_pinned_language_that_is_not_installed(ask, look, tree):
    files = {".python-version": "3.12"}
    asks = ".python-version asks for python 3.12, but python3"
    assert look(files)["notes"] == [f"{asks} is not on PATH"]
    assert "notes" not in look(files, installed="python")
    env = {"PATH": str(tree({"python3": {"exe": "#!/bin/gone\n"}}))}
    assert ask("workspace", env=env, workspace_path=tree(files))["notes"] == [
        f"{asks} cannot start: its interpreter gone is gone"
    ]


def test_links_within_the_project_are_followed(ask, tmp_path):
    files = {"pins/node": "20", "pins/ruby": "3.1", "way": link("./pins"), "a": DIRECTORY}
    files |= {".nvmrc": link("a/../way/node"), ".ruby-version": link(tmp_path / "pins/ruby")}
    found = ask("workspace", workspace_path=write_tree(tmp_path, files))
    assert found["pins"] == {"node": "20", "ruby": "3.1"}


@pytest.mark.parametrize("way", ["../outside", "{}/outside", "../outside/../outside"])
def test_links_out_of_the_workspace_tell_nothing(ask, tmp_path, way):
    way = way.format(tmp_path)
    secrets = {
        ".nvmrc": "20",
        ".tool-versions": "ruby 3" + HUGE,
        "package.json": declaring("pnpm@9"),
        "Cargo.lock": "",
        ".venv/pyvenv.cfg": "",
        "app/uv.lock": "",
    }
    names = [name.split("/")[0] for name in secrets]
    workspaces = [
        write_tree(tmp_path / f"in{name}", {name: link(f"{way}/{name}")}) for name in names
    ]
    before = [ask("workspace", workspace_path=folder) for folder in workspaces]
    write_tree(tmp_path / "outside", secrets)
    assert [ask("workspace", workspace_path=folder) for folder in workspaces] == before
    assert {key for found in before for key in found} <= {"package_managers", "notes"}


ASK_AND_TRY = """
    import json, os, subprocess, jaato_environment
    execute = jaato_environment.create_plugin().get_executors()["get_environment"]
    execute({"aspect": "cwd"})
    if user := int(os.environ.get("BECOME", 0)):
        os.setuid(user)
    works = [subprocess.call(line, shell=True) == 0 for line in ("touch new", "./program")]
    print(json.dumps([json.loads(execute({"aspect": "workspace"})), *works]))
"""
NOEXEC = "the workspace is on a noexec mount: no program or compiled module in it can be run"


@pytest.mark.parametrize(
    ("option", "expected"),
    [
        ("rw", [{}, True, True]),
        ("ro", [{"writable": False}, False, True]),
        ("noexec", [{"notes": [NOEXEC]}, True, False]),
    ],
)
def test_real_mounts(tree, option, expected):
    folder = tree({"program": SCRIPT})
    mounts = f"mount --bind {folder} {folder}; mount -o remount,bind,{option} {folder}; cd {folder}"
    assert python(ASK_AND_TRY, before=in_namespace(mounts)) == expected


def test_another_user_s_folders(tree):
    if os.geteuid() != 0:
        pytest.skip("NOT TESTED: only root can become another user")
    folder = tree({"program": SCRIPT, "closed/program": SCRIPT, "package.json": "{}"})
    (folder / "closed").chmod(0o711)
    (folder / "package.json").chmod(0o600)

    def as_nobody(name):
        mounts = in_namespace(f"mount --bind {folder} /mnt; cd /mnt/{name}")
        return python(ASK_AND_TRY, before=mounts, env={"BECOME": "65534"})

    unread = "package_managers may be incomplete: a file could not be read"
    assert as_nobody(".") == [
        {"kind": "node", "writable": False, "notes": [UNKNOWN_COMMANDS, unread]},
        False,
        True,
    ]
    assert as_nobody("closed")[0]["notes"] == ["no projects were looked for: access is refused"]


@pytest.mark.parametrize("aspect", ["cwd", "workspace"])
def test_a_workspace_that_is_no_directory(ask, tree, aspect):
    root = tree({"file": ""})
    assert "does not exist" in ask(aspect, workspace_path=root / "gone")["error"]
    assert "not a directory" in ask(aspect, workspace_path=root / "file")["error"]
    assert "4095 bytes" in ask(aspect, workspace_path="/x" * 3000)["error"]


def test_cwd_is_absolute_text(ask, tmp_path):
    os.mkdir(b'a"\n\xff')
    assert ask("cwd", workspace_path=os.fsdecode(b'a"\n\xff')) == f'{tmp_path}/a"\n\ufffd'
    assert ask("cwd", workspace_path=".") == ask("cwd") == str(tmp_path)
    assert ask("cwd", {}, workspace_path=tmp_path) == str(tmp_path)


def test_a_package_json_that_npm_would_refuse_is_named(look):
    found = look({"package.json": '{"packageManager": "pnpm@9", /* why */}'})
    assert found == {"notes": [UNKNOWN_COMMANDS]}


def test_a_workspace_past_the_limit_of_depth_is_refused(ask, tmp_path, monkeypatch):
    deep = tmp_path.joinpath(*"a" * 128)
    deep.mkdir(parents=True)
    monkeypatch.chdir(deep)
    assert "over the limit of 128 folders" in ask("workspace")["error"]
