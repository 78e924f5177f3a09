"""What the tests share."""

import json
import os
import re
import shutil
import struct
import subprocess
import sys
import textwrap
from pathlib import Path
from types import SimpleNamespace

import pytest

from jaato_environment import create_plugin

PROJECT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("TEST_BUILD", PROJECT / "build"))
TOOLS = Path(os.environ.get("TEST_TOOLS", BUILD / "tools"))
LIBRARY = BUILD / "environment.so"
ORIGINAL_ENVIRONMENT = {
    name: value for name, value in os.environ.items() if not name.startswith(("MAKE", "MFLAGS"))
}
# How this machine reaches its package indexes.
INDEX_VARIABLES = {
    name: value
    for name, value in os.environ.items()
    if re.search("^(PIP|UV)_|SSL_CERT|CA_CERTS|CA_BUNDLE|_PROXY$", name.upper())
}
SHADOW = {"JAATO_PLUGIN_ALLOW_SHADOW": "environment"}
GLIBC = "/lib64/ld-linux-x86-64.so.2"
MUSL = "/lib/ld-musl-x86_64.so.1"
SCRIPT = {"exe": "#!/bin/sh\n"}
DIRECTORY = {"dir": True}
# Folders' names that a shell reads as something else. Those that run a command make the file x.
AWKWARD_NAMES = [
    *("two words", "it's", 'a"b', "a\\b", "a\\", "$HOME", "a*", "[ab]", "{a,b}", "a,b", "a!b"),
    *("-rf", "+1", "~", "#a", "=ls", "A=1", "@a", "%self", "caf\u00e9", "a\tb", "a\ntouch x"),
    *("$(touch x)", "`touch x`", "(touch x)", "a;touch x;", "a&touch x", "a>x", "a|tee x"),
    *("';touch x;'", '";touch x;"', "\\';touch x;#", "\u2019;touch x;\u2019"),
]
ASPECTS = [
    "os",
    "shell",
    "arch",
    "cwd",
    "terminal",
    "context",
    "session",
    "datetime",
    "network",
    "tools",
    "resources",
    "workspace",
    "brief",
    "python",
    "check",
]


