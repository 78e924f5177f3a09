"""Programs written against each release keep working, and get each field that they got then.

test/released holds the programs for 1.0.0, and a folder for each later release. NAME.answers is
what the release gave. There a value that depends on the machine or the moment, or is free wording,
stands as its type: "<str>".
"""

import json
import os
import sys
from pathlib import Path

import pytest

from helpers import (
    DIRECTORY,
    GLIBC,
    LIBRARY,
    MUSL,
    PROJECT,
    elf,
    link,
    repository,
    run,
    write_tree,
)

RELEASED = PROJECT / "test/released"
LATER_RELEASES = ["1.1", "1.2"]
TYPES = {"<str>": [str], "<int>": [int], "<number>": [int, float], "<bool>": [bool]}
TYPES |= {"<list>": [list], "<dict>": [dict]}
# A later release may add to these lists.
GROWING_LISTS = {"enum", "found", "missing", "unsupported"}

POD = {
    "/etc/os-release": 'NAME="Alpine Linux"\nID=alpine\nVERSION_ID=3.20.3\n',
    MUSL: elf(interpreter=None),
    "/bin/busybox": elf(interpreter=MUSL),
    "/bin/sh": link("busybox"),
    "/usr/bin/sed": link("/bin/busybox"),
    "/usr/bin/apk": elf(interpreter=MUSL),
    "/usr/bin/python3": elf(interpreter=MUSL),
    "/var/run/secrets/kubernetes.io/serviceaccount/namespace": "default",
    "/proc/meminfo": "MemTotal: 24681184 kB\nMemAvailable: 24292004 kB\n",
    "/proc/self/cgroup": "0::/\n",
    "/proc/self/mountinfo": "9 8 0:27 / /sys/fs/cgroup ro,nosuid - cgroup2 cgroup rw\n",
    "/sys/fs/cgroup/cpu.max": "25000 100000\n",
    "/sys/fs/cgroup/memory.max": "134217728\n",
    "/sys/fs/cgroup/memory.current": "29360128\n",
}
WSL = {
    "/etc/os-release": 'NAME="Ubuntu"\nVERSION_ID="20.04"\nID=ubuntu\nID_LIKE=debian\n',
    "/proc/sys/kernel/osrelease": "5.15.0-microsoft-standard-WSL2\n",
    GLIBC: link("/lib/ld-2.31.so"),
    "/lib/ld-2.31.so": elf(interpreter=None),
    "/bin/sh": elf(),
    "/usr/bin/apt": elf(),
}
WORKSPACE = {
    **repository(),
    **repository("detached", head="0123456789abcdef0123456789abcdef01234567\n"),
    "pnpm-lock.yaml": "",
    ".venv/pyvenv.cfg": "home = /usr/bin\n",
    ".venv/bin/python": link(sys.executable),
    ".venv/lib": DIRECTORY,
}


def differences(then, now, place=""):
    """Each way in which `now` breaks a program that was written for `then`."""
    if isinstance(then, dict) and isinstance(now, dict):
        for key, part in then.items():
            if key in now:
                yield from differences(part, now[key], f"{place}/{key}")
            else:
                yield f"{place}/{key} is gone"
        return
    if isinstance(then, list) and isinstance(now, list) and place.endswith("/problems"):
        yield from differences(dict(enumerate(then)), dict(enumerate(now)), place)
        return
    if isinstance(then, str) and then in TYPES:
        kept = type(now) in TYPES[then]
    elif isinstance(now, list) and place.rpartition("/")[2] in GROWING_LISTS:
        kept = all(item in now for item in then)
    else:
        kept = type(now) is type(then) and now == then
    if not kept:
        yield f"{place} was {then!r}, and is {now!r}"


def answers(text):
    lines = (line.split("\t") for line in text.splitlines())
    return {label: json.loads(answer) for label, answer in lines}


def for_this_machine(text):
    """The answers were recorded as root on x86_64; two fields exist only then."""
    if os.geteuid() != 0:
        text = text.replace(',"root":true', "")
    return text if os.uname().machine == "x86_64" else text.replace(',"level":"<str>"', "")


@pytest.fixture
def check(tmp_path):
    """Run a program in the workspace with few variables, and compare with the release's answers."""
    write_tree(tmp_path / "pod", POD)
    write_tree(tmp_path / "wsl", WSL)
    write_tree(tmp_path / "work", WORKSPACE)

    def checking(name, *command, path="/usr/bin:/bin"):
        variables = [f"PATH={path}", f"JAATO_NATIVE_PLUGIN_PATH={LIBRARY.parent}:{tmp_path}"]
        variables += ["SHELL=/bin/sh", "TZ=JST-9", f"HOME={tmp_path}"]
        output = run("env", "-i", *variables, *command, cwd="work").stdout
        now = answers(output.replace(str(tmp_path), "$TMP"))
        then = answers(for_this_machine((RELEASED / f"{name}.answers").read_text()))
        assert then
        assert list(differences(then, now)) == []
        return now

    return checking


def test_a_c_host(check, tmp_path):
    run("cc", RELEASED / "host.c", "-o", "host", "-ldl")
    config = json.dumps({"sysroot": f"{tmp_path}/pod", "brief_in_system_prompt": True})
    now = check("host", tmp_path / "host", LIBRARY, config, tmp_path / "work")
    assert "the host's own trap" in now["shell"]["answer"]["notes"]
    pending = now["pending venv"]["answer"]
    assert "pip" not in pending["found"] + pending["missing"]
    assert not {"tools", "resources", "workspace", "brief", "python"} & set(now["all"]["answer"])


def test_a_python_program_and_a_plugin(check, tmp_path):
    run("cc", "-shared", "-fPIC", RELEASED / "plugin.c", "-o", "echoer.so")
    check("program", sys.executable, RELEASED / "program.py", tmp_path, tmp_path / "work")


@pytest.mark.parametrize("release", [*LATER_RELEASES, "1.3"])
def test_a_later_c_host(check, tmp_path, release):
    run("cc", RELEASED / release / "host.c", "-o", "host", "-ldl")
    check(f"{release}/host", tmp_path / "host", LIBRARY, tmp_path / "work")


@pytest.mark.parametrize("release", LATER_RELEASES)
def test_a_later_python_program(check, release):
    check(f"{release}/program", sys.executable, RELEASED / release / "program.py")


@pytest.mark.slow
@pytest.mark.parametrize("name", ["script", *(f"{release}/script" for release in LATER_RELEASES)])
def test_a_shell_script(check, tree, name):
    """The tests' venv is kept off PATH, where it would count as the active one."""
    wrapper = {"exe": f'#!/bin/sh\nexec {sys.executable} "$@"\n'}
    ours = {n: link(Path(sys.executable).with_name(n)) for n in ("jaato-env", "jaato-env-hook")}
    folder = tree({**ours, "python": wrapper, "python3": wrapper})
    check(name, "sh", RELEASED / f"{name}.sh", path=f"{folder}:/usr/bin:/bin")


@pytest.mark.parametrize(
    "now",
    [
        {"found": ["a"], "root": True},
        {"found": ["b"], "root": True, "name": "x"},
        {"found": ["a"], "root": 1, "name": "x"},
        {"found": ["a"], "root": True, "name": None},
    ],
)
def test_the_comparison_sees_a_break(now):
    then = {"found": ["a"], "root": True, "name": "<str>"}
    assert len(list(differences(then, now))) == 1
    assert not list(differences(then, {"found": ["b", "a"], "root": True, "name": "x", "new": 1}))
