"""os.install and the fixes of `check`, followed word for word with real apt, dpkg and sudo.

Each test has mounts of its own over all that they write, and a repository of one package in a
folder. So the machine stays as it is, and no network is needed.
"""

import hashlib
import json
import os

import pytest

from helpers import DIRECTORY, in_namespace, link, program, python, run, unavailable, write_tree

CONTROL = "Package: procps\nVersion: 1\nArchitecture: all\nMaintainer: none\nDescription: none\n"
SUDOERS = "Defaults !fqdn, !syslog, !pam_session, !pam_acct_mgmt\nnobody ALL=(ALL) {} ALL\n"
COVERED = "/etc/apt /var/lib/apt /var/cache /var/lib/dpkg /var/log /usr/games /etc/sudoers"
READ_ONLY = "mount --bind /usr /usr; mount -o remount,bind,ro /usr"

# It becomes the user after the imports, as that user may be unable to read this Python.
SESSION = """
    import ctypes, json, os, subprocess, sys
    from jaato_environment import create_plugin

    setting = json.loads(os.environ["SETTING"])
    if setting["cli"]:
        from jaato_server.shared.subprocess_runner import run_command
    plugin = create_plugin()
    plugin.initialize({"workspace_path": "/mnt/work", "command_shell": "/bin/sh"})
    ask = lambda **arguments: json.loads(plugin.get_executors()["get_environment"](arguments))
    ask(aspect="os")
    os.chdir("/mnt/work")
    os.environ.clear()
    os.environ["PATH"] = "/mnt/bin:/usr/games"
    if setting["user"]:
        os.setgid(65534)
        os.setuid(65534)
    if setting["no_new_privs"]:
        PR_SET_NO_NEW_PRIVS = 38
        assert ctypes.CDLL(None).prctl(PR_SET_NO_NEW_PRIVS, *map(ctypes.c_ulong, (1, 0, 0, 0))) == 0

    def works(line):
        if setting["cli"]:
            return run_command(line, cwd="/mnt/work", check_cancel=False).returncode == 0
        return subprocess.run(line, shell=True, stdout=sys.stderr).returncode == 0

    found = {"os": ask(aspect="os"), "steps": []}
    for line in setting["lines"]:
        line = line.replace("INSTALL", found["os"].get("install", ""))
        if line == "FIX":
            line = problems[0]["fix"].removeprefix("install with `").replace("NAME`", "procps")
        problems = ask(aspect="check", command=line)["problems"]
        found["steps"].append([works(line), *(problem["kind"] for problem in problems)])
    print(json.dumps(found))
"""
WORKS, REFUSED, MISSING = [True], [False, "install"], [False, "program"]


@pytest.fixture
def session(tmp_path):
    """Runs lines, and gives `os` and, for each line, whether it worked and what `check` found."""
    if os.getuid() != 0:
        unavailable("root, to become another user and to run the real sudo,")
    package = {"DEBIAN/control": CONTROL, "usr/games/ps": {"exe": "#!/bin/sh\n"}}
    top = write_tree(tmp_path / "top", {"work": DIRECTORY, "repository": DIRECTORY})
    deb = top / "repository/procps.deb"
    run("dpkg-deb", "--build", "-Znone", write_tree(tmp_path / "package", package), deb)
    digest = hashlib.sha256(deb.read_bytes()).hexdigest()
    index = f"{CONTROL}Filename: procps.deb\nSize: {deb.stat().st_size}\nSHA256: {digest}\n"
    installed = (
        CONTROL.replace("procps", "base") + "Provides: extra\nStatus: install ok installed\n"
    )
    folders = """var/lib/apt/lists/partial var/cache/apt/archives/partial var/lib/dpkg/updates
        var/log/apt usr/games etc/apt/apt.conf.d etc/apt/preferences.d"""
    files = {
        **dict.fromkeys(folders.split(), DIRECTORY),
        **{f"bin/{name}": link(program(name)) for name in ("apt", "apt-get", "sudo")},
        "repository/Packages": index,
        "etc/apt/sources.list": "deb [trusted=yes] file:/mnt/repository ./\n",
        "var/lib/dpkg/status": installed,
        "var/lib/dpkg/info/base.list": "",
    }
    write_tree(top, files)

    def running(*lines, setup="", sudo="NOPASSWD:", **setting):
        write_tree(top, {"etc/sudoers": SUDOERS.format(sudo)})
        mounts = [f"mount --bind {top} /mnt"] + [
            f"mount --bind /mnt{p} {p}" for p in COVERED.split()
        ]
        setting = {"lines": lines, "cli": False, "user": False, "no_new_privs": False, **setting}
        before = in_namespace("\n".join([*mounts, setup]))
        found = python(SESSION, before=before, env={"SETTING": json.dumps(setting)})
        return found["os"], found["steps"]

    return running


UPDATE = "apt-get update -qq >&2"


@pytest.mark.parametrize("user", [False, True])
@pytest.mark.parametrize("setup", ["", UPDATE])
def test_the_install_command_installs(session, user, setup):
    system, steps = session("ps", "INSTALL procps", "ps", setup=setup, user=user, cli=True)
    assert steps == [MISSING, WORKS, WORKS]
    assert ("sudo" in system["install"], "update" in system["install"]) == (user, not setup)


@pytest.mark.parametrize("user", [False, True])
def test_the_fix_of_a_missing_program_installs_it(session, user):
    assert session("ps", "FIX", "ps", user=user)[1] == [MISSING, WORKS, WORKS]


def test_without_lists_only_a_new_package_is_refused(session):
    lines = ["apt-get install -y base extra", "apt install -y base procps", "FIX"]
    assert session(*lines, lines[1], "ps")[1] == [WORKS, REFUSED, WORKS, WORKS, WORKS]


def test_a_plain_user_is_refused(session):
    verbs = ["update", "upgrade", "dist-upgrade", "full-upgrade", "autoremove", "remove base"]
    refused = [f"{name} -y {verb}" for name in ("apt", "apt-get") for verb in verbs]
    refused += ["apt purge -y base", "apt-get install -y procps"]
    allowed = ["apt-get -s install procps", "apt list"]
    steps = session(*allowed, *refused, "FIX", "ps", user=True, setup=UPDATE)[1]
    assert steps == [WORKS] * len(allowed) + [REFUSED] * len(refused) + [WORKS, WORKS]


@pytest.mark.parametrize(
    ("setting", "line", "obstacle"),
    [
        ({"user": True, "no_new_privs": True}, "sudo apt-get", "no_new_privs blocks sudo"),
        ({"user": True, "setup": "rm /mnt/bin/sudo"}, "apt-get", "not root, and no sudo"),
        (
            {"user": True, "setup": READ_ONLY.replace(",ro", ",nosuid")},
            "sudo apt-get",
            "a nosuid mount blocks sudo",
        ),
        ({"setup": READ_ONLY}, "apt-get", "the system is read-only"),
    ],
)
def test_an_obstacle_is_real(session, setting, line, obstacle):
    setting = {**setting, "setup": f"{UPDATE}\n{setting.get('setup', '')}"}
    system, steps = session(f"{line} install -y procps", **setting)
    assert (system.get("install"), system["notes"]) == (None, [f"cannot install: {obstacle}"])
    assert steps == [REFUSED]


def test_a_sudo_that_wants_a_password_fails_and_does_not_wait(session):
    assert session("INSTALL procps", user=True, sudo="PASSWD:")[1] == [[False]]
