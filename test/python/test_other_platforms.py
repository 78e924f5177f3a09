"""The rules for Windows and macOS, on composed raw facts (test/composed/sys.c)."""

import ctypes
import json
import ntpath
import posixpath

import pytest

from helpers import BUILD, link
from jaato_environment.native import abi
from jaato_environment.native.instance import Call, Instance, Outcome
from jaato_environment.native.library import Library

PATH = str(BUILD / "test/composed/environment.so")
X86, X64, ARM64 = 0x014C, 0x8664, 0xAA64
SYSTEM32 = r"C:\Windows\System32"
CMD = rf"{SYSTEM32}\cmd.exe"
POWERSHELL = rf"{SYSTEM32}\WindowsPowerShell\v1.0\powershell.exe"
GIT = r"C:\Program Files\Git"
APPS = r"C:\Users\Zoë\AppData\Local\Microsoft\WindowsApps"
GIB = 2**30


def composed(aspect, facts, files, env, names=None, command=None, **config):
    """An aspect's answer; or, for an Outcome in its place, the hint."""
    paths = ntpath if facts["platform"] == "windows" else posixpath
    entries = {}
    for path, content in files.items():
        path = path.lower() if paths is ntpath else path
        entries[path] = content
        while (parent := paths.dirname(path)) != path:
            entries.setdefault(path := parent, None)
    facts = {**facts, "files": entries, "environment": [f"{k}={v}" for k, v in env.items()]}
    assert ctypes.CDLL(PATH).compose(json.dumps(facts, ensure_ascii=False).encode())
    instance = Instance(Library(PATH), {"hints_after_commands": True, **config})
    if isinstance(aspect, Outcome):
        return instance.hint(aspect, Call(environment=env))
    arguments = {"aspect": aspect, "names": names, "command": command}
    return json.loads(instance.execute(arguments, Call(environment=env)).text)


def windows(aspect, files=(), env=(), parents=(), config=(), names=None, **facts):
    facts = {
        "platform": "windows",
        "build": 22631,
        "process_pe_machine": X64,
        "hardware_pe_machine": X64,
        "directory": r"C:\Users\Zoë",
        "programs": [r"C:\Python\python.exe", *parents],
        **facts,
    }
    env = {"Path": rf'{SYSTEM32};;"{GIT}\usr\bin";{APPS}', "COMSPEC": CMD, **dict(env)}
    files = {CMD: "MZ", r"C:\Users\Zoë\x": "", **dict(files)}
    return composed(aspect, facts, files, env, names, **dict(config))


def macos(aspect, files=(), env=(), parents=(), config=(), names=None, **facts):
    facts = {
        "platform": "darwin",
        "release": "23.5.0",
        "machine": "arm64",
        "product": "14.5",
        "directory": "/",
        "programs": ["/usr/bin/python3", *parents],
        **facts,
    }
    system = {f"/bin/{name}": "binary" for name in ("sh", "bash", "zsh", "dash", "date", "ps")}
    system |= {f"/usr/bin/{name}": "binary" for name in ("sed", "awk", "grep", "make", "python3")}
    files = {**system, "/private/var/select/sh": link("/bin/bash"), **dict(files)}
    env = {"PATH": "/opt/homebrew/bin:/usr/bin:/bin", **dict(env)}
    return composed(aspect, facts, files, env, names, **dict(config))


@pytest.mark.parametrize(
    ("build", "server", "release", "name"),
    [
        (7601, 0, "7", "Windows 7"),
        (21999, 0, "10", "Windows 10"),
        (22000, 0, "11", "Windows 11"),
        (26200, 0, "11", "Windows 11"),
        (14393, 1, "2016Server", "Windows Server 2016"),
        (19042, 1, "2019Server", "Windows Server"),
        (20348, 1, "2022Server", "Windows Server 2022"),
        (26100, 1, "2025Server", "Windows Server 2025"),
    ],
)
def test_windows_versions(build, server, release, name):
    system = windows("os", {rf"{APPS}\winget.exe": ""}, build=build, server=server, privileged=1)
    assert (system["type"], system["release"], system["distro"]["name"]) == (
        "windows",
        release,
        name,
    )
    assert (system["package_manager"], system["root"]) == ("winget", True)


