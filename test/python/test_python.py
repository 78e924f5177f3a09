"""The python aspect on layouts that cannot all be installed here, and on hostile workspaces."""

import os

import pytest

from helpers import (
    DIRECTORY,
    SCRIPT,
    answer,
    elf,
    link,
    plugin_with,
    program,
    run,
    with_interpreters,
    write_tree,
)
from real_programs import start
from test_other_platforms import macos, windows

LIBRARY = "/usr/lib/python3.12"
SITE = f"{LIBRARY}/site-packages"
SYSTEM = {
    "/usr/bin/python3": link("python3.12"),
    "/usr/bin/python3.12": {"elf": [64, 62, "/lib/ld.so"]},
    f"{LIBRARY}/os.py": "",
    f"{LIBRARY}/site.py": "",
}
MANAGED = {f"{LIBRARY}/EXTERNALLY-MANAGED": ""}
PIP = {f"{SITE}/pip/__init__.py": ""}
ENSUREPIP = {f"{LIBRARY}/ensurepip/__init__.py": ""}
UV = {"/usr/bin/uv": elf(interpreter=None)}


@pytest.fixture
def python(ask, tree):
    def asking(files=None, names=None, env=None, workspace=None):
        system = with_interpreters(SYSTEM | (files or {}))
        return ask("python", system, env, names, workspace_path=tree(workspace or {}))

    return asking


def states(python):
    return python["found"], python["missing"]


@pytest.mark.parametrize(
    ("files", "workspace", "expected"),
    [
        (PIP, {}, "python3 -m pip install"),
        (MANAGED | ENSUREPIP, {}, "python3 -m venv .venv && .venv/bin/python -m pip install"),
        (MANAGED | ENSUREPIP, {".venv": ""}, "python3 -m venv venv && venv/bin/python -m pip"),
        (
            MANAGED | UV,
            {},
            "uv venv --allow-existing --python python3 .venv && uv pip install --python .venv",
        ),
        (MANAGED | PIP, {}, "python3 -m venv --without-pip .venv && python3 -m pip --python"),
        (MANAGED, {}, None),
        (MANAGED | ENSUREPIP, {".venv": "", "venv": ""}, None),
    ],
)
def test_install(python, files, workspace, expected):
    found = python(files, workspace=workspace)
    assert found["install"].startswith(expected) if expected else "install" not in found


def test_no_python_and_a_wrapper(ask):
    assert ask("python", {}) == {"notes": ["no python3 or python on PATH would start"]}
    wrapper = ask("python", with_interpreters({"/bin/python": SCRIPT}), names=["os"])
    assert (wrapper["executable"], states(wrapper)) == ("/bin/python", ([], []))


def test_names_as_models_send_them(python):
    found = python({f"{SITE}/yaml/__init__.py": ""}, ["PyYAML", "os.path", "a-b", "scikit-learn"])
    assert states(found) == (["yaml", "os"], ["sklearn"])
    assert "PyYAML is imported as yaml" in found["notes"]


@pytest.mark.parametrize(
    ("files", "env"),
    [
        ({f"{SITE}/x.cpython-312-x86_64-linux-gnu.so": ""}, {}),
        ({f"{SITE}/a.pth": "\ufeff# why\r\n\r\n/opt/more\r\n", "/opt/more/x.py": ""}, {}),
        ({"/h/.local/lib/python3.12/site-packages/x.py": ""}, {"HOME": "/h"}),
        ({"/u/lib/python3.12/site-packages/x.py": ""}, {"PYTHONUSERBASE": "/u"}),
        ({"/opt/more/x.py": ""}, {"PYTHONPATH": "none:/opt/more"}),
        (
            {
                "/etc/passwd": f"short\nme:x:{os.geteuid()}:0::/h:/bin/sh\n",
                "/h/.local/lib/python3.12/site-packages/x.py": "",
            },
            {},
        ),
        (
            {
                f"{LIBRARY}/site.py": 'PREFIXES.insert(0, "/usr/local")',
                "/usr/local/lib/python3.12/site-packages/x.py": "",
            },
            {},
        ),
        ({"/o/lib/python3.12/os.py": "", "/o/lib/python3.12/x.py": ""}, {"PYTHONHOME": "/o"}),
    ],
)
def test_where_a_module_is_found(python, files, env):
    other_version = {f"{SITE}/y.cpython-311-x86_64-linux-gnu.so": ""}
    assert states(python(files | other_version, ["x", "y"], env)) == (["x"], ["y"])


