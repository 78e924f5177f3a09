"""os.install, and what `check` says of installs, on composed systems."""

import pytest

from helpers import DIRECTORY, SCRIPT, answer, link, plugin_with, with_interpreters
from test_other_platforms import APPS, composed, macos, windows

LISTS = {"/var/lib/apt/lists/x_main_binary-amd64_Packages.lz4": ""}
STATUS = "Package: mawk\nProvides: awk, other (= 1)\nSuggests: curl\n\nPackage: procps\n"
APT = "apt-get install -y"


def linux(aspect, release="ID=debian", commands="apt apt-get", files=LISTS, **facts):
    files = {
        "/etc/os-release": release,
        "/var/lib/dpkg/status": STATUS,
        "/bin/sh": link("/bin/dash"),
        "/bin/dash": "binary",
        "/work": None,
        **{f"/usr/bin/{name}": "binary" for name in commands.split()},
        **files,
    }
    env = {"PATH": "/usr/local/bin:/usr/sbin:/usr/bin", **facts.pop("env", {})}
    command = facts.pop("command", None)
    facts = {"platform": "linux", "privileged": 1, "directory": "/work", **facts}
    return composed(aspect, facts, files, env, command=command)


def advice(system):
    """The command, or else the notes."""
    assert not ("install" in system and "notes" in system)
    return system.get("install") or system.get("notes")


@pytest.mark.parametrize(
    ("commands", "facts", "expected"),
    [
        ("apt sudo", {}, APT),
        ("apt", {"files": {}}, f"apt-get update && {APT}"),
        ("apt", {"files": {"/var/lib/apt/lists/x_InRelease": ""}}, f"apt-get update && {APT}"),
        ("apt sudo doas", {"privileged": 0}, f"sudo -n {APT}"),
        ("apt doas", {"privileged": 0, "files": {}}, f"doas -n apt-get update && doas -n {APT}"),
        ("apt", {"privileged": 0}, ["cannot install: not root, and no sudo"]),
        ("apt", {"no_new_privs": 1}, APT),
        (
            "apt sudo",
            {"privileged": 0, "no_new_privs": 1},
            ["cannot install: no_new_privs blocks sudo"],
        ),
        (
            "apt sudo",
            {"privileged": 0, "nosuid": 1},
            ["cannot install: a nosuid mount blocks sudo"],
        ),
        ("apt", {"read_only": 1}, ["cannot install: the system is read-only"]),
        ("sudo", {"privileged": 0}, None),
    ],
)
def test_who_may_install(commands, facts, expected):
    assert advice(linux("os", commands=commands, **facts)) == expected


def test_managers_that_need_no_root_or_no_writable_system():
    user = {"privileged": 0, "read_only": 1}
    assert advice(linux("os", "ID=nixos", "nix", **user)) == "nix-env -f '<nixpkgs>' -iA"
    assert advice(linux("os", "ID=guix", "guix", **user)) == "guix install"
    termux = {"TERMUX_VERSION": "0.118"}
    assert advice(linux("os", "", "apt pkg", env=termux, **user)) == "pkg install -y"
    ostree = linux("os", "ID=fedora", "dnf rpm-ostree sudo", {"/run/ostree-booted": ""}, **user)
    assert advice(ostree) == "sudo -n rpm-ostree install -y --apply-live"
    assert linux("os", "ID=fedora", "dnf rpm-ostree")["package_manager"] == "dnf"


def test_macos_and_windows():
    brew, choco = {"/opt/homebrew/bin/brew": "binary"}, {rf"{APPS}\choco.exe": "MZ"}
    assert advice(macos("os", brew)) == "brew install"
    assert advice(macos("os", brew, privileged=1)) == ["cannot install: brew refuses root"]
    assert advice(windows("os", choco, privileged=1)) == "choco install -y"
    assert advice(windows("os", choco)) == ["cannot install: this process is not elevated"]


@pytest.mark.parametrize(
    ("mounts", "is_read_only"),
    [
        (["/ ro"], True),
        (["/ rw,relatime", "/usr ro,nodev"], True),
        (["/usr rw", "/ ro"], False),
        (["/ ro", "/ rw"], False),
        (["/ rw,errors=remount-ro", "/us ro", "/usr/share ro", "/var ro"], False),
    ],
)
def test_a_sysroot_s_own_mounts_decide(ask, mounts, is_read_only):
    table = "short line\n" + "".join(f"1 0 0:1 / {mount} - ext4 none rw\n" for mount in mounts)
    files = {"/etc/os-release": "ID=alpine", "/usr/bin/apk": SCRIPT, "/proc/self/mountinfo": table}
    assert ("read-only" in str(ask("os", files).get("notes"))) is is_read_only


def test_lists_that_cannot_be_read_leave_the_command_out(ask):
    files = {"/etc/os-release": "ID=debian", "/usr/bin/apt": SCRIPT, "/usr/bin/sudo": SCRIPT}
    system = ask("os", {**files, "/var/lib/apt/lists": link("lists")})
    assert (system["package_manager"], advice(system)) == ("apt", None)