@pytest.mark.parametrize(
    ("parent", "current", "has_and", "separators", "null_device"),
    [
        (CMD.upper(), "cmd", True, ";\\", ">NUL"),
        (POWERSHELL, "powershell", False, ";\\", ">$null"),
        (r"C:\Program Files\PowerShell\7\pwsh.exe", "pwsh", True, ";\\", ">$null"),
        (rf"{GIT}\usr\bin\bash.exe", "bash", True, ":/", ">/dev/null"),
        (r"C:\msys64\usr\bin\sh.exe", "bash", True, ":/", ">/dev/null"),
    ],
)
def test_windows_shells(parent, current, has_and, separators, null_device):
    from_tree = windows("shell", parents=[r"C:\uv.exe", parent, CMD])
    from_host = windows("shell", {parent: "MZ"}, config={"command_shell": parent})
    assert from_tree == {**from_host, "source": "parent"}
    assert (from_host["current"], from_host["default"]) == (current, "cmd")
    assert ("&&" not in from_host.get("unsupported", [])) is has_and
    assert from_host["path_separator"] + from_host["dir_separator"] == separators
    assert null_device in " ".join(from_host["notes"])
    assert "path" not in from_host


def test_psmodulepath_and_a_stray_shell_variable_prove_nothing():
    env = {"PSModulePath": "x", "SHELL": "/bin/bash"}
    shell = windows("shell", {rf"{SYSTEM32}\powershell.exe": ""}, env, [r"C:\Windows\explorer.exe"])
    assert (shell["current"], shell["source"]) == ("cmd", "fallback")
    assert (shell["powershell_available"], shell["pwsh_available"]) == (True, False)


def test_msys2():
    env = {"MSYSTEM": "UCRT64", "SHELL": "/usr/bin/bash"}
    everything = windows("all", {rf"{GIT}\usr\bin\pacman.exe": ""}, env)
    assert everything["os"]["friendly_name"] == "Windows (MSYS2/UCRT64)"
    assert (everything["os"]["msys2"], everything["os"]["package_manager"]) == (True, "pacman")
    assert (everything["shell"]["current"], everything["shell"]["source"]) == ("bash", "login")
    assert everything["cwd"] == "/c/Users/Zoë"
    assert windows("os", programs=[r"C:\msys64\ucrt64\bin\python.exe"])["msys2"]


@pytest.mark.parametrize(
    ("process", "hardware", "machine", "cpu", "emulated"),
    [
        (X64, X64, "AMD64", "x86_64", None),
        (X86, X86, "x86", "i686", None),
        (X86, X64, "AMD64", "x86_64", "wow64"),
        (X64, ARM64, "ARM64", "aarch64", "x64-on-arm"),
    ],
)
def test_windows_hardware(process, hardware, machine, cpu, emulated):
    arch = windows("arch", process_pe_machine=process, hardware_pe_machine=hardware)
    assert (arch["machine"], arch["target"]) == (machine, f"{cpu}-pc-windows-msvc")
    assert (arch.get("emulated"), arch.get("native")) == (emulated, emulated and arch["normalized"])


