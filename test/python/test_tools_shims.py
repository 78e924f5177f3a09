"""Shims, against the real pyenv, rbenv and rustup. asdf's are composed from its source."""

import os
import platform
import shutil
from unittest import mock

import pytest

from helpers import (
    DIRECTORY,
    SCRIPT,
    answer,
    link,
    plugin_with,
    program,
    with_interpreters,
    write_tree,
)
from jaato_environment import Environment
from real_programs import agreed, installed, outcome, start

OPAQUE = "shims that may have nothing behind them"
LACKS, ABSENT = "does not have it", "is not installed"


def flavored(flavor):
    """A real program that `tools` can tell from the others, so that we see which one is chosen."""
    return link(program({"gnu": "gawk", "mawk": "mawk", "bsd": "original-awk"}[flavor]))


def check_awk(ask, env, work, expected):
    """The name is nawk because pyenv itself runs awk, and would loop in a shim of that name."""
    tools = agreed(ask, "nawk", env, work, option="'BEGIN {}'")
    assert expected in outcome(tools)
    if flavor := tools["flavors"].get("nawk"):
        done = start("nawk --version || nawk -W version", env, work)
        assert {"gnu": "GNU", "mawk": "mawk", "bsd": "awk version"}[flavor] in done.stdout


def managed(tmp_path, manager, versions):
    """The variables for a root with these versions, and shims that the real manager wrote."""
    root = write_tree(tmp_path / "root/versions", versions).parent
    path = f"{root}/shims:/usr/bin"
    env = {"PATH": path, "HOME": str(tmp_path)}
    own = {"PATH": f"{os.path.dirname(manager)}:/usr/bin"}
    own[f"{os.path.basename(manager).upper()}_ROOT"] = str(root)
    assert start(f"{manager} rehash", own).returncode == 0
    return env


@pytest.fixture
def pyenv(tmp_path):
    versions = {
        "3.9.2/bin/nawk": flavored("bsd"),
        "3.9.2/bin/tox": SCRIPT,
        "3.9.10/bin/nawk": flavored("mawk"),
        "3.9.10/bin/tox": {"exe": "#!/bin/gone\n"},
        "3.9.11rc1/bin/nawk": flavored("bsd"),
        "3.9.12t/bin/nawk": flavored("bsd"),
        "3.12.1/bin": DIRECTORY,
        "pypy3.9-7.3.1/bin/nawk": flavored("bsd"),
        "pypy3.9-7.3.2/bin/nawk": flavored("mawk"),
    }
    write_tree(tmp_path / "system", {"nawk": flavored("gnu")})
    env = managed(tmp_path, installed("debian-13/usr/share/pyenv/libexec/pyenv"), versions)
    return env | {"PATH": f"{tmp_path}/root/shims:{tmp_path}/system:/usr/bin"}


@pytest.mark.parametrize(
    ("files", "variables", "expected"),
    [
        ({}, {}, "gnu"),
        ({"root/version": "3.9.2\n"}, {}, "bsd"),
        ({"root/version": "3.9.2\n", "work/.python-version": ""}, {}, "gnu"),
        ({"root/version": "3.9.2\n", ".python-version": "3.9.10"}, {}, "mawk"),
        ({"work/.python-version": "# why\r\n\r\n python-3.9.2 x\r\n"}, {}, "bsd"),
        ({"work/.python-version": "3.9\n"}, {}, "mawk"),
        ({"work/.python-version": "3.12\n3.9.2\n"}, {}, "bsd"),
        ({"work/.python-version": "3.1\n"}, {}, "gnu"),
        ({"work/.python-version": "3.9.2\n"}, {"PYENV_VERSION": "3.12.1:3.9.10"}, "mawk"),
        ({"work/.python-version": "\ufeff3.9.2\n"}, {}, OPAQUE),
        ({"work/.python-version": "../versions/3.9.2\n"}, {}, OPAQUE),
        ({"work/.python-version": "3.9.2\n" * 17}, {}, OPAQUE),
        ({"work/.python-version": link("../x"), "x": "3.9.2"}, {}, OPAQUE),
        ({"work/.python-version": "pypy3.9\n"}, {}, OPAQUE),
        ({"work/.python-version": "3.9t\n"}, {}, OPAQUE),
        ({}, {"PYENV_DIR": "/"}, OPAQUE),
    ],
)
def test_pyenv_selects(ask, tmp_path, pyenv, files, variables, expected):
    write_tree(tmp_path, {"work": DIRECTORY, **files})
    check_awk(ask, pyenv | variables, tmp_path / "work", expected)