@pytest.mark.parametrize(
    ("files", "env"),
    [
        ({f"{SITE}/a.pth": "import strange_hook\n"}, {}),
        ({f"{SITE}/a.pth": "import os; exec(os.environ['X'])\n"}, {}),
        ({f"{SITE}/a.pth": {"fifo": True}}, {}),
        ({f"{SITE}/a.pth": "/x\n" * 1000}, {}),
        ({f"{SITE}/a.pth": "#" * 300_000}, {}),
        ({f"{SITE}/a.pth": "a.zip", f"{SITE}/a.zip": "PK"}, {}),
        ({f"{SITE}/sitecustomize.py": "import sys\nsys.path.append('/x')\n"}, {}),
        ({f"{SITE}/sitecustomize/__init__.py": ""}, {}),
        ({f"{SITE}/a.pth": "import __editable_a", f"{SITE}/__editable_a.py": "['x']"}, {}),
        ({}, {"PYTHONPLATLIBDIR": "lib32"}),
    ],
)
def test_what_a_hook_may_supply_is_in_neither_list(python, files, env):
    found = python(files, ["os", "x"], env)
    assert states(found) == (["os"], [])
    assert "unknown" in found["notes"][-1]


def test_a_build_that_does_not_list_its_built_in_modules(python):
    assert states(python(names=["_sha1", "zlib", "sys"])) == (["sys"], [])


def test_a_workspace_cannot_learn_what_exists_outside(tmp_path):
    work = tmp_path / "work"
    run(program("python3"), "-m", "venv", "--without-pip", work / ".venv")
    (site,) = work.glob(".venv/lib/*/site-packages")
    write_tree(site, {"a.pth": f"{tmp_path}/outside\n"})
    write_tree(work, {"linked.py": link("../outside/linked.py"), "m.py": "import secret, linked"})
    os.environ["PATH"] = f"{work}/.venv/bin"
    plugin = plugin_with(workspace_path=str(work), command_shell="/bin/dash")

    def answers():
        names = ["secret", "linked"]
        return answer(plugin, "python", names=names), answer(plugin, "check", command="python m.py")

    before = answers()
    write_tree(tmp_path / "outside", {"secret.py": "", "linked.py": ""})
    assert answers() == before
    assert states(before[0]) == ([], [])


def problems_of(line, files=None, workspace=None):
    config = {"sysroot": str(files)} if files else {}
    plugin = plugin_with(command_shell="/bin/dash", workspace_path=str(workspace), **config)
    return answer(plugin, "check", command=line)["problems"]


@pytest.mark.parametrize(
    ("line", "word", "fix"),
    [
        ("python3 -c 'import cv2, numpy'", "cv2, numpy", "install opencv-python-headless numpy"),
        ("python3 -c 'import yaml, stranger'", "yaml, stranger", "-m pip install NAME`"),
        ("python3 -c 'import tkinter'", "tkinter", None),
        ("python3 -m venv v", "ensurepip", "add --without-pip"),
    ],
)
def test_check_names_a_package_only_from_its_table(tree, line, word, fix):
    system = tree(with_interpreters(SYSTEM | PIP | {f"{LIBRARY}/venv/__init__.py": ""}))
    (problem,) = problems_of(line, system, tree({}))
    assert problem["word"] == word
    assert problem["fix"].endswith(fix) if fix else "fix" not in problem


def test_check_of_the_python_of_a_venv_in_the_workspace(tmp_path):
    run(program("python3"), "-m", "venv", "--without-pip", tmp_path / ".venv")
    write_tree(tmp_path, {"sub": DIRECTORY})
    for line in (".venv/bin/python -m yaml", "cd sub && ../.venv/bin/python -c 'import yaml'"):
        assert "No module named" in start(line, {}).stderr
        assert problems_of(line, workspace=tmp_path)[0]["word"] == "yaml"
    assert problems_of("python3 -c 'import yaml'", workspace=tmp_path) == []


@pytest.mark.parametrize(
    ("strings", "version"),
    [("3.12.4", "3.12.4"), ("3.45.1\0x3.12.9\0003.12.4", "3.12.4"), ("3.12.4\0003.12.5", "3.12")],
)
def test_without_headers_the_program_tells_its_version(python, strings, version):
    assert python({"/usr/bin/python3.12": {"exe": f"compiled\0{strings}\0"}})["version"] == version


