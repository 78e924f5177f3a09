"""The standalone libraries that `make test-cross` has built: their exports, and real runs."""

import json
import os
import re
import subprocess
import sys
import time
import zipfile
from datetime import UTC, datetime
from pathlib import Path

import pytest

import pack_wheel

BUILD = Path(os.environ["TEST_BUILD"])
TARGETS = os.environ["TEST_TARGETS"].split()
SMOKE = Path(__file__).parents[1] / "smoke.py"
ASPECTS = ["all", "tools", "resources", "workspace", "brief"]
FOLDER = "größe 目录"
CONTEXT = {
    "model": "modèle",
    "context_limit": 10_000_000_000,
    "total_tokens": 5_000_000_000,
    "prompt_tokens": 4_000_000_000,
    "output_tokens": 3234,
    "tokens_remaining": -7,
    "percent_used": 33.3,
    "turns": 5,
    "gc": {"threshold_percent": 70.3, "auto_trigger": True, "preserve_recent_turns": None},
    "tokens_until_gc": 2_030_000_000,
}


def output(*command, **options):
    done = subprocess.run(
        [*map(str, command)], stdin=subprocess.DEVNULL, capture_output=True, timeout=600, **options
    )
    assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")
    return done.stdout.decode()


def library(target):
    suffix = {"linux": "so", "windows": "dll", "darwin": "dylib"}[target.split("-")[0]]
    return BUILD / f"standalone/{target}/environment.{suffix}"


def answers_in(text):
    return dict(zip(ASPECTS, map(json.loads, text.splitlines()), strict=True))


def repository(folder, branch):
    for name in ("objects", "refs"):
        (folder / ".git" / name).mkdir(parents=True)
    (folder / ".git/HEAD").write_text(f"ref: refs/heads/{branch}\n", "utf-8")
    return folder


@pytest.fixture
def workspace(tmp_path):
    return repository(tmp_path / FOLDER, "größe")


@pytest.mark.parametrize("target", TARGETS)
def test_one_export_and_only_the_system_s_libraries(target):
    file = library(target)
    if file.suffix == ".dll":
        exports = re.findall(r"Name: (\S+)", output("llvm-readobj-19", "--coff-exports", file))
    else:
        table = "--dynamic" if file.suffix == ".so" else "--extern-only"
        exports = output("llvm-nm-19", table, "--defined-only", "-j", file).split()
    assert [name.lstrip("_") for name in exports] == ["jaato_plugin_init"]
    needed = output("llvm-readobj-19", "--needed-libs", file).split("[")[1].split()[:-1]
    system = (
        r"(lib(c|pthread)\.so|ld-linux|.*libSystem|@rpath/env|kernel32|advapi32|msvcrt|api-ms-).*"
    )
    assert needed
    assert [name for name in needed if not re.fullmatch(system, name, re.I)] == []