@pytest.mark.parametrize("is_pinned", [False, True])
def test_after_cd_a_hint_trusts_a_shim_unless_a_pin_is_on_the_way(tmp_path, pyenv, is_pinned):
    pins = {"api/.python-version": "3.9.10"} if is_pinned else {}
    work = write_tree(tmp_path / "work", {".python-version": "3.12.1", "api/a": "", **pins})
    with mock.patch.dict(os.environ, pyenv):
        here = Environment(shell="/bin/sh", workspace=work)
        hint = here.hint("cd api && tox", output="pyenv: tox: command not found", status=127)
    assert hint is None if is_pinned else LACKS in hint


HOOK = 'PYENV_COMMAND_PATH="$PYENV_ROOT/versions/3.9.2/bin/tox"\n'


@pytest.mark.parametrize(
    ("version", "files", "expected"),
    [
        ("3.12.1", {}, LACKS),
        ("system", {"plugins/other/bin": DIRECTORY}, LACKS),
        ("3.8", {}, ABSENT),
        ("3.9.10", {}, "its interpreter gone is gone"),
        ("3.12.1", {"plugins/other/etc/pyenv.d/which/x.bash": HOOK}, OPAQUE),
        ("3.12.1", {"pyenv.d/which/x.bash": HOOK}, OPAQUE),
    ],
)
def test_pyenv_with_nothing_behind(ask, tmp_path, pyenv, version, files, expected):
    write_tree(tmp_path / "root", {"version": version, **files})
    assert expected in outcome(agreed(ask, "tox", pyenv))


@pytest.mark.parametrize(("borrows", "expected"), [("true", OPAQUE), ("false", LACKS)])
def test_a_venv_of_pyenv_may_borrow_programs(ask, tmp_path, pyenv, borrows, expected):
    venv = {"bin/activate": "", "pyvenv.cfg": f"include-system-site-packages = {borrows}\n"}
    write_tree(tmp_path / "root/versions/own", venv)
    assert expected in outcome(ask("tools", env=pyenv | {"PYENV_VERSION": "own"}, names=["tox"]))


def test_shims_that_were_linked_moved_or_left_behind(ask, tmp_path, tree, pyenv):
    (tmp_path / "alias").symlink_to("root")
    linked = {**pyenv, "PATH": f"{tmp_path}/alias/shims:{tmp_path}/system:/usr/bin"}
    check_awk(ask, linked | {"PYENV_VERSION": "3.9.2"}, tmp_path, "bsd")
    shutil.copytree(tmp_path / "root/shims", tmp_path / "copy/shims")
    moved = {**pyenv, "PATH": f"{tmp_path}/copy/shims:/usr/bin", "PYENV_VERSION": "3.9.2"}
    assert OPAQUE in outcome(agreed(ask, "tox", moved))
    shim = tmp_path / "root/shims/tox"
    shim.write_text(shim.read_text().replace("/libexec/", "/old/"))
    assert outcome(agreed(ask, "tox", pyenv, tree({}))) == "its shim cannot find pyenv"


@pytest.mark.parametrize(
    ("selected", "variables", "expected"),
    [
        ("3.1.2\n", {}, "bsd"),
        ("ruby-3.2.0\r\n", {}, "mawk"),
        ("3.2.0", {"RBENV_VERSION": "3.1.2"}, "bsd"),
        ("system\n", {}, "gnu"),
        ("3.1\n", {}, ABSENT),
        ("3.3.0\n", {}, LACKS),
        ("\n3.1.2\n", {}, OPAQUE),
        ("system", {"RBENV_DIR": "/"}, OPAQUE),
    ],
)
def test_rbenv(ask, tmp_path, selected, variables, expected):
    versions = {"3.1.2/bin/nawk": flavored("bsd"), "3.2.0/bin/nawk": flavored("mawk")}
    env = managed(tmp_path, program("rbenv"), {**versions, "3.3.0/bin": DIRECTORY})
    write_tree(tmp_path, {".ruby-version": selected, "system/nawk": flavored("gnu")})
    env["PATH"] = f"{tmp_path}/root/shims:{tmp_path}/system:/usr/bin"
    check_awk(ask, env | variables, tmp_path, expected)
    if expected == LACKS:
        assert OPAQUE in outcome(ask("tools", env=env | {"GEM_HOME": "/gems"}, names=["nawk"]))