@pytest.mark.parametrize(
    ("release", "manager", "program", "fix"),
    [
        ("ID=ubuntu\nID_LIKE=debian", "apt", "ps", f"{APT} procps"),
        ("ID=debian", "apt", "jq", f"{APT} jq"),
        ("ID=debian", "apt", "unheard-of", None),
        ("ID=fedora", "dnf", "rg", "dnf install -y ripgrep"),
        ("ID=rocky\nID_LIKE=fedora", "dnf", "rg", None),
        ("ID=rocky\nID_LIKE=fedora", "dnf", "pkill", "dnf install -y procps-ng"),
        ("ID=alpine", "apk", "dig", "apk add -U bind-tools"),
        ("ID=wolfi", "apk", "dig", None),
        ("ID=unheard-of", "apk", "jq", None),
        ("ID=arch", "pacman", "ssh", "pacman -Syu --noconfirm && pacman -S --noconfirm openssh"),
    ],
)
def test_the_fix_of_a_missing_program(release, manager, program, fix):
    (problem,) = linux("check", release, manager, command=program)["problems"]
    assert (problem["kind"], problem.get("fix")) == ("program", fix)


USER, NO_LISTS, READ_ONLY = {"privileged": 0}, {"files": {}}, {"read_only": 1}
UPDATE_FIRST = ("it has no package lists yet", "apt-get update")
PACMAN = {"release": "ID=arch", "commands": "pacman"}


@pytest.mark.parametrize(
    ("command", "facts", "expected"),
    [
        ("apt-get install -y curl", {}, None),
        ("apt -qq install curl jq", USER, ("it needs root", f"install with `sudo -n {APT} NAME`")),
        (
            "apt install ./a.deb jq",
            USER,
            ("it needs root", f"install with `sudo -n {APT} NAME`"),
        ),
        ("apt-get update", USER, ("it needs root", "put sudo -n before it")),
        ("apt install jq", USER | {"commands": "apt"}, ("not root, and no sudo", None)),
        ("sudo apt-get install jq", USER, None),
        ("sudo apt-get update", USER | {"no_new_privs": 1}, ("no_new_privs blocks sudo", None)),
        ("apt-get install -s jq", USER, None),
        ("apt-get -s install jq", USER, None),
        ("apt-get install $OPTIONS jq", USER, None),
        ("apt-get download jq", USER, None),
        ("apt-get install jq || true", USER, None),
        ("APT_CONFIG=mine apt-get update", USER, None),
        ("apt install jq", USER | {"files": {"/usr/local/bin/apt": "wrapper"}}, None),
        ("dnf install jq", USER | {"commands": "apt dnf"}, None),
        ("apt-get install curl", NO_LISTS, UPDATE_FIRST),
        ("apt-get update && apt-get install curl", NO_LISTS, None),
        ("apt-get install procps awk other", NO_LISTS, None),
        ("apt-get install ./a.deb mawk-", NO_LISTS, None),
        ("apt-get install curl", NO_LISTS | {"env": {"APT_CONFIG": "/mine"}}, None),
        ("apt-get install curl", {"files": {"/var/lib/dpkg/status": ""}}, None),
        ("apt-get install curl", {"files": {"/etc/apt/apt.conf.d/a": 'Dir "/mine";'}}, None),
        ("apt-get install curl", {"files": {"/etc/apt/apt.conf": 'dir::state "/mine";'}}, None),
        (
            "apt-get install curl",
            {"files": {"/etc/apt/apt.conf.d/docker-clean": 'Dir::Cache::pkgcache "";'}},
            UPDATE_FIRST,
        ),
        ("apt-get install curl", READ_ONLY, ("the system is read-only", None)),
        ("apt-get install procps", READ_ONLY, None),
        ("mount -o remount,rw /usr; apt-get install curl", READ_ONLY, None),
        ("pacman -Sy jq", PACMAN | READ_ONLY, ("the system is read-only", None)),
        ("pacman -Sy jq", PACMAN, None),
        ("dnf install jq", READ_ONLY | {"release": "ID=fedora", "commands": "dnf"}, None),
    ],
)
def test_refused_installs(command, facts, expected):
    facts = {"commands": "apt apt-get sudo mount", **facts}
    problems = linux("check", command=command, **facts)["problems"]
    assert [(p["kind"], p["why"], p.get("fix")) for p in problems] == (
        [("install", *expected)] if expected else []
    )


def test_a_broken_program_is_not_to_be_installed_again(tree):
    files = {"/etc/os-release": "ID=debian", "/usr/bin/apt": SCRIPT, "/usr/bin/sudo": SCRIPT}
    files = with_interpreters({**files, "/usr/bin/jq": {"exe": "#!/gone\n", "broken": True}})
    plugin = plugin_with(sysroot=tree({**files, "/var/lib/apt/lists": DIRECTORY}))
    broken, missing = answer(plugin, "check", command="jq .; tree")["problems"]
    assert "fix" not in broken
    assert missing["fix"].endswith(f"{APT} tree")