def elf(bits=64, machine=62, interpreter=GLIBC, *, order="<", flags=0):
    """The headers of a program: a load segment, then the interpreter's if it has one."""
    word = "Q" if bits == 64 else "I"
    header_size, segment_size = (64, 56) if bits == 64 else (52, 32)
    name = interpreter.encode() + b"\0" if interpreter else b""

    def segment(kind):
        place = [header_size + 2 * segment_size, 0, 0, len(name), len(name)]
        if bits == 64:
            return struct.pack(f"{order}II6Q", kind, 4, *place, 1)
        return struct.pack(f"{order}8I", kind, *place, 4, 1)

    fields = [3, machine, 1, 0, header_size, 0, flags, header_size, segment_size, 2, 0, 0, 0]
    start = b"\x7fELF" + bytes([bits // 32, 1 if order == "<" else 2, 1]).ljust(12, b"\0")
    header = start + struct.pack(f"{order}HHI3{word}I6H", *fields)
    return {"exe": header + segment(1) + segment(3 if name else 4) + name}


def link(target):
    return {"link": target}


def repository(folder=".", head="ref: refs/heads/main\n"):
    """The least that git takes for a repository, as entries of a tree."""
    parts = {"objects": DIRECTORY, "refs": DIRECTORY, "HEAD": head}
    return {f"{folder}/.git/{name}": entry for name, entry in parts.items()}


def with_interpreters(entries):
    """A system tree, with the interpreter of each program that is not marked "broken"."""
    needed = {}
    for entry in entries.values():
        if not isinstance(entry, dict) or entry.get("broken"):
            continue
        if "elf" in entry:
            needed[entry["elf"][2]] = {"exe": "\x7fELF"}
        elif os.fsdecode(entry.get("exe", "")).startswith("#!"):
            needed[os.fsdecode(entry["exe"])[2:].split()[0]] = elf()
            needed[GLIBC] = {"exe": "\x7fELF"}
    return entries | {path: entry for path, entry in needed.items() if path not in entries}


def write_tree(root, entries):
    """An entry is text, bytes, {"link"}, {"dir"}, {"fifo"}, {"exe"} or {"elf"}."""
    root.mkdir(parents=True, exist_ok=True)
    for name, entry in entries.items():
        path = root / name.lstrip("/")
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(entry, dict):
            path.write_bytes(os.fsencode(entry))
        elif "link" in entry:
            path.symlink_to(entry["link"])
        elif "dir" in entry:
            path.mkdir(exist_ok=True)
        elif "fifo" in entry:
            os.mkfifo(path, 0o755)
        else:
            path.write_bytes(os.fsencode((elf(*entry["elf"]) if "elf" in entry else entry)["exe"]))
            path.chmod(0o755)
    return root


def session_with(gc=None, **usage):
    return SimpleNamespace(get_context_usage=lambda: usage, _gc_config=gc and SimpleNamespace(**gc))


def executor(plugin):
    return plugin.get_executors()["get_environment"]


def answer(plugin, aspect, **arguments):
    return json.loads(executor(plugin)({"aspect": aspect, **arguments}))


def plugin_with(**config):
    plugin = create_plugin()
    plugin.initialize(config)
    return plugin


def unavailable(what):
    """Skip loudly; but CI installs everything, so there it is a failure."""
    if ORIGINAL_ENVIRONMENT.get("CI"):
        pytest.fail(f"{what} is not available")
    pytest.skip(f"NOT TESTED: {what} is not available")


def program(name):
    ours = ":".join(
        f"{TOOLS}/{folder}/bin" for folder in ("shells", "toolchains", "venv", "runners")
    )
    found = shutil.which(name, path=f"/usr/bin:/bin:/usr/sbin:{ours}")
    return found or unavailable(name)


def run(*command, env=None, check=True, **options):
    """Run a program with the variables that the test run began with, and `env` on top."""
    environment = {
        k: v for k, v in {**ORIGINAL_ENVIRONMENT, **(env or {})}.items() if v is not None
    }
    options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True, **options}
    done = subprocess.run([*map(str, command)], env=environment, timeout=300, **options)
    assert not check or done.returncode == 0, f"{command}\n{done.stdout}\n{done.stderr}"
    return done


def rows_of(table):
    """The rows of one of the library's compiled tables, each as a list of its columns."""
    lines = (line.split("\t") for line in run(BUILD / "test/rows").stdout.splitlines())
    return [columns for name, *columns in lines if name == table]


def python(script, *, before=(), **options):
    """Run a script in a new process, and parse the JSON on its last line."""
    done = run(*before, sys.executable, "-c", textwrap.dedent(script), **options)
    return json.loads(done.stdout.splitlines()[-1])


def command_line(*words):
    return [sys.executable, "-m", "jaato_environment", *words]


# For in_namespace: whatever is installed or removed is gone afterwards.
OVERLAYS = """
mount -t tmpfs none /mnt
for folder in usr var etc; do
    mkdir /mnt/$folder /mnt/$folder.work
    mount -t overlay none /$folder \\
        -o lowerdir=/$folder,upperdir=/mnt/$folder,workdir=/mnt/$folder.work
done"""


def in_namespace(setup):
    """The start of a command that runs after `setup`, in mounts of its own."""
    start = [program("unshare"), "--mount", *([] if os.getuid() == 0 else ["--map-root-user"])]
    if run(*start, "true", check=False).returncode:
        pytest.skip("NOT TESTED: this machine allows no mount namespace")
    return [*start, "sh", "-ec", f'{setup}\nexec "$@"', "sh"]


def without_clock(value):
    clocks = {"local", "utc", "iso_local", "iso_utc", "weekday", "elapsed_seconds"}
    if not isinstance(value, dict):
        return value
    return {key: without_clock(part) for key, part in value.items() if key not in clocks}