@pytest.mark.parametrize(
    ("target", "runner", "normalized"),
    [
        ("linux-x86_64", [], "x86_64"),
        ("linux-musl", [], "x86_64"),
        ("linux-arm64", ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"], "arm64"),
        ("linux-x86", ["qemu-i386", "-L", "/usr/i686-linux-gnu"], "x86"),
    ],
)
def test_linux(workspace, target, runner, normalized):
    command = [*runner, library(target).with_name("host"), library(target), *ASPECTS]
    environment = {"PATH": "/usr/bin:/bin", "TZ": "Asia/Kathmandu"}
    if runner:  # Or the guest's loader finds this machine's own libraries first.
        command[1:1] = ["-E", f"LD_LIBRARY_PATH={runner[-1]}/lib"]
    answers = answers_in(
        output("dash", "-c", '"$@"; exit', "-", *command, cwd=workspace, env=environment)
    )
    everything = answers["all"]
    assert everything["context"] == CONTEXT
    assert everything["cwd"] == str(workspace)
    assert everything["arch"]["normalized"] == normalized
    assert everything["arch"].get("emulated") == ("qemu" if runner else None)
    assert everything["arch"]["target"] == "x86_64-unknown-linux-gnu"  # What /bin/sh is.
    assert (everything["shell"]["current"], everything["shell"]["source"]) == ("dash", "parent")
    assert everything["datetime"]["utc_offset"] == "+05:45"
    assert answers["tools"]["flavors"]["sed"] == "gnu"
    assert answers["resources"]["jobs"] >= 1
    assert answers["workspace"]["git"]["branch"] == "größe"


@pytest.mark.parametrize(
    ("target", "machine"),
    [("linux-x86_64", "x86_64"), ("linux-arm64", "aarch64"), ("linux-x86", "i686")],
)
def test_the_linux_wheels_reach_back_to_glibc_2_17(tmp_path, target, machine):
    symbols = output("llvm-nm-19", "--dynamic", "--undefined-only", library(target)).splitlines()
    required = [line for line in symbols if line.split()[0] == "U"]
    versions = [re.search(r"@GLIBC_2\.(\d+)", line) for line in required]
    assert all(versions), required
    assert max(int(version[1]) for version in versions) <= 17
    pack_wheel.build(library(target).parent, tmp_path)
    assert list(tmp_path.glob(f"*-py3-none-manylinux_2_17_{machine}.whl"))


def test_on_glibc_2_17(workspace):
    """CentOS 7's own loader and C library, from conda-forge's sysroot."""
    old = BUILD / "tools/old-glibc/x86_64-conda-linux-gnu/sysroot/lib64"
    host = library("linux-x86_64").with_name("host")
    command = [old / "ld-2.17.so", "--library-path", old, host, library("linux-x86_64"), *ASPECTS]
    environment = {"PATH": "/usr/bin:/bin", "LD_DEBUG": "libs", "LD_DEBUG_OUTPUT": "loaded"}
    answers = answers_in(output(*command, cwd=workspace, env=environment))
    assert f"calling init: {old}/libc.so.6" in next(workspace.glob("loaded.*")).read_text()
    assert answers["all"]["context"] == CONTEXT
    assert answers["tools"]["flavors"]["sed"] == "gnu"
    assert answers["workspace"]["git"]["branch"] == "größe"


def test_the_linux_wheel_works_with_only_libc(tmp_path):
    pack_wheel.build(library("linux-x86_64").parent, tmp_path)
    (wheel,) = tmp_path.glob("*.whl")
    output(sys.executable, "-m", "venv", "--without-pip", tmp_path / "venv")
    python = tmp_path / "venv/bin/python"
    output(sys.executable, "-m", "pip", "--python", python, "install", "--no-index", wheel)
    script = """import jaato_environment as j
print(j.create_plugin().get_executors()["get_environment"]({}), open("/proc/self/maps").read())"""
    shown = output(python, "-c", script, env={})
    assert '"type":"linux"' in shown
    assert "jansson" not in shown
    assert "jaato_environment/THIRD-PARTY-LICENSES" in zipfile.ZipFile(wheel).namelist()
    assert smoke_result(output(python, SMOKE, env={"PATH": "/usr/bin:/bin"})) == "OK"


def smoke_result(text):
    assert re.search(r"^Ran [1-9]", text, re.M)
    return text.strip().splitlines()[-1]


@pytest.fixture(scope="module")
def wine(tmp_path_factory):
    """Runs a Windows command, as Windows 11, with no network."""
    environment = {
        "PATH": "/usr/bin:/bin",
        "HOME": str(tmp_path_factory.mktemp("wine")),
        "LANG": "C.UTF-8",
        "TZ": "Asia/Kolkata",
        "WINEDEBUG": "-all",
        "WINEDLLOVERRIDES": "mscoree,mshtml,wbemprox=",
        "Http_Proxy": "u:p@proxy",
    }
    offline = ["unshare", "--net", *([] if os.getuid() == 0 else ["--map-root-user"])]

    def run(*command, cwd=None, **variables):
        return output(*offline, "wine", *command, cwd=cwd, env=environment | variables)

    run("winecfg", "-v", "win10")
    for name in ("CurrentBuild", "CurrentBuildNumber"):
        key = r"HKLM\Software\Microsoft\Windows NT\CurrentVersion"
        run("reg", "add", key, "/v", name, "/d", "22631", "/f")
    yield run
    subprocess.run(["wineserver", "-k"], env=environment, check=False)


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


def check_windows(answers, workspace, began):
    everything = answers["all"]
    assert (everything["os"]["type"], everything["os"]["distro"]["name"]) == (
        "windows",
        "Windows 11",
    )
    assert (everything["shell"]["current"], everything["shell"]["source"]) == ("cmd", "parent")
    assert everything["arch"]["target"] == "x86_64-pc-windows-msvc"
    assert everything["cwd"] == windows_path(workspace)
    assert everything["network"]["proxy"]["http_proxy"] == "***:***@proxy"
    assert everything["datetime"]["utc_offset"] == "+05:30"
    moment = datetime.fromisoformat(everything["datetime"]["iso_local"] + "+05:30")
    assert began - 1 <= moment.astimezone(UTC).timestamp() <= time.time() + 1
    assert answers["tools"]["flavors"]["find"] == "windows"
    assert answers["resources"]["jobs"] >= 1
    assert answers["resources"]["disk_free_bytes"] > 0
    assert answers["workspace"]["git"] == {"root": windows_path(workspace), "branch": "größe"}


def test_windows_from_c(wine, workspace):
    dll, began = library("windows-x86_64"), time.time()
    command = [windows_path(dll.with_name("host.exe")), windows_path(dll), *ASPECTS]
    answers = answers_in(wine("cmd", "/c", *command, cwd=workspace))
    check_windows(answers, workspace, began)
    assert answers["all"]["context"] == CONTEXT


def test_windows_from_python(wine, workspace, tmp_path):
    pack_wheel.build(library("windows-x86_64").parent, tmp_path)
    zipfile.ZipFile(next(tmp_path.glob("*-win_amd64.whl"))).extractall(tmp_path / "site")
    deep = repository(tmp_path.joinpath(*["a long name " * 5 + "x"] * 6), "deep")
    script = f"""
import site, sys, types
site.addsitedir({windows_path(tmp_path / "site")!r})
from importlib.metadata import entry_points
plugin = entry_points(group="jaato.plugins")["environment"].load()()
usage = dict(model="modèle", context_limit=10**10, total_tokens=333 * 10**7)
plugin.set_session(types.SimpleNamespace(get_context_usage=lambda: usage))
execute = plugin.get_executors()["get_environment"]
lines = [execute(dict(aspect=aspect)) for aspect in {ASPECTS}]
plugin.set_workspace_path({windows_path(deep)!r})
lines.append(execute(dict(aspect="workspace")))
sys.stdout.buffer.write("\\n".join(lines).encode())
"""
    (tmp_path / "ask.py").write_text(script, "utf-8")
    python, began = windows_path(BUILD / "tools/windows-python/python.exe"), time.time()
    text = wine("cmd", "/c", python, windows_path(tmp_path / "ask.py"), cwd=workspace)
    text, _, past_max_path = text.rpartition("\n")
    answers = answers_in(text)
    check_windows(answers, workspace, began)
    context = answers["all"]["context"]
    assert (context["model"], context["percent_used"]) == ("modèle", 33.3)
    assert json.loads(past_max_path)["git"]["branch"] == "deep"


def test_the_smoke_test_on_windows(wine, tmp_path):
    pack_wheel.build(library("windows-x86_64").parent, tmp_path)
    user_site = tmp_path / "Python312/site-packages"
    zipfile.ZipFile(next(tmp_path.glob("*-win_amd64.whl"))).extractall(user_site)
    home = windows_path(BUILD / "tools/windows-python")
    variables = {"PYTHONUSERBASE": windows_path(tmp_path), "WINEPATH": home}
    report = wine(rf"{home}\python.exe", windows_path(SMOKE), **variables)
    assert smoke_result(report) == "OK (skipped=1)"
    assert "NOT TESTED: git" in report
