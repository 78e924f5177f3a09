"""`versions` against what each program reports, and `instead` by typing it."""

import os
import re
import sys

import pytest

from helpers import SCRIPT, link, program, run, with_interpreters, write_tree
from real_programs import agreed, installed, outcome, start

COMPILED = {"exe": "compiled"}


def located(source):
    return installed(source) if "/" in source else program(source)


@pytest.mark.parametrize(
    ("source", "option"),
    [
        ("java", "-version"),
        ("ruby", "--version"),
        ("python3", "--version"),
        ("conda-python/bin/python3", "--version"),
        ("rustc", "--version"),
        ("toolchains/bin/go", "version"),
        ("toolchains/bin/node", "--version"),
    ],
)
def test_real_versions_through_a_link(ask, tree, source, option):
    name = os.path.basename(source)
    env = {"PATH": tree({name: link(located(source))}), "HOME": tree({})}
    assert agreed(ask, name, env, option=option)["versions"][name].count(".") >= 2


def test_no_version_on_this_machine_is_wrong(ask):
    for name in ("node", "rustc", "cargo", "python3"):
        agreed(ask, name, {"PATH": "/usr/bin"})


@pytest.mark.parametrize(
    ("files", "variables", "stays"),
    [
        ({"go.mod": "module x\ngo 1.21\ntoolchain go1.21.1\n"}, {}, True),
        ({"go.mod": "module x\ngo 1.99.0\n"}, {}, False),
        ({"go.mod": "module x\ngo 1.21\ntoolchain go1.99.0\n"}, {}, False),
        ({"go.work": "go 1.99.0\n"}, {}, False),
        ({"go.work": "go 1.99.0\n"}, {"GOWORK": "off"}, True),
        ({"w.work": "go 1.99.0\n"}, {"GOWORK": "{home}/w.work"}, False),
        ({"go.mod": "go 1.99.0\n"}, {"GOTOOLCHAIN": "local"}, True),
        ({}, {"GOTOOLCHAIN": "go1.99.0"}, False),
        ({".config/go/env": "GOTOOLCHAIN=go1.99.0\n"}, {"GOTOOLCHAIN": ""}, False),
        (
            {"go/env": "GOTOOLCHAIN=go1.99.0"},
            {"GOTOOLCHAIN": "", "XDG_CONFIG_HOME": "{home}"},
            False,
        ),
        ({"e": "GOTOOLCHAIN=go1.99.0\n"}, {"GOTOOLCHAIN": "", "GOENV": "{home}/e"}, False),
    ],
)
def test_go_has_no_version_where_it_would_switch(ask, tree, files, variables, stays):
    folder = tree({"bin/go": link(installed("toolchains/bin/go")), **files})
    env = {"PATH": f"{folder}/bin", "HOME": str(folder), "GOPROXY": "off", "GOTOOLCHAIN": "auto"}
    env |= {name: value.format(home=folder) for name, value in variables.items()}
    assert (start("go version", env, folder).returncode == 0) is stays
    assert ("versions" in ask("tools", env=env, names=["go"], workspace_path=folder)) is stays


RUSTC = {"exe": "librustc_driver-1a.so\0rustc version 1.80.1 (3f5fd8dd4)"}
STALE_HEADER = "".join(f"#define NODE_{part}_VERSION 1\n" for part in ("MAJOR", "MINOR", "PATCH"))


@pytest.mark.parametrize(
    ("name", "files", "version"),
    [
        ("node", {"bin/node": {"exe": "node.js/v20.1.0\0"}}, "20.1.0"),
        ("node", {"bin/node": link("bun"), "bin/bun": COMPILED}, ""),
        ("node", {"bin/node": SCRIPT}, ""),
        (
            "node",
            {"bin/node": {"exe": "libnode.so.1\0"}, "lib/libnode.so.1": "node.js/v20.2.0\0"},
            "20.2.0",
        ),
        ("rustc", {"bin/rustc": RUSTC}, "1.80.1"),
        ("rustc", {"bin/rustc": {"exe": "rustc version 1.80.1 built this wrapper"}}, ""),
        ("cargo", {"bin/rustc": RUSTC, "bin/cargo": COMPILED}, ""),
        (
            "cargo",
            {"bin/rustc": RUSTC, "bin/cargo": COMPILED, "lib/rustlib/multirust-config.toml": ""},
            "1.80.1",
        ),
        (
            "cmake",
            {
                "bin/cmake": link("../Cellar/cmake/3.31.2/cmake"),
                "Cellar/cmake/3.31.2/cmake": COMPILED,
            },
            "3.31.2",
        ),
        (
            "git",
            {
                "bin/git": COMPILED,
                "conda-meta/git-lfs-3.6.0-h1_0.json": "",
                "conda-meta/git-2.47.1-h1_0.json": "",
            },
            "2.47.1",
        ),
        ("mvn", {"bin/mvn": COMPILED, "lib/a.jar": "", "lib/maven-core-3.9.6.jar": ""}, "3.9.6"),
        ("mvn", {"bin/mvn": COMPILED, "lib/maven-core-3.x.jar": ""}, ""),
        ("go", {"bin/go": COMPILED, "VERSION": "go1.19.8"}, "1.19.8"),
        ("go", {"bin/go": COMPILED, "VERSION": "go1.22.3"}, "1.22.3"),
        ("go", {"bin/go": COMPILED, "VERSION": "devel"}, ""),
        ("java", {"bin/java": COMPILED, "release": 'JAVA_VERSION="17 or so"\n'}, ""),
        (
            "java",
            {
                "bin/java": link("../jre/bin/java"),
                "jre/bin/java": COMPILED,
                "release": 'JAVA_VERSION="1.8.0_412"\n',
            },
            "1.8.0_412",
        ),
    ],
)
def test_layouts(ask, name, files, version):
    files = {f"/usr/{path}": entry for path, entry in files.items()}
    files["/usr/include/node/node_version.h"] = STALE_HEADER
    assert outcome(ask("tools", with_interpreters(files), names=[name])) == version


