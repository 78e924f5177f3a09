"""The python aspect and `check`, against real Pythons of each kind (test/needs/python.sh)."""

import json
import os
import re
import sys
import zipfile
from pathlib import Path

import pytest

from helpers import answer, link, plugin_with, program, run, write_tree
from real_jaato import registry, run_cli
from real_programs import installed, start

__all__ = ["registry"]  # A fixture.

UV = Path(sys.executable).with_name("uv")
ABSENT = ["absent", "numpy", "Json", "_absent", "winreg", "sub", "mine_not"]
WORKSPACE = {"mine.py": "", "package/__init__.py": "", "space/data": "", "package/sub.py": ""}

FIND_SPEC = """
import importlib.util, json, os, pkgutil, platform, sys
names = {*sys.stdlib_module_names, *sys.builtin_module_names, *sys.argv[1:]} - {"__main__"}
names |= {module.name for module in pkgutil.iter_modules()}
names |= {name for folder in sys.path if os.path.isdir(folder) for name in os.listdir(folder)}
found = {n: importlib.util.find_spec(n) is not None for n in names if n.isidentifier()}
print(json.dumps([platform.python_version(), found]))
"""


def debian(top):
    return write_tree(top / "bin", {"python3": link(program("python3"))})


def venv(top, *options):
    run(program("python3"), "-m", "venv", *options, top / "env")
    return top / "env/bin"


def bare_venv(top):
    return venv(top, "--without-pip")


def uv_venv(top):
    run(UV, "venv", "--no-cache", "--python", program("python3"), top / "env")
    (top / "env/bin/uv").symlink_to(UV)
    return top / "env/bin"


def conda(top):
    return installed("conda-python/bin")


def editable(top):
    """setuptools installs a project with this layout through an import hook."""
    folder = venv(top, "--without-pip", "--system-site-packages")
    settings = "[project]\nname='linked'\nversion='1'\n[tool.setuptools]\npackages=['linked']\n"
    files = {"pyproject.toml": settings, "linked/__init__.py": "", "unlinked.py": ""}
    options = ["--no-index", "--no-build-isolation", "-e", write_tree(top / "project", files)]
    run(folder / "python3", "-m", "pip", "install", *options)
    return folder


def of_these_tests(top):
    """It has jaato's hundred packages, and this project as an editable install."""
    return Path(sys.executable).parent


KINDS = {
    debian: "system",
    venv: "venv",
    bare_venv: "venv",
    uv_venv: "venv",
    conda: "conda",
    editable: "venv",
}


@pytest.mark.parametrize("make", [*KINDS, of_these_tests])
def test_found_and_missing_agree_with_find_spec(make, tmp_path, ask):
    workspace = write_tree(tmp_path / "work", WORKSPACE)
    env = {"PATH": str(make(tmp_path)), "HOME": str(tmp_path), "CODE": FIND_SPEC}
    extra = " ".join([*ABSENT, "space", "linked", "unlinked", "distutils"])
    version, truth = json.loads(start(f'python3 -c "$CODE" {extra}', env, workspace).stdout)
    names, told = sorted(truth), {}
    for first in range(0, len(names), 32):
        python = ask("python", env=env, names=names[first : first + 32], workspace_path=workspace)
        told |= dict.fromkeys(python["found"], True) | dict.fromkeys(python["missing"], False)
    print(f"{make.__name__}: {len(told)} of {len(names)} decided")
    assert {name for name in told if told[name] != truth[name]} == set()
    assert len(told) >= 0.95 * len(names) > 250
    assert told["linked"] == (make is editable)
    assert (python["kind"], python["version"]) == (KINDS.get(make, "venv"), version)
    assert python.get("externally_managed", False) == (make is debian)


def wheel_in(folder):
    files = {
        "local_thing.py": "print('imported')",
        "local_thing-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: local_thing\nVersion: 1",
        "local_thing-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
        "local_thing-1.dist-info/RECORD": "",
    }
    with zipfile.ZipFile(folder / "local_thing-1-py3-none-any.whl", "w") as wheel:
        for name, text in files.items():
            wheel.writestr(name, text)
    return Path(wheel.filename).name


@pytest.fixture
def cli(registry, tmp_path):
    """Runs a line that must work through real `cli`. Nothing can reach a package index."""
    os.environ.update(PIP_NO_INDEX="1", UV_OFFLINE="1", UV_NO_CACHE="1")
    registry.set_workspace_path(str(write_tree(tmp_path / "work", {})))
    registry.expose_tool("environment")
    registry.expose_tool("cli", {"workspace_root": str(tmp_path / "work")})

    def running(line):
        result = run_cli(registry, line)
        assert result.get("returncode") == 0, (line, result)
        return result["stdout"]

    return running


