"""What the tests of compiled projects share: a machine with a C compiler, and little else."""

import re

from helpers import GLIBC, elf, repository

COMPILED = elf()
BASE = {f"/usr/bin/{name}": COMPILED for name in ("sh", "cc", "c++", "make", "ninja", "apt-get")}
BASE |= {"/etc/os-release": "ID=debian\nVERSION_ID=12\n", GLIBC: {"exe": "\x7fELF"}}


def workspace_in_repository(ask, tree, files, at=".", system=(), **variables):
    """The aspect in the folder `at`, on a machine that has only BASE and `system`."""
    return ask(
        "workspace",
        BASE | dict(system),
        env={"PATH": "/opt/bin:/usr/bin", "HOME": "/home/me", **variables},
        workspace_path=tree(repository() | files) / at,
    )


def lines(answer):
    """Without the number of jobs, which is the machine's."""
    commands = answer.get("commands", {})
    return {step: re.sub(r" -j ?\d+", " -jN", line) for step, line in commands.items()}


def problems(answer):
    return [(each["cause"], each.get("fix")) for each in answer.get("problems", [])]


def saved_other_ways(files):
    yield files
    yield {
        name: "\ufeff" + text.replace("\n", "\r\n") if isinstance(text, str) else text
        for name, text in files.items()
    }


def dpkg(name, version, path=None):
    status = f"Package: {name}\nStatus: install ok installed\nVersion: {version}-1\n\n"
    return {path or f"/usr/bin/{name}": COMPILED, "/var/lib/dpkg/status": status}
