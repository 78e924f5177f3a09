"""What holds for compiled projects of every kind."""

import re

import pytest

from compiled import COMPILED, lines, problems
from helpers import DIRECTORY

CRATE = '[package]\nname = "a"\n'
CMAKE = "cmake_minimum_required(VERSION 3.13)\nproject(a C)\n"


def test_no_more_jobs_start_than_the_container_has_cpus(workspace_of):
    container = {
        "/proc/self/cgroup": "0::/\n",
        "/proc/self/mountinfo": "1 0 0:1 / /sys/fs/cgroup rw - cgroup2 cgroup2 rw\n",
        "/sys/fs/cgroup/cpu.max": "50000 100000\n",
    }

    def test_line(files):
        return workspace_of(files, system=container)["commands"]["test"]

    assert test_line({"go.mod": ""}) == "go test -p 1 ./..."
    assert " -j 1 &&" in test_line({"CMakeLists.txt": "enable_testing()"})
    assert re.search(" -j 1 .* --num-processes 1$", test_line({"meson.build": "test()"}))


@pytest.mark.parametrize(
    ("files", "lacks", "package"),
    [
        ({"CMakeLists.txt": CMAKE}, "cmake", "cmake"),
        ({"Makefile": "all:\n"}, "make", "make"),
        ({"meson.build": ""}, "meson", "meson"),
        ({"configure.ac": "LT_INIT\n"}, "autoreconf", "autoconf"),
        ({"configure.ac": "LT_INIT\n"}, "libtoolize", "libtool"),
        ({"Cargo.toml": CRATE + 'edition = "2021"'}, "cargo", "cargo"),
        ({"go.mod": "go 1.19", "Makefile": "test:\n"}, "go", "golang-go"),
        ({"pom.xml": ""}, "mvn", "maven"),
        ({"build.gradle": ""}, "javac", "default-jdk-headless"),
        ({"go.mod": "go 1.26"}, "go", None),
        ({"Cargo.toml": CRATE + 'rust-version = "1.96"'}, "cargo", None),
        ({"Cargo.toml": CRATE, "Cargo.lock": "# A.\nversion = 4\n"}, "cargo", None),
        ({"build.gradle": "sourceCompatibility = 21"}, "javac", None),
        ({"build.gradle": ""}, "gradle", None),
    ],
)
def test_a_missing_program_gets_its_package_unless_that_is_too_old(
    workspace_of, files, lacks, package
):
    notes = workspace_of(files, system={"/usr/bin/sudo": COMPILED, "/usr/bin/make": DIRECTORY})[
        "notes"
    ]
    (note,) = [note for note in notes if f"needs {lacks}:" in note]
    assert re.findall(r"apt-get install -y (\S+)", note) == ([package] if package else [])


@pytest.mark.parametrize(
    ("name", "piece", "test"),
    [
        ("Cargo.toml", "[[", "cargo test"),
        ("go.mod", "go ", "go test ./..."),
        ("pom.xml", "<plugin>${<!-", "mvn -B -ntp test"),
        ("build.gradle", "sourceCompatibility\n", "gradle test"),
    ],
)
@pytest.mark.parametrize("size", [1_000_000, 3_000_000])
def test_a_manifest_that_is_malformed_or_huge_costs_only_its_own_facts(
    workspace_of, name, piece, test, size
):
    answer = workspace_of({name: piece * (size // len(piece))})
    assert (lines(answer)["test"], problems(answer)) == (test, [])