STABLE = f"stable-{platform.machine()}-unknown-linux-gnu"
# The least that rustup takes for the record of a toolchain that it has installed.
MANIFEST = f"""manifest-version = "2"
date = "2025-01-01"
[pkg.rust]
version = "1.84.0"
[pkg.rust.target.{STABLE.removeprefix("stable-")}]
available = false
"""


@pytest.fixture(params=[os.symlink, os.link])
def rustup(request, tmp_path):
    """A rustup with two toolchains, of which only stable has rustfmt. It cannot download."""
    folder = write_tree(tmp_path / ".cargo/bin", {})
    shutil.copy(installed("debian-13/usr/bin/rustup"), folder)
    for name in ("rustc", "cargo", "rustfmt"):
        request.param(folder / "rustup", folder / name)
    files = {"own/bin/rustc": link(program("rustc")), f"{STABLE}/bin/rustfmt": SCRIPT}
    files[f"{STABLE}/lib/rustlib/multirust-channel-manifest.toml"] = MANIFEST
    write_tree(tmp_path / ".rustup/toolchains", files)
    return {"PATH": str(folder), "HOME": str(tmp_path), "RUSTUP_DIST_SERVER": f"file://{tmp_path}"}


@pytest.mark.parametrize(
    ("settings", "files", "variables", "expected"),
    [
        ("", {}, {}, "rustup has no default toolchain"),
        (f'default_toolchain = "{STABLE}"', {}, {}, ""),
        ('default_toolchain = "own"', {}, {}, LACKS),
        ('default_toolchain = "own"', {}, {"RUSTUP_TOOLCHAIN": "stable"}, ""),
        (f'default_host_triple = "{STABLE[7:]}"', {"rust-toolchain": "stable\n"}, {}, ""),
        ("", {"work/rust-toolchain.toml": '[toolchain]\nchannel = "own"\n'}, {}, LACKS),
        ("", {"work/rust-toolchain.toml": 'toolchain = { channel = "own" }'}, {}, LACKS),
        ("[overrides]\n'{home}' = 'own' # why", {}, {}, LACKS),
        ('[overrides]\n"{home}" = "own"', {"rust-toolchain": "stable"}, {}, LACKS),
        ('[overrides]\n"{home}" = "own"', {"work/rust-toolchain": "stable"}, {}, ""),
    ],
)
def test_rustup(ask, tmp_path, rustup, settings, files, variables, expected):
    settings = 'version = "12"\n' + settings.format(home=tmp_path)
    settings += "" if "overrides" in settings else "\n[overrides]\n"
    write_tree(tmp_path, {".rustup/settings.toml": settings, "work": DIRECTORY, **files})
    result = outcome(agreed(ask, "rustfmt", rustup | variables, tmp_path / "work"))
    assert result.endswith(expected) and bool(result) == bool(expected)


def test_the_version_behind_rustup(ask, rustup):
    direct = agreed(ask, "rustc", {"PATH": "/usr/bin"})
    proxied = agreed(ask, "rustc", rustup | {"RUSTUP_TOOLCHAIN": "own"})
    assert proxied.get("versions") == direct.get("versions")


def test_where_rustup_may_yet_succeed(ask, tmp_path, tree, rustup):
    def look(name="rustfmt", toolchain="own", workspace=tmp_path, **variables):
        env = rustup | {"RUSTUP_TOOLCHAIN": toolchain} | variables
        return outcome(ask("tools", env=env, names=[name], workspace_path=workspace))

    assert "may have to download" in look(toolchain="1.70")
    assert OPAQUE in look("cargo")
    assert OPAQUE in look(toolchain="/own")
    assert OPAQUE in look(RUSTUP_HOME="relative")
    assert OPAQUE in look(CARGO_HOME=str(tree({"bin/rustfmt": SCRIPT})))
    assert OPAQUE in look(PATH=f"{rustup['PATH']}:{tree({'rustfmt': SCRIPT})}")
    assert OPAQUE in look(toolchain="", workspace=write_tree(tmp_path / "it's", {}))
    for text in ('channel = "own"\ncomponents = ["rustfmt"]', 'path = "/x"'):
        workspace = tree({"rust-toolchain.toml": f"[toolchain]\n{text}\n"})
        assert OPAQUE in look(toolchain="", workspace=workspace)