def test_windows_commands():
    files = {
        rf"{SYSTEM32}\find.exe": "MZ",
        rf"{SYSTEM32}\tar.exe": "MZ bsdtar 3.7",
        rf"{SYSTEM32}\bash.exe": "MZ",
        rf"{GIT}\usr\bin\find.exe": "MZ GNU findutils",
        rf"{GIT}\usr\bin\sed.exe": "MZ GNU sed",
        rf"{GIT}\usr\bin\npm": "",
        rf"{GIT}\usr\bin\npm.cmd": "",
        rf"{GIT}\usr\bin\x.ps1": "",
        rf"{APPS}\python3.exe": "",
    }
    tools = windows("tools", files, names=["find", "tar", "SED.exe", "npm", "x", "python3", "bash"])
    assert tools["missing"] == ["x"]
    assert tools["paths"]["npm"] == rf"{GIT}\usr\bin\npm.cmd"
    assert tools["flavors"] == {"find": "windows", "tar": "bsd", "SED.exe": "gnu"}
    assert ["Store's alias" in tools["notes"][0], "WSL launcher" in tools["notes"][1]] == [True] * 2
    assert windows("tools", files, {"pathext": " .PS1;"}, names=["x", "npm"])["found"] == ["x"]
    assert "bare command" in windows("tools", names=[r"..\x"])["error"]
    brief = windows("brief", files, parents=[POWERSHELL])
    assert brief.startswith("Commands run in powershell: no &&")
    assert [
        part for part in ("Windows 11", "Store's alias", "WSL launcher") if part not in brief
    ] == []


def test_windows_variables_zone_and_config():
    network = windows("network", env={"Http_Proxy": "u:p@proxy"})
    assert network["proxy"]["http_proxy"] == "***:***@proxy"
    assert "notes" not in network
    now = windows("datetime", now=86399, zone_offset=19800, zone_name="India Standard Time")
    assert (now["iso_local"], now["weekday"]) == ("1970-01-02T05:29:59.000005", "Friday")
    assert (now["timezone"], now["utc_offset"]) == ("India Standard Time", "+05:30")
    with pytest.raises(ValueError, match="not available on Windows"):
        windows("os", config={"sysroot": "C:\\x"})
    assert windows("os", kernel_error=5)["release"] is None
    assert "error" in windows("arch", kernel_error=5)


