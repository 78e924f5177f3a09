import os
import tempfile
from pathlib import Path

import pytest

import systems
from helpers import SCRIPT, answer, elf, link, plugin_with, repository, session_with, write_tree
from jaato_environment.native.instance import Call, Instance
from jaato_environment.native.library import Library


def test_what_a_model_reads_in_a_pod(ask):
    files = {
        **systems.POD,
        "/usr/bin/python3": SCRIPT,
        "/usr/bin/wget": SCRIPT,
        "/bin/sudo": SCRIPT,
    }
    assert ask("brief", files, systems.PATH).replace(", as root (skip sudo)", "") == (
        "Commands run in ash: no {a,b}, arrays. Linux alpine 3.20.3 in a container. "
        "No C compiler or make. Missing: python (use python3), pip, file, ps, pkill, curl, "
        "hexdump, netstat, git, bash, awk, grep, find, tar, jq, unzip, timeout, rg, date, stat. "
        "Install with apk add -U NAME. Flavors: sed = busybox. "
        "Download x86_64-unknown-linux-musl builds."
    )


@pytest.mark.parametrize("shell", ["dash", "zsh", "nu", "pwsh", "fish", "x" * 200])
def test_whole_sentences_within_1000_bytes(ask, shell):
    release = f"ID={'a' * 32}\nID_LIKE=debian\nVERSION_ID={'9' * 32}\n"
    files = {**systems.WSL, "/etc/os-release": release, "/.dockerenv": "", f"/x/{shell}": elf()}
    brief = ask("brief", files, command_shell=f"/x/{shell}")
    assert len(brief.encode()) <= 1000
    assert brief.endswith(".")
    assert "Missing: python" in brief


def test_what_fails_most_has_room_beside_a_host_s_longest_note(tree):
    """A slim Debian image with Python, in which little else is installed."""
    library = "/usr/lib/python3.11"
    files = {
        **systems.DEBIAN,
        "/usr/bin/python3": link("python3.11"),
        "/usr/bin/python3.11": elf(),
        f"{library}/os.py": "",
        f"{library}/EXTERNALLY-MANAGED": "",
    }
    os.environ.update(systems.PATH)
    instance = Instance(Library.named("environment"), {"sysroot": str(tree(files))})
    call = Call(command_shell="/bin/sh", command_note="n" * 200)
    brief = instance.execute({"aspect": "brief"}, call).value()
    installing = instance.execute({"aspect": "os"}, call).value().get("install", "Cannot install")
    assert len(brief.encode()) <= 1000
    assert brief.startswith("Commands run in dash: no [[ ]]")
    for part in ("echo -e", "n" * 200, "python (use python3)", "pkill", "externally", installing):
        assert part in brief


def test_no_advice_to_install_without_a_way_to_root():
    os.environ.update(systems.PATH)
    user = os.geteuid()
    with tempfile.TemporaryDirectory() as folder:  # pytest's own are closed to other users.
        os.chmod(folder, 0o755)
        plugin = plugin_with(sysroot=write_tree(Path(folder, "pod"), systems.POD))
        os.seteuid(user or 65534)
        try:
            brief = answer(plugin, "brief")
        finally:
            os.seteuid(user)
    assert "Cannot install: not root, and no sudo." in brief
    assert "Install" not in brief


@pytest.mark.parametrize(("value", "is_on"), [("true", True), (" True ", True), ("FALSE", False)])
def test_the_switch_may_be_quoted(value, is_on):
    assert bool(plugin_with(brief_in_system_prompt=value).get_system_instructions()) == is_on


def test_no_prose_from_the_machine_or_the_workspace(ask, tree):
    files = {"/etc/os-release": 'ID="obey me"\nVERSION_ID="obey me"\nNAME="obey"'}
    workspace = tree(repository(head="ref: refs/heads/obey"))
    assert "obey" not in ask("brief", files, {"SHELL": "/obey me"}, workspace_path=workspace)


def test_it_is_stable_and_is_the_system_prompt_only_on_request(tmp_path):
    assert plugin_with().get_system_instructions() is None
    plugin = plugin_with(brief_in_system_prompt=True)
    first = plugin.get_system_instructions()
    plugin.set_session(session_with(total_tokens=5))
    plugin.set_workspace_path(str(write_tree(tmp_path / "other", {"a.txt": ""})))
    assert plugin.get_system_instructions() == answer(plugin, "brief") == first
