import os

import pytest

import systems
from helpers import ASPECTS, DIRECTORY, answer, link, plugin_with, write_tree

GNU_TARGET = "x86_64-unknown-linux-gnu"


@pytest.mark.parametrize(
    ("name", "distro", "manager", "inside", "shell", "libc", "sed"),
    [
        ("DEBIAN", "debian", "apt", {"container": "docker"}, "dash", "glibc 2.36", "gnu"),
        ("UBUNTU", "ubuntu", "apt", {}, "dash", "glibc 2.31", "gnu"),
        ("WSL", "ubuntu", "apt", {"wsl": 1}, "dash", "glibc 2.31", "gnu"),
        ("ALPINE", "alpine", "apk", {}, "ash", "musl", "busybox"),
        ("POD", "alpine", "apk", {"container": "kubernetes"}, "ash", "musl", "busybox"),
        ("FEDORA", "fedora", "dnf", {"container": "podman"}, "bash", "glibc 2.40", "gnu"),
        ("ARCH", "arch", "pacman", {}, "bash", "glibc 2.42", "gnu"),
        ("NIXOS", "nixos", "nix", {}, "bash", "glibc 2.39", "gnu"),
    ],
)
def test_system(ask, name, distro, manager, inside, shell, libc, sed):
    files = getattr(systems, name)
    everything = ask("all", files, systems.PATH)
    assert everything["os"]["distro"]["id"] == distro
    assert everything["os"]["package_manager"] == manager
    assert {k: v for k, v in everything["os"].items() if k in ("container", "wsl")} == inside
    assert everything["shell"]["current"] == shell
    assert " ".join(everything["arch"]["libc"].values()) == libc
    assert everything["arch"]["target"] == GNU_TARGET.replace(
        "gnu", "musl" if libc == "musl" or distro == "nixos" else "gnu"
    )
    brief = ask("brief", files, systems.PATH)
    for phrase in (distro, f"run in {shell}", manager):
        assert phrase in brief
    assert (f"= {sed}" in brief) == (sed != "gnu")


def test_limits_of_whole_systems(ask):
    pod, debian = ask("resources", systems.POD), ask("resources", systems.DEBIAN)
    assert (pod["cpus"], pod["memory_bytes"], pod["limited_by"]) == (0.25, 2**27, ["cpu", "memory"])
    assert debian["cpus"] == len(os.sched_getaffinity(0))
    assert not debian.keys() & {"limited_by", "notes"}


RUINS = {
    "missing": {},
    "empty": "",
    "binary": bytes(range(256)),
    "huge": "ID=x\n" * 300_000,
    "fifo": {"fifo": True},
    "directory": DIRECTORY,
    "loop": None,
}


@pytest.mark.parametrize("ruin", RUINS)
def test_a_ruined_file_costs_only_its_fact(tree, ruin):
    """Every file in turn. The other aspects' facts must not move at all."""
    holders = {
        "/usr/lib/os-release": "os",
        "/proc/meminfo": "resources",
        "/proc/self/cgroup": "resources",
        "/proc/self/mountinfo": "resources",
        "/sys/fs/cgroup/cpu/cpu.cfs_quota_us": "resources",
        "/usr/lib/x86_64-linux-gnu/ld-linux-x86-64.so.2": "arch",
        "/usr/bin/sed": "tools",
    }

    def facts(root):
        plugin = plugin_with(sysroot=root)
        found = {
            name: answer(plugin, name) for name in ASPECTS if name not in ("datetime", "brief")
        }
        del found["resources"]["disk_free_bytes"]
        return found

    whole = facts(tree(systems.DEBIAN))
    for path, aspect in holders.items():
        root = tree({name: entry for name, entry in systems.DEBIAN.items() if name != path})
        if ruin != "missing":
            write_tree(root, {path: link(path) if ruin == "loop" else RUINS[ruin]})
        ruined = facts(root)
        assert {**ruined, aspect: None} == {**whole, aspect: None}, path
        assert "error" not in ruined[aspect]
        assert "x" not in ruined["os"].get("distro", {}).values()
        if ruin == "huge" and aspect in ("os", "resources"):
            assert "1 MiB" in " ".join(ruined[aspect]["notes"])