def test_a_program_without_its_version_in_its_name(ask):
    files = {"/usr/bin/python3": {"exe": "compiled"}, f"{LIBRARY}/os.py": ""}
    assert ask("python", files)["version"] == "3.12"
    assert "version" not in ask("python", files | {"/usr/lib/python3.11/os.py": ""})


def test_a_copy_in_a_venv_of_virtualenv(python):
    config = "home = /usr/bin\nversion_info = 3.12.4.final.0\n"
    files = {"/v/bin/python3": {"exe": "compiled"}, "/v/pyvenv.cfg": config}
    found = python(files | UV, env={"PATH": "/v/bin:/usr/bin", "VIRTUAL_ENV": "/v"})
    assert (found["version"], found["kind"]) == ("3.12.4", "venv")
    assert found["install"] == "uv pip install"


def test_fedoras_lib64(ask):
    files = {name.replace("/lib/", "/lib64/"): entry for name, entry in (SYSTEM | PIP).items()}
    assert ask("python", with_interpreters(files), names=["pip"])["found"] == ["pip"]


@pytest.mark.parametrize(
    ("config", "env", "is_managed"),
    [
        ("\ufeff[install]\r\n--break_system_packages: Yes\r\n", {}, False),
        ("[global]\nbreak-system-packages = 1\n", {"PIP_CONFIG_FILE": "/dev/null"}, True),
    ],
)
def test_pips_config_as_people_write_it(python, config, env, is_managed):
    assert (
        "externally_managed" in python(MANAGED | {"/etc/pip.conf": config}, env=env)
    ) == is_managed


def test_the_known_hooks(python):
    files = {
        f"{SITE}/d.pth": "import os; __import__('_distutils_hack').add_shim()\n",
        f"{SITE}/setuptools/__init__.py": "",
        f"{SITE}/e.pth": "import __editable___x_finder\n",
        f"{SITE}/__editable___x_finder.py": "MAPPING = {'x': '/src/x'}",
        f"{SITE}/sitecustomize.py": "import os.path as p\n  # import strange\n",
        "/src/x.py": "",
    }
    assert states(python(files, ["distutils", "x", "y"])) == (["distutils", "x"], ["y"])


def test_on_windows_no_module_is_called_missing():
    names = ["python.exe", r"Lib\os.py", r"DLLs\_ssl.pyd"]
    files = {rf"C:\Python\{name}": "MZ" for name in names}
    files[r"C:\Python\include\patchlevel.h"] = '#define PY_VERSION "3.12.4"'
    found = windows("python", files, {"Path": r"C:\Python"}, names=["os", "_ssl", "winreg", "x"])
    assert (found["version"], states(found)) == ("3.12.4", (["os", "_ssl", "winreg"], []))


def test_a_framework_build_of_macos():
    prefix = "/Library/Frameworks/Python.framework/Versions/3.12"
    names = ["bin/python3", "lib/python3.12/os.py", "lib/python3.12/EXTERNALLY-MANAGED"]
    files = {f"{prefix}/{name}": "compiled" for name in names}
    files["/h/Library/Python/3.12/lib/python/site-packages/x.py"] = ""
    files["/Library/Application Support/pip/pip.conf"] = "[global]\nbreak-system-packages = 1\n"
    found = macos("python", files, {"PATH": f"{prefix}/bin", "HOME": "/h"}, names=["x"])
    assert (found["found"], "externally_managed" in found) == (["x"], False)


def test_the_projects_venv_gets_the_packages(tmp_path, tree):
    """Where commands get a shell, and where no pip is there to lend."""
    os.environ["PATH"] = str(tree({"python3": link(program("python3"))}))
    run(program("python3"), "-m", "venv", tmp_path / ".venv")
    install = answer(plugin_with(), "python")["install"]
    assert install == ".venv/bin/python -m pip install"
    assert start(f"{install} --help", {}).returncode == 0


def test_setuptools_may_supply_what_it_vendors(tree):
    system = tree(with_interpreters(SYSTEM | {f"{SITE}/setuptools/__init__.py": ""}))
    assert problems_of("python3 -c 'import setuptools, packaging'", system, tree({})) == []
    assert problems_of("python3 -c 'import packaging, setuptools'", system, tree({})) != []