def debian_with_uv(top):
    return write_tree(debian(top), {"uv": link(UV)})


def beside(make, *options):
    """The project has a venv, which is not active."""

    def making(top):
        run(program("python3"), "-m", "venv", *options, top / "work/.venv")
        return make(top)

    return pytest.param(making, id=f"{make.__name__} beside a venv {' '.join(options)}")


@pytest.mark.parametrize(
    "make",
    [*KINDS, beside(debian), beside(debian, "--without-pip"), beside(debian_with_uv)],
)
def test_install_installs_a_wheel_through_cli(make, cli, registry, tmp_path):
    os.environ["PATH"] = str(make(tmp_path))
    python = answer(registry.get_plugin("environment"), "python")
    cli(f"{python['install']} {wheel_in(tmp_path / 'work')}")
    line = "".join(python.get("notes", [])).partition("then run ")[2] or "python3 ARGS"
    try:
        assert cli(line.replace("ARGS", "-m local_thing")) == "imported\n"
    finally:
        if make is conda:
            cli("python3 -m pip uninstall -y local_thing")


def problem_of(registry, line):
    (problem,) = answer(registry.get_plugin("environment"), "check", command=line)["problems"]
    return problem


@pytest.mark.parametrize("pip", ["pip", "python3 -m pip"])
def test_the_fix_for_a_pip_that_refuses(pip, cli, registry, tmp_path):
    wheel = wheel_in(tmp_path / "work")
    line = f"{pip} install --user {wheel}"
    assert "externally-managed-environment" in run_cli(registry, line)["stderr"]
    install, python = re.fullmatch(
        r"install with `(.*) NAME`, and then use (.*)", problem_of(registry, line)["fix"]
    ).groups()
    cli(f"{install} {wheel}")
    assert cli(f"{python} -m local_thing;") == "imported\n"

    check = answer(registry.get_plugin("environment"), "check", command="python3 -m local_thing")
    assert check["problems"][0]["fix"] == f"use {python}, and end the line with ;"
    moved = problem_of(registry, "cd .venv && python3 -m local_thing")["fix"].removeprefix("use ")
    assert cli(f"cd .venv && {moved} -m local_thing") == "imported\n"
    assert cli(check["rewrite"]) == "imported\n"


LIFTED = "[global]\nbreak-system-packages = true\n"


@pytest.mark.parametrize(
    ("line", "files", "variables"),
    [
        ("pip install {} -q", {}, {}),
        ("pip install --no-index --find-links=. --no-warn-script-location local_thing", {}, {}),
        ("pip3 install -r r.txt", {"r.txt": ""}, {}),
        ("pip uninstall -y local_thing", {}, {}),
        ("pip install --user {}", {}, {"PIP_REQUIRE_VIRTUALENV": "1"}),
        ("pip install --user {}", {".config/pip/pip.conf": LIFTED.replace("true", "no")}, {}),
        ("pip install --user {}", {".config/pip/pip.conf": LIFTED}, {}),
        ("pip install --user {}", {"chosen": LIFTED}, {"PIP_CONFIG_FILE": "{}/chosen"}),
        ("pip install --user {}", {}, {"PIP_BREAK_SYSTEM_PACKAGES": "1"}),
        ("PIP_BREAK_SYSTEM_PACKAGES=1 pip install --user {}", {}, {}),
        ("cp chosen .pip/pip.conf; pip install --user {}", {"chosen": LIFTED, ".pip/x": ""}, {}),
        ("pip install --user --break-system-packages {}", {}, {}),
        ("pip install --target lib {}", {}, {}),
        ("HOME=$PWD/h pip install --user {}", {"h/.pip/pip.conf": LIFTED}, {}),
        ("pip download {}", {}, {}),
    ],
)
def test_check_knows_when_debians_pip_refuses(line, files, variables, tmp_path):
    line = line.format(wheel_in(write_tree(tmp_path, files)))
    os.environ.update({name: value.format(tmp_path) for name, value in variables.items()})
    os.environ.update(HOME=str(tmp_path), PIP_NO_INDEX="1")
    problems = answer(plugin_with(command_shell="/bin/dash"), "check", command=line)["problems"]
    done = start(line, dict(os.environ))
    assert [problem["kind"] for problem in problems] == ["install"] * bool(done.returncode), done
