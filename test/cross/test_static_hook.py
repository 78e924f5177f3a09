"""The static hooks that `make hook` builds: in an empty root, and arm64 under qemu."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from test_targets import BUILD, output

NAME = "jaato-env-hook"
RUNNERS = {"x86_64": [], "arm64": ["qemu-aarch64"]}
# The user whom the hook runs as, whoever runs the tests.
AS_USER = ["unshare", "--map-user=1234", "--map-group=1234"]
START = {"hook_event_name": "SessionStart", "source": "startup"}
FAILURE = {
    "hook_event_name": "PostToolUseFailure",
    "tool_name": "Bash",
    "tool_input": {"command": "python a.py"},
    "error": "Exit code 127\nsh: python: not found",
}


def static_hook(cpu):
    return BUILD / "hook" / cpu / NAME


def context(command, event, variables):
    options = {"capture_output": True, "text": True, "timeout": 60}
    done = subprocess.run(command, input=json.dumps(event), env=variables, **options)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout)["hookSpecificOutput"]["additionalContext"]


@pytest.mark.parametrize(("cpu", "machine"), [("x86_64", "X86-64"), ("arm64", "AArch64")])
def test_it_needs_no_loader_and_no_library(cpu, machine):
    headers = output("readelf", "--file-header", "--program-headers", "--dynamic", static_hook(cpu))
    assert machine in headers
    assert ("INTERP" in headers, "NEEDED" in headers) == (False, False)
    licenses = static_hook(cpu).with_name("THIRD-PARTY-LICENSES").read_text()
    assert all(name in licenses for name in ("Petri Lehtinen", "libffi", "musl"))


def copy_with_libraries(name, root):
    """Gives the program's path in that root. Debian 13's qemu is static, and Debian 12's is not."""
    program = shutil.which(name)
    needed = subprocess.run(["ldd", program], capture_output=True, text=True).stdout
    for file in [program, *re.findall(r"(/\S+) \(0x", needed)]:
        copy = root / file.lstrip("/")
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(file, copy)
    return program


@pytest.mark.parametrize("cpu", RUNNERS)
def test_in_an_empty_root(cpu, tmp_path):
    """There is no C library for that processor, and no Python, shell, /proc, /dev or /etc."""
    shutil.copy(static_hook(cpu), tmp_path)
    runner = [copy_with_libraries(name, tmp_path) for name in RUNNERS[cpu]]
    command = [*AS_USER, f"--root={tmp_path}", *runner, f"/{NAME}", "claude"]
    variables = {"PATH": "/usr/bin:/bin"}
    assert "Linux" in context(command, START | {"cwd": "/"}, variables)
    (tmp_path / "etc").mkdir()
    (tmp_path / "etc/os-release").write_text("ID=bare\nVERSION_ID=7\n")
    assert "bare 7" in context(command, START | {"cwd": "/"}, variables)
    (tmp_path / "bin").mkdir(exist_ok=True)
    shutil.copy(static_hook(cpu), tmp_path / "bin/python3")  # Any program that can start.
    assert "python3" in context(command, FAILURE | {"cwd": "/"}, variables)


@pytest.mark.parametrize("cpu", RUNNERS)
def test_it_says_what_the_usual_hook_says(cpu, tmp_path):
    (tmp_path / "go.mod").write_text("module example.org/a\n")
    variables = {"PATH": "/usr/bin:/bin", "SHELL": "/bin/bash", "HOME": str(tmp_path)}
    for event in (START, FAILURE):
        event = event | {"cwd": str(tmp_path)}
        usual = context([BUILD / NAME, "claude"], event, variables)
        assert context([*RUNNERS[cpu], static_hook(cpu), "claude"], event, variables) == usual


@pytest.mark.parametrize("cpu", RUNNERS)
@pytest.mark.parametrize(("user", "shell"), [(1234, "sh"), (999, "bash")])
def test_the_user_s_shell_and_home_come_from_passwd(cpu, user, shell, tmp_path):
    """Codex runs the login shell. A container's user often has no entry, and then gets bash."""
    (tmp_path / ".profile").write_text("PATH=$HOME/tools:$PATH\n")
    entries = f"root:x:0:0::/nowhere:/bin/zsh\nuser:x:{user}:1234::{tmp_path}:/bin/sh\n"
    (tmp_path / "passwd").write_text(entries)
    script = 'mount --bind passwd /etc/passwd && exec "$@"'
    command = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "-", *AS_USER]
    command += [*RUNNERS[cpu], static_hook(cpu), "codex", "--describe"]
    variables = {"PATH": "/usr/bin:/bin", "HOME": str(tmp_path)}
    described = json.loads(output(*command, cwd=tmp_path, env=variables))
    assert Path(described["shell"]).name == shell
    assert described["path"].split(os.pathsep)[0] == f"{tmp_path}/tools"