def asdf_shim(name, *versions):
    lines = "".join(f"# asdf-plugin: {version}\n" for version in versions)
    return {"exe": f'#!/bin/sh\n{lines}exec asdf exec "{name}" "$@"'}


@pytest.mark.parametrize(
    ("selected", "files", "variables", "expected"),
    [
        ("gnu-sed 4.9\n", {}, {}, "gnu"),
        ("other 1\n", {"/h/.tool-versions": "gnu-sed 4.9"}, {}, "gnu"),
        ("gnu-sed 1 4.9 # why\n", {}, {}, "gnu"),
        ("gnu-sed 1\n", {}, {"ASDF_GNU_SED_VERSION": "4.9"}, "gnu"),
        ("gnu-sed system\n", {"/bin/sed": {"exe": "BusyBox v1"}}, {}, "busybox"),
        ("gnu-sed system\n", {}, {}, "selects no version"),
        ("gnu-sed 1\n", {"/h/.tool-versions": "gnu-sed 4.9"}, {}, "selects no version"),
        ("", {}, {}, "selects no version"),
        ("gnu-sed 4.9\n", {}, {"PATH": "/h/.asdf/shims"}, "cannot find asdf"),
        ("gnu-sed 4.8\n", {}, {}, OPAQUE),
        ("gnu-sed ref:main\n", {}, {}, OPAQUE),
        ("\0", {}, {}, OPAQUE),
        ("", {"/h/.asdfrc": "legacy_version_file = yes\n"}, {}, OPAQUE),
        ("", {}, {"ASDF_DATA_DIR": "/bin"}, OPAQUE),
    ],
)
def test_asdf(ask, tree, selected, files, variables, expected):
    system = {
        "/bin/asdf": SCRIPT,
        "/h/.asdf/shims/sed": asdf_shim("sed", "gnu-sed 4.8", "gnu-sed 4.9"),
        "/h/.asdf/installs/gnu-sed/4.9/bin/sed": {"exe": "GNU sed"},
    }
    env = {"PATH": "/h/.asdf/shims:/bin", "HOME": "/h"} | variables
    workspace = tree({".tool-versions": selected})
    tools = ask("tools", with_interpreters(system | files), env, ["sed"], workspace_path=workspace)
    assert expected in outcome(tools)


def test_other_managers_share_one_note(ask):
    files = {
        "/n/shims/npm": {"exe": '#!/bin/sh\nexec nodenv exec npm "$@"\n'},
        "/bin/mise": {"exe": "compiled"},
        "/bin/node": link("mise"),
        "/bin/wrapper": {"exe": "#!/bin/sh\nexec pyenv exec tox\n"},
    }
    names = ["npm", "node", "mise", "wrapper"]
    tools = ask("tools", with_interpreters(files), {"PATH": "/n/shims:/bin"}, names)
    assert (tools["found"], tools["notes"]) == (names, [f"{OPAQUE}: npm node"])


def test_shims_that_lead_to_each_other(ask):
    shim = {"exe": "#!/bin/sh\nexec pyenv exec x\n"}
    files = with_interpreters({"/a/shims/x": shim, "/b/shims/x": shim, "/bin/pyenv": SCRIPT})
    assert OPAQUE in outcome(ask("tools", files, {"PATH": "/a/shims:/b/shims:/bin"}, ["x"]))


@pytest.mark.parametrize(
    "line",
    [
        "tox",
        "cd sub && tox",
        "echo 3.9.2 >.python-version; tox",
        "cp sub/.python-version . && tox",
        "PYENV_VERSION=3.9.2 tox",
    ],
)
def test_check_knows_that_a_line_can_change_the_selection(tmp_path, pyenv, line):
    write_tree(tmp_path, {".python-version": "3.8", "sub/.python-version": "3.9.2"})
    os.environ.update(pyenv)
    problems = answer(plugin_with(command_shell="/bin/dash"), "check", command=line)["problems"]
    assert bool(problems) == bool(start(line, pyenv).returncode) == (line == "tox")


def test_check_knows_that_rustup_takes_a_toolchain(rustup):
    os.environ.update(rustup)
    for line in ("rustc -V", "rustc +own -V"):
        found = answer(plugin_with(command_shell="/bin/dash"), "check", command=line)
        assert bool(found["problems"]) == bool(start(line, rustup).returncode) == ("+" not in line)