@pytest.mark.parametrize(("source", "flavor"), [("yq", "python"), ("toolchains/bin/yq", "go")])
def test_the_two_programs_called_yq(ask, tree, source, flavor):
    assert (
        outcome(agreed(ask, "yq", {"PATH": f"{tree({'yq': link(located(source))})}:/usr/bin"}))
        == flavor
    )


def typed_instead(ask, folder, name, rest, **variables):
    env = {"PATH": str(folder), "HOME": str(folder), **variables}
    tools = ask("tools", env=env, names=[name])
    assert tools["missing"] == [name]
    done = start(f"{tools['instead'][name]} {rest}", env, folder)
    assert done.returncode == 0, done
    return done.stdout


@pytest.mark.parametrize(
    ("name", "stand_in", "rest", "output"),
    [
        ("python", "python3", "-c 'print(6 * 7)'", "42\n"),
        ("fd", "fdfind", "^dat", "data\n"),
        ("bat", "batcat", "-p data", "text\n"),
        ("make", "gmake", "data", "gmake: Nothing to be done for 'data'.\n"),
        ("awk", "gawk", "/x/ data", "text\n"),
        ("awk", "mawk", "/x/ data", "text\n"),
        ("cc", "gcc", "-E -P -xc data -dumpversion >/dev/null", ""),
        *[(f"sha{bits}sum", "shasum", "data", None) for bits in (1, 256, 512)],
    ],
)
def test_stand_ins_take_the_same_arguments(ask, tree, name, stand_in, rest, output):
    folder = tree({stand_in: link(program(stand_in)), "data": "text\n"})
    if output is None:
        output = run(program(name), rest, cwd=folder).stdout
    assert typed_instead(ask, folder, name, rest) == output
    assert "instead" not in ask("tools", env={"PATH": str(tree({}))}, names=[name])


def test_docker_compose(ask, tree):
    folder = tree({"docker": link(installed("toolchains/bin/docker"))})
    assert "instead" not in ask("tools", {"/bin/docker": COMPILED}, names=["docker-compose"])
    plugin = link(installed("toolchains/bin/docker-compose"))
    write_tree(folder, {".docker/cli-plugins/docker-compose": plugin})
    no_daemon = f"unix://{folder}/none"
    assert "Compose" in typed_instead(
        ask, folder, "docker-compose", "version", DOCKER_HOST=no_daemon
    )


def test_a_broken_stand_in_is_not_advised(ask):
    assert "instead" not in ask(
        "tools", {"/bin/fdfind": SCRIPT, "/bin/py": COMPILED}, names=["fd", "python"]
    )


@pytest.mark.parametrize(
    ("pip_python", "path_python", "differs"),
    [
        ("a/bin/python", "a/bin", False),
        ("a/bin/python", "b/bin", True),
        ("base/python3", "a/bin", True),
        ("a/bin/python", "base", True),
        ("base/other", "base", False),
        ("alias/python3", "base", False),
    ],
)
def test_a_pip_of_another_python(ask, tmp_path, pip_python, path_python, differs):
    real = link(os.path.realpath(sys.executable))
    write_tree(tmp_path, dict.fromkeys(["base/python3", "base/other", "alias/python3"], real))
    for venv in "ab":
        run(tmp_path / "base/python3", "-m", "venv", "--without-pip", tmp_path / venv)
    show = "import sys; print(sys.prefix)"
    write_tree(tmp_path, {"bin/pip": {"exe": f"#!{tmp_path}/{pip_python}\n{show}\n"}})
    env = {"PATH": f"{tmp_path}/{path_python}:{tmp_path}/bin"}
    assert (start("pip", env).stdout != start(f"python3 -c '{show}'", env).stdout) is differs
    tools = ask("tools", env=env, names=["pip"], workspace_path=write_tree(tmp_path / "work", {}))
    assert ("pip installs for another Python" in outcome(tools)) is differs


@pytest.mark.parametrize("name", ["gcc", "cc", "cmake", "make", "git", "meson", "mvn"])
def test_the_versions_of_build_tools(ask, name):
    path = "/usr/bin"
    version = ask("tools", env={"PATH": path}, names=[name])["versions"][name]
    assert version in re.findall(r"\d[\d.]*", start(f"{name} --version", {"PATH": path}).stdout)


def test_the_version_of_debian_s_clang(ask):
    files = {
        "/usr/bin/clang": link("../lib/llvm-14/bin/clang"),
        "/usr/lib/llvm-14/bin/clang": COMPILED,
        "/var/lib/dpkg/status": (
            "Package: clang-14\nStatus: install ok installed\nVersion: 1:14.0.6-12\n\n"
        ),
    }
    assert ask("tools", files, names=["clang"])["versions"] == {"clang": "14.0.6"}


def test_a_missing_program_has_the_fix_of_its_hint(ask, tree):
    home = tree({".cargo/bin/cargo": {"exe": "#!/bin/sh\necho ran\n"}})
    env = {"PATH": str(tree({"apt-get": SCRIPT})), "HOME": str(home)}
    fixes = ask("tools", env=env, names=["cargo", "nasm", "stranger"])["fixes"]
    assert sorted(fixes) == ["cargo", "nasm"]
    assert fixes["nasm"].endswith("apt-get install -y nasm")
    assert start(fixes["cargo"].partition(": use ")[2], env).stdout == "ran\n"
    assert list(ask("tools", env=env)["fixes"]).count("cargo") == 1
