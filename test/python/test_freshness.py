"""The file cache spares reads, and never makes an answer stale."""

import os
import shutil
import sys
import time
from pathlib import Path

import pytest

from helpers import (
    SCRIPT,
    answer,
    in_namespace,
    link,
    plugin_with,
    program,
    python,
    run,
    write_tree,
)

MEBIBYTE = 1 << 20


def warmed(plugin, aspect, **arguments):
    time.sleep(0.06)  # Nothing is cached about a younger file.
    return answer(plugin, aspect, **arguments)


def bytes_read():
    return int(Path("/proc/thread-self/io").read_text().split()[1])


@pytest.mark.parametrize("seed", [1, 2])
def test_an_old_instance_agrees_with_a_new_one_in_a_changing_world(tmp_path, seed):
    script = Path(__file__).with_name("changing_world.py")
    distinct_states = int(run(*in_namespace(""), sys.executable, script, tmp_path, seed).stdout)
    assert distinct_states > 50


def test_a_multi_call_program_is_read_once_for_all_its_names(tree):
    names = "sed grep find diff tar awk ps gzip cat cp date du head ls od sort wc".split()  # noqa: SIM905
    box = {"exe": b"\x7fELF".ljust(12 * MEBIBYTE, b"\0") + b"Toybox 0.8"}
    os.environ["PATH"] = str(tree({"box": box, **dict.fromkeys(names, link("box"))}))
    plugin = plugin_with()
    start = bytes_read()
    assert warmed(plugin, "tools", names=names)["flavors"] == dict.fromkeys(names, "toybox")
    first = bytes_read()
    assert answer(plugin, "tools")["flavors"]["sed"] == "toybox"
    assert 12 * MEBIBYTE < first - start < 13 * MEBIBYTE
    assert bytes_read() - first < MEBIBYTE


def test_more_programs_than_the_cache_holds(tree):
    flavors = ["BusyBox v1", "Toybox 0", "GNU sed"]
    root = tree({f"{n}/sed": {"exe": f"\x7fELF {flavors[n % 3]}"} for n in range(600)})
    plugin = plugin_with()
    time.sleep(0.06)
    for n in [*range(600), *range(600)]:
        os.environ["PATH"] = f"{root}/{n}"
        flavor = answer(plugin, "tools", names=["sed"])["flavors"]["sed"]
        assert flavor == ["busybox", "toybox", "gnu"][n % 3]


def test_tools_follow_every_kind_of_change(tree):
    root = tree({"early/x": "", "late/jq": SCRIPT, "late/rg": link("../target/rg"), "target/x": ""})
    os.environ["PATH"] = f"{root}/new:{root}/early:{root}/late"
    plugin = plugin_with()
    changes = [
        lambda: write_tree(root, {"early/uv": SCRIPT}),
        lambda: write_tree(root, {"new/go": SCRIPT}),
        lambda: write_tree(root, {"target/rg": SCRIPT}),
        lambda: (root / "late/jq").chmod(0o644),
        lambda: (root / "late/jq").chmod(0o755),
        lambda: shutil.copy(program("sed"), root / "late/sed"),
        lambda: shutil.copyfile(program("busybox"), root / "late/sed"),
        lambda: shutil.copy(program("sed"), root / "early/sed"),
        lambda: (root / "early/uv").unlink(),
        lambda: os.environ.update(PATH=f"{root}/late"),
    ]
    for change in changes:
        before = warmed(plugin, "tools")
        change()
        assert before != answer(plugin, "tools") == answer(plugin_with(), "tools")


def test_changes_within_one_tick_of_the_clock(tmp_path):
    os.environ["PATH"] = str(tmp_path)
    plugin = plugin_with()
    for text, flavor in [("GNU sed", "gnu"), ("Toybox ", "toybox")] * 100:
        write_tree(tmp_path, {"sed": {"exe": f"\x7fELF {text}"}})
        assert answer(plugin, "tools", names=["sed"])["flavors"] == {"sed": flavor}