def test_a_relative_pythonpath_moves_with_cd(tmp_path):
    write_tree(tmp_path, {"sub/lib/own.py": ""})
    os.environ["PYTHONPATH"] = "lib:lib"
    for line in ("python3 -m own", "cd sub && python3 -m own"):
        assert bool(problems_of(line, workspace=tmp_path)) == bool(
            start(line, os.environ).returncode
        )


def test_past_the_limit_of_path(ask):
    assert "limit of 4096" in ask("python", env={"PATH": "/x:" * 5000})["error"]


def test_in_a_deleted_folder_no_module_is_missing(ask, tmp_path):
    os.chdir(write_tree(tmp_path / "gone", {}))
    os.rmdir(tmp_path / "gone")
    found = ask("python", env={"PYTHONPATH": "lib", "PATH": ".:/usr/bin"}, names=["os", "absent"])
    assert states(found) == (["os"], [])


def test_versions_come_from_the_metadata(python):
    files = {
        f"{SITE}/yaml/__init__.py": "",
        f"{SITE}/PyYAML-6.0.1.dist-info/top_level.txt": "_yaml\r\nyaml\r\n",
        f"{SITE}/six.py": "",
        f"{SITE}/six-1.16.0.dist-info/RECORD": "six.py,,\n",
        f"{SITE}/loose.py": "",
    }
    found = python(files, ["yaml", "six", "loose", "os"])
    assert found["versions"] == {"yaml": "6.0.1", "six": "1.16.0"}


def test_a_module_that_only_the_project_s_venv_has(ask, tmp_path):
    run(program("python3"), "-m", "venv", "--without-pip", ".venv")
    (site,) = tmp_path.glob(".venv/lib/*/site-packages")
    write_tree(site, {"shop.py": "print('ran')", "shop-1.2.dist-info/RECORD": "shop.py,,\n"})
    found = ask("python", names=["shop", "absent"], workspace_path=tmp_path)
    assert (found["in_venv"], found["missing"]) == (["shop"], ["absent"])
    assert found["versions"] == {"shop": "1.2"}
    (line,) = [note.split("`")[1] for note in found["notes"] if "in_venv" in note]
    assert start(line.replace("ARGS", "-m shop"), os.environ).stdout == "ran\n"


def python_3(minor, library):
    files = {"/usr/bin/python3": link(f"python3.{minor}"), f"{library}/os.py": ""}
    return files | {f"/usr/bin/python3.{minor}": SYSTEM["/usr/bin/python3.12"]}


def test_what_is_new_in_python_3_15(python):
    site = "/usr/lib/python3.15/site-packages"
    files = python_3(15, "/usr/lib/python3.15") | {"/usr/lib/python3.15/site.py": ""}
    files |= {f"{site}/a.abi3t.so": "", f"{site}/b.abi3-x86_64-linux-gnu.so": ""}
    names = ["a", "b", "_contextvars"]
    assert states(python(files, [*names, "c"])) == (names, ["c"])
    assert states(python(files | {f"{site}/x.start": "hook:install\n"}, ["c"])) == ([], [])


def test_a_lazy_import_is_not_judged(tree):
    plugin = plugin_with(command_shell="/bin/dash", workspace_path=tree({}))
    for start_of_code, count in (("", 1), ('__lazy_modules__ = ["absent"]\n', 0)):
        line = f"python3 -c '{start_of_code}import absent'"
        assert len(answer(plugin, "check", command=line)["problems"]) == count


def test_conda_s_free_threaded_python(python):
    library = "/usr/lib/python3.14t"
    files = python_3(14, library) | {f"{library}/site.py": "", f"{library}/site-packages/a.py": ""}
    found = python(files, ["a", "b"])
    assert states(found) == (["a"], ["b"])
    assert "install" not in found


def test_homebrew_s_sitecustomize_hides_no_missing_module(ask):
    prefix = "/opt/homebrew/Cellar/python@3.12/3.12.4"
    library = f"{prefix}/lib/python3.12"
    files = {
        "/usr/bin/python3": link(f"{prefix}/bin/python3.12"),
        f"{prefix}/bin/python3.12": SYSTEM["/usr/bin/python3.12"],
        f"{library}/os.py": "",
        f"{library}/site.py": "",
        f"{library}/sitecustomize.py": "# This file is created by Homebrew\nsys.path[:] = x\n",
        "/opt/homebrew/lib/python3.12/site-packages/a.py": "",
    }
    assert states(ask("python", with_interpreters(files), names=["a", "b"])) == (["a"], ["b"])