def test_job_objects():
    def resources(**job):
        machine = {"usable_cpus": 8, "online_cpus": 8, "memory": 16 * GIB, "memory_available": GIB}
        return windows("resources", **{**machine, **job})

    assert resources().keys() & {"limited_by", "notes"} == set()
    capped = resources(job_cpu_rate=3125, job_memory=4 * GIB)
    assert (capped["cpus"], capped["jobs"], capped["memory_bytes"]) == (2.5, 2, 4 * GIB)
    assert capped["limited_by"] == ["cpu", "memory"]
    assert "memory_available_bytes" not in capped
    assert resources(usable_cpus=2, job_sets_affinity=1)["limited_by"] == ["cpu"]
    assert resources(job_process_memory=GIB // 2)["memory_available_bytes"] == GIB // 2
    assert "could not be read" in resources(job_is_hidden=1)["notes"][0]


@pytest.mark.parametrize("root", [r"C:\repo", r"\\server\share\repo"])
def test_windows_workspace(root):
    files = {rf"{root}\.git\HEAD": "ref: refs/heads/main\r\n", rf"{root}\a\yarn.lock": ""}
    files |= {rf"{root}\.git\{name}": None for name in ("objects", "refs")}
    workspace = windows("workspace", files, config={"workspace_path": rf"{root}\a"})
    assert workspace["git"] == {"root": root, "branch": "main"}
    assert workspace["package_managers"] == ["yarn"]


def test_a_git_file_cannot_send_windows_to_a_server():
    files = {r"C:\Users\Zoë\.git": r"gitdir: \\server\share\x", r"\\server\share\x\HEAD": "a" * 40}
    files |= {rf"\\server\share\x\{name}": None for name in ("objects", "refs")}
    assert "git" not in windows("workspace", files)


def test_macos_version_and_homebrew():
    system = macos("os", {"/opt/homebrew/bin/brew": "#!/bin/bash"})
    assert (system["type"], system["name"], system["friendly_name"]) == (
        "darwin",
        "Darwin",
        "macOS",
    )
    assert system["distro"] == {"id": "macos", "version": "14.5", "name": "macOS 14.5"}
    assert system["package_manager"] == "brew"
    for disguise in ("10.16", "16.0", ""):
        assert macos("os", product=disguise)["distro"] == {"id": "macos", "name": "macOS"}


def test_rosetta():
    assert macos("arch") == {
        "machine": "arm64",
        "processor": "arm",
        "normalized": "arm64",
        "target": "aarch64-apple-darwin",
    }
    translated = macos("arch", machine="x86_64", translated=1, leaf1_ecx=0)
    assert (translated["emulated"], translated["native"]) == ("rosetta", "arm64")
    assert (translated["target"], translated.get("level")) == ("aarch64-apple-darwin", None)


@pytest.mark.parametrize(
    ("xcr0", "leaf1", "level"), [(255, 0, 1), (0, -1, 2), (7, -1, 3), (255, -1, 4)]
)
def test_x86_64_levels(xcr0, leaf1, level):
    registers = {"leaf1_ecx": leaf1, "leaf7_ebx": -1, "extended1_ecx": -1, "xcr0": xcr0}
    assert macos("arch", machine="x86_64", **registers)["level"] == f"x86-64-v{level}"


def test_macos_shells():
    brewed = "/opt/homebrew/bin/bash"
    assert "arrays start at 1" in macos("shell", parents=["/usr/bin/make", "/bin/zsh"])["notes"][0]
    assert "bash 3.2" in macos("shell", parents=["/bin/bash"])["notes"][0]
    assert "notes" not in macos("shell", {brewed: "binary"}, parents=[brewed])
    as_sh = macos("shell", config={"command_shell": "/bin/sh"})
    assert (as_sh["current"], as_sh["unsupported"]) == ("bash", ["<()"])
    assert macos("shell", {"/private/var/select/sh": link("/bin/dash")})["current"] == "dash"


def test_macos_commands_and_resources():
    cellar = "/opt/homebrew/Cellar/gnu-sed/4.9/bin/gsed"
    files = {
        cellar: "GNU sed",
        "/opt/homebrew/bin/sed": link(cellar),
        "/opt/homebrew/bin/stat": "?",
    }
    tools = macos("tools", files)
    assert tools["flavors"] == {
        "sed": "gnu",
        "awk": "bsd",
        "grep": "bsd",
        "date": "bsd",
        "ps": "bsd",
    }
    assert {"timeout", "python"} <= set(tools["missing"])
    assert "ps awk grep date = bsd; sed = gnu" in macos("brief", files)
    resources = macos("resources", usable_cpus=10, memory=GIB, memory_available=5, disk_free=7)
    assert list(resources.values()) == [10, 10, GIB, 5, 7]


@pytest.mark.parametrize(
    ("shell", "drive"),
    [
        (rf"{GIT}\bin\bash.exe", " /c/"),
        (r"C:\Windows\System32\bash.exe", " /mnt/c/"),
        (r"C:\cygwin64\bin\bash.exe", " /cygdrive/c/"),
    ],
)
def test_each_bash_on_windows_has_its_own_name_for_a_drive(shell, drive):
    assert drive in windows("shell", {shell: ""}, config={"command_shell": shell})["notes"][0]


def test_tz_on_windows_is_said_to_be_ignored():
    assert "notes" not in windows("datetime")
    assert "Windows' own zone" in windows("datetime", env={"TZ": "JST-9"})["notes"][0]


def failed(line, output):
    return Outcome(abi.OUTCOME_EXITED, 1, line, output)


def test_the_hint_for_cat_a_on_macos():
    output = "cat: illegal option -- A\nusage: cat [-belnstuv] [file ...]\n"
    config = {"command_shell": "/bin/zsh"}
    hint = macos(failed("cat -A a.txt", output), {"/bin/cat": "binary"}, config=config)
    assert hint.endswith("cat -A: BSD cat lacks it. Fix: use -vet")