def test_a_package_manager_that_becomes_a_folder(tree):
    root = tree({"apt": SCRIPT})
    os.environ["PATH"] = str(root)
    plugin = plugin_with()
    assert warmed(plugin, "os")["package_manager"] == "apt"
    (root / "apt").unlink()
    (root / "apt").mkdir()
    assert "package_manager" not in answer(plugin, "os")


def test_a_shell_s_link_that_moves_to_a_hard_link(tree):
    root = tree({"dash": SCRIPT, "sh": link("dash")})
    os.link(root / "dash", root / "ash")
    plugin = plugin_with(command_shell=f"{root}/sh")
    assert warmed(plugin, "shell")["current"] == "dash"
    (root / "sh").unlink()
    (root / "sh").symlink_to("ash")
    assert answer(plugin, "shell")["current"] == "ash"


def test_a_folder_that_is_remounted_noexec(tree):
    root = tree({"jq": SCRIPT})
    script = f"""
        import json, os, subprocess, jaato_environment
        os.environ["PATH"] = "{root}"
        execute = jaato_environment.create_plugin().get_executors()["get_environment"]
        before = json.loads(execute({{"aspect": "tools"}}))["found"]
        subprocess.run(["/bin/mount", "-o", "remount,bind,noexec", "{root}"], check=True)
        print(json.dumps([before, json.loads(execute({{"aspect": "tools"}}))["found"]]))
    """
    assert python(script, before=in_namespace(f"mount --bind {root} {root}")) == [["jq"], []]


@pytest.mark.parametrize(
    ("aspect", "name", "value"),
    [
        ("os", "PATH", "/nowhere"),
        ("os", "KUBERNETES_SERVICE_HOST", "api"),
        ("shell", "SHELL", "/bin/zsh"),
        ("terminal", "NO_COLOR", "1"),
        ("network", "https_proxy", "proxy"),
        ("brief", "PATH", "/nowhere"),
    ],
)
def test_variables(aspect, name, value):
    plugin = plugin_with()
    before = warmed(plugin, aspect), warmed(plugin, "all").get(aspect)
    os.environ[name] = value
    now = answer(plugin_with(), aspect)
    assert before[0] != answer(plugin, aspect) == now
    assert answer(plugin, "all").get(aspect, now) == now


def test_the_zone_the_shell_and_the_directory(tree):
    root = tree({"sh": link(program("dash")), "zone": link("/usr/share/zoneinfo/UTC"), "w/x": ""})
    os.environ["TZ"] = f"{root}/zone"
    plugin = plugin_with(command_shell=f"{root}/sh", workspace_path=root / "w")
    warmed(plugin, "all")
    shutil.rmtree(root)
    write_tree(root, {"sh": link(program("bash")), "zone": link("/usr/share/zoneinfo/Asia/Tokyo")})
    now = answer(plugin, "all")
    assert (now["shell"]["current"], now["datetime"]["timezone"]) == ("bash", "JST")
    assert "error" in now["cwd"]


def test_the_system_s_own_files(tree):
    root = tree({"release": "ID=upgraded\n", "sh": {"elf": [32, 3, "/lib/ld-musl-i386.so.1"]}})
    script = f"""
        import json, subprocess, jaato_environment
        execute = jaato_environment.create_plugin().get_executors()["get_environment"]
        execute({{"aspect": "os"}}), execute({{"aspect": "arch"}})
        subprocess.run(["mount", "--bind", "{root}/release", "/etc/os-release"], check=True)
        subprocess.run(["mount", "--bind", "{root}/sh", "/bin/sh"], check=True)
        print(json.dumps([json.loads(execute({{"aspect": a}})) for a in ("os", "arch")]))
    """
    system, arch = python(script, before=in_namespace(""))
    assert (system["distro"]["id"], arch["target"]) == ("upgraded", "i686-unknown-linux-musl")
