"""What is wrong with a Python project's environment, and whose environment it is."""

import base64
import hashlib
import json

import pytest

from helpers import SCRIPT, link, program, run, write_tree
from jaato_environment import Environment
from python_projects import (
    EXTRA,
    FLAT,
    GROUP,
    PACKAGE,
    POETRY,
    POETRY_DEV,
    TESTS,
    WORKSPACE,
    below,
    pyproject,
    venv_with,
)

FILES = pyproject(PACKAGE + EXTRA)
WITH_UV = {"uv.lock": "", **pyproject(PACKAGE + GROUP)}
WITH_POETRY = {"poetry.lock": "", **pyproject(POETRY + POETRY_DEV)}


@pytest.fixture
def home(tree):
    return tree({})


@pytest.fixture
def answer(ask, home):
    """`workspace` for a folder, with these programs on PATH, and perhaps an active venv."""

    def asking(folder, tools="", active=None, **variables):
        path = f"{write_tree(home / 'bin', dict.fromkeys(tools.split(), SCRIPT))}:/usr/bin:/bin"
        if active:
            variables["VIRTUAL_ENV"], path = str(active), f"{active}/bin:{path}"
        variables = {"PATH": path, "HOME": str(home), **variables}
        return ask("workspace", workspace_path=folder, env=variables)

    return asking


def causes(answer):
    return {problem["kind"]: problem["cause"] for problem in answer.get("problems", [])}


def filled(venv, source):
    """A venv that has all that the tests need, with an editable install of `source`."""
    site = venv_with(venv, "six", "pytest")
    record = {"url": source.as_uri(), "dir_info": {"editable": True}}
    write_tree(
        site,
        {"deep.pth": f"{source}/src\n", "deep-1.dist-info/direct_url.json": json.dumps(record)},
    )
    return venv


@pytest.mark.parametrize(
    ("files", "tools", "setup"),
    [
        (FILES, "", "python3 -m venv .venv"),
        (WITH_UV, "uv", "uv sync"),
        (WITH_POETRY, "poetry", "env -u VIRTUAL_ENV poetry install"),
    ],
)
def test_the_active_venv_of_another_checkout_is_left_alone(answer, tree, files, tools, setup):
    main = tree(files)
    found = answer(tree(files), tools, filled(main / ".venv", main))
    assert "from another checkout" in causes(found)["wrong_copy"]
    assert found["commands"]["setup"].startswith(setup)
    assert causes(answer(main, tools, main / ".venv")) == {}


@pytest.mark.parametrize(
    ("files", "setup"),
    [
        (FILES, "python3 -m venv venv"),
        (WITH_UV, "UV_PROJECT_ENVIRONMENT=venv uv sync"),
        (WITH_POETRY, "POETRY_VIRTUALENVS_IN_PROJECT=false poetry install"),
    ],
)
def test_a_link_to_the_venv_of_another_checkout_is_left_alone(answer, tree, files, setup):
    main = tree(files)
    other = tree(files | {".venv": link(filled(main / ".venv", main))})
    assert answer(other, "uv poetry")["commands"]["setup"].startswith(setup)


def test_a_variable_that_leads_uv_to_another_checkout_s_venv_is_overruled(answer, tree):
    main = tree(WITH_UV)
    venv = filled(tree({}) / "shared", main)
    setup = answer(tree(WITH_UV), "uv", UV_PROJECT_ENVIRONMENT=str(venv))["commands"]["setup"]
    assert setup.startswith("UV_PROJECT_ENVIRONMENT=venv uv sync")
    assert "setup" not in answer(main, "uv", UV_PROJECT_ENVIRONMENT=str(venv))["commands"]


def named(name, more=""):
    return {"pyproject.toml": PACKAGE.replace('"deep"', f'"{name}"') + more}


@pytest.mark.parametrize(
    ("files", "folder", "source"),
    [
        (named("deep"), "src", "deep/core.py"),
        (named("acme-deep"), "src", "deep/inner/__init__.py"),
        (named("py-deep"), "src", "deep.py"),
        (named("deep-core"), "lib", "deep/__init__.py"),
        (named("deep", "[tool.setuptools.packages.find]\nwhere = ['code']"), "code", "deep/a.py"),
        ({"requirements.txt": ""}, "src", "deep/__init__.py"),
        (pyproject(WORKSPACE, below("parts/a", named("deep"))), "parts/a/src", "deep/__init__.py"),
        (
            pyproject(WORKSPACE.replace("*", "a"), below("parts/a", named("deep"))),
            "parts/a/src",
            "deep/__init__.py",
        ),
    ],
)
def test_the_wrong_copy_in_other_layouts(answer, tree, files, folder, source):
    files = {**files, **TESTS, f"{folder}/{source}": ""}
    main, venv = tree(files), tree({}) / "venv"
    write_tree(venv_with(venv, "six", "pytest"), {"a.pth": f"{main / folder}\n"})
    assert "deep from another checkout" in causes(answer(tree(files), "uv", venv))["wrong_copy"]
    assert causes(answer(main, "uv", venv)) == {}


@pytest.mark.parametrize(
    "files",
    [{"requirements.txt": "six", "src/six.py": ""}, {**named("deep"), "src/six/generate.py": ""}],
)
def test_a_library_that_only_shares_a_name_is_no_copy(answer, tree, files):
    project = tree(files | TESTS)
    venv_with(project / ".venv", "six", "pytest")
    assert causes(answer(project)) == {}


@pytest.mark.parametrize(("name", "is_wrong"), [("__editable__.deep-1", True), ("deeper", False)])
def test_a_pth_file_alone_shows_the_wrong_copy(answer, tree, name, is_wrong):
    project = tree(FILES)
    write_tree(venv_with(project / ".venv", "pytest"), {f"{name}.pth": f"{tree(FILES)}/src\n"})
    assert ("wrong_copy" in causes(answer(project))) == is_wrong


def test_a_venv_that_was_copied_with_its_project(answer, tree):
    main = tree(FILES)
    filled(main / ".venv", main)
    copy = tree(FILES)
    (main / ".venv").rename(copy / ".venv")
    found = answer(copy)
    assert [*causes(found)] == ["wrong_copy", "moved_venv"]
    assert "-e '.[test]'" in found["problems"][0]["fix"]


@pytest.mark.parametrize(
    ("files", "is_wrong"),
    [
        ({}, True),
        ({"tests/conftest.py": '"""A folder that is added to sys.path, beside src."""'}, True),
        ({"tests/conftest.py": "sys.path.append('src')"}, True),
        ({"pytest.ini": "[pytest]\npythonpath = tests"}, True),
        ({"tests/conftest.py": "sys.path.insert(0, 'src')"}, False),
        ({"pytest.ini": "[pytest]\npythonpath = src"}, False),
    ],
)
def test_an_installed_copy_hides_the_checkout_unless_that_comes_first(
    answer, tree, files, is_wrong
):
    project = tree(FILES | files)
    venv_with(project / ".venv", "six", "pytest", "deep")
    assert ("an installed copy" in causes(answer(project)).get("wrong_copy", "")) == is_wrong


def test_without_src_only_the_program_pytest_misses_the_checkout(answer, tree):
    project = tree(pyproject(PACKAGE + EXTRA, FLAT))
    venv_with(project / ".venv", "six", "pytest", "deep")
    assert causes(answer(project)) == {}
    write_tree(project, {".venv/bin/pytest": SCRIPT})
    (problem,) = answer(project)["problems"]
    assert problem["cause"].startswith(".venv/bin/pytest imports deep from an installed copy")
    write_tree(project, {"tests/__init__.py": ""})
    assert causes(answer(project)) == {}


def locked(*releases):
    entry = '[[package]]\r\nname = "{}"\r\nversion = "{}"\r\n\r\n'
    return "".join(entry.format(*release.split("-")) for release in releases)


@pytest.mark.parametrize(
    ("lock", "cause"),
    [
        (locked("six-1.0", "idna-3"), None),
        (locked("six-0.9", "six-1"), None),
        (locked("six-2") + 'source = { editable = "six" }', None),
        (locked("six-2"), "six is installed in another version than uv.lock has"),
        (locked("six-2", "pytest-2"), "six and 1 more are installed in another version"),
    ],
)
def test_packages_that_differ_from_the_lock_file(answer, tree, lock, cause):
    project = tree(WITH_UV | {"uv.lock": lock})
    filled(project / ".venv", project)
    found = causes(answer(project, "uv"))
    assert found["behind_lock"].startswith(cause) if cause else found == {}


@pytest.mark.parametrize(
    ("files", "source"),
    [
        (pyproject(PACKAGE.replace("3.9", "3.19")), "pyproject.toml"),
        ({"setup.py": "setup(python_requires='>=3.19')"}, "setup.py"),
        ({"requirements.txt": "wagtail", ".python-version": "3.19.2"}, ".python-version"),
    ],
)
def test_a_python_that_is_too_old(answer, tree, home, files, source):
    project = tree(files)
    assert f"{source} asks for python3 >=3.19" in causes(answer(project))["old_runtime"]
    newer = write_tree(home / ".pyenv/versions/3.19.0/bin", {"python3": SCRIPT}) / "python3"
    assert answer(project)["commands"]["setup"].startswith(f"{newer} -m venv .venv")
    venv_with(project / ".venv")
    assert answer(project)["problems"][0]["fix"] == f"use {newer} to make it anew"


@pytest.mark.parametrize(
    ("files", "setup"),
    [
        (WITH_UV, "uv sync --frozen --python {}"),
        (WITH_POETRY, "poetry env use {} && poetry install"),
    ],
)
def test_a_manager_is_shown_the_python_that_fits(answer, tree, home, files, setup):
    newer = write_tree(home / ".pyenv/versions/3.19.0", {"lib/python3.19/os.py": ""})
    write_tree(newer, {"bin/python3": link("python3.19")})
    write_tree(newer, {"bin/python3.19": {"exe": "\x7fELF"}})
    text = files["pyproject.toml"].replace("3.9", "3.19").replace("3.10", "3.19")
    found = answer(tree(files | {"pyproject.toml": text}), "uv poetry")
    assert found["commands"]["setup"] == setup.format(newer / "bin/python3")


@pytest.mark.parametrize(
    ("files", "name", "release"),
    [
        (WITH_UV, "uv", "uv"),
        (WITH_UV | pyproject(PACKAGE + '[tool.uv]\nrequired-version = "0.9.1"'), "uv", "uv==0.9.1"),
        (WITH_POETRY, "poetry", "poetry"),
    ],
)
def test_a_missing_manager_gets_a_place_of_its_own(answer, tree, files, name, release):
    project, copy = tree(files), f".{name}-tool/bin/{name}"
    assert f" install {release} && {copy} " in answer(project)["commands"]["setup"].replace("'", "")
    write_tree(project, {copy: SCRIPT})
    assert answer(project)["commands"]["setup"].startswith(copy)


def test_an_image_that_holds_the_locked_packages_needs_no_manager(answer, tree):
    project = tree(WITH_UV)
    commands = answer(project, active=filled(tree({}) / "image", project))["commands"]
    assert "setup" not in commands
    assert commands["test"] == "python3 -m pytest tests"


def test_poetry_s_environment_in_its_cache(answer, tree, home):
    project = tree(WITH_POETRY)
    digest = base64.urlsafe_b64encode(hashlib.sha256(bytes(project)).digest()).decode()[:8]
    cache = home / ".cache/pypoetry/virtualenvs"
    venv_with(cache / f"deep-{digest}-py3.1")
    chosen = filled(cache / f"deep-{digest}-py3.2", project)
    write_tree(cache, {"envs.toml": f'[deep-{digest}]\nminor = "3.2"\n'})
    found = answer(project, "poetry")
    assert found["virtual_env"] == str(chosen)
    assert "setup" not in found["commands"]
    assert found["commands"]["test"] == "poetry run python -m pytest tests"
    write_tree(project, {"poetry.toml": "[virtualenvs]\ncreate = false"})
    assert "virtual_env" not in answer(project, "poetry")


def test_a_member_of_a_uv_workspace_uses_the_root_s_environment(answer, tree):
    members = below("parts/deep", pyproject(PACKAGE)) | below("apart", pyproject(PACKAGE))
    root = tree({"uv.lock": "", **members})
    run(program("git"), "init", "-q", root)
    write_tree(root, pyproject(WORKSPACE + GROUP, TESTS))
    for folder in (root, root / "parts/deep"):
        assert answer(folder, "uv")["commands"]["setup"] == "uv sync --frozen --all-packages"
    venv_with(root / ".venv")
    assert "-m venv .venv" in answer(root / "apart", "uv")["commands"]["setup"]


def test_a_filled_venv_needs_its_missing_manager_only_to_add_a_package(answer, tree):
    project = tree(WITH_UV)
    filled(project / ".venv", project)
    found = answer(project)
    assert found["commands"]["test"] == ".venv/bin/python -m pytest tests"
    assert " install uv && .uv-tool/bin/uv add NAME" in json.dumps(found)


@pytest.mark.parametrize(
    ("files", "add"),
    [(FILES, ".venv/bin/python -m pip install"), (WITH_UV, "uv add"), (WITH_POETRY, "poetry add")],
)
def test_all_give_one_way_to_add_a_package(tree, home, monkeypatch, files, add):
    project = tree(files)
    write_tree(venv_with(filled(project / ".venv", project)), {"pip.py": ""})
    tools = write_tree(home / "bin", {"uv": SCRIPT, "poetry": SCRIPT})
    monkeypatch.setenv("PATH", f"{tools}:/usr/bin:/bin")
    here = Environment(shell="/bin/dash", workspace=project)
    line, output = "python3 -c 'import cv2'", "ModuleNotFoundError: No module named 'cv2'\n"
    assert here.get("python")["install"] == add
    assert here.get("workspace")["add_package"] == f"{add} NAME"
    assert f"`{add} NAME`" in here.get("brief")
    assert f"{add} opencv" in json.dumps(here.get("check", command=line))
    assert f"{add} opencv" in here.hint(line, output=output, status=1)


@pytest.fixture
def told(home, monkeypatch):
    """The hint for an error, with these programs on PATH."""

    def telling(folder, line, output, tools=""):
        first = write_tree(home / "bin", dict.fromkeys(tools.split(), SCRIPT))
        monkeypatch.setenv("PATH", f"{first}:/usr/bin:/bin")
        monkeypatch.setenv("HOME", str(home))
        here = Environment(shell="/bin/dash", workspace=folder)
        return here.hint(line, output=output, status=1)

    return telling


NO_CV2 = "ModuleNotFoundError: No module named 'cv2'\n"


def test_a_manager_that_is_not_on_path(told, tree):
    project, output = tree(WITH_UV), "dash: 1: uv: not found\n"
    assert "the fix puts it at .uv-tool/bin/uv. Fix: python3 -m" in told(project, "uv sync", output)
    write_tree(project, {".uv-tool/bin/uv": SCRIPT})
    assert told(project, "uv sync", output).endswith("Fix: use .uv-tool/bin/uv")
    assert told(project, "cd tests && uv sync", output).endswith("use ../.uv-tool/bin/uv")


def test_what_only_poetry_s_environment_has(told, tree, home, monkeypatch):
    project = tree(WITH_POETRY)
    digest = base64.urlsafe_b64encode(hashlib.sha256(bytes(project)).digest()).decode()[:8]
    monkeypatch.setenv("POETRY_VIRTUALENVS_PATH", str(home / "all"))
    venv = filled(home / f"all/deep-{digest}-py3.2", project)
    write_tree(venv, {"bin/flake8": SCRIPT})
    hint = told(project, "flake8", "dash: 1: flake8: not found\n", "poetry")
    assert hint.endswith("Fix: put poetry run before the command")
    assert "poetry add" in told(project, "poetry run python a.py", NO_CV2, "poetry")


def test_poetry_runs_tests_in_the_active_venv_of_another_checkout(told, tree, monkeypatch):
    main = tree(WITH_POETRY)
    monkeypatch.setenv("VIRTUAL_ENV", str(filled(main / ".venv", main)))
    hint = told(tree(WITH_POETRY), "poetry run pytest", "1 failed in 0.1s\n", "poetry")
    assert "imports deep from another checkout" in hint


def test_a_program_of_a_moved_venv(told, tree):
    old, new = tree({}), tree({})
    venv_with(old / ".venv")
    write_tree((old / ".venv").rename(new / ".venv"), {"bin/pytest": SCRIPT})
    hint = told(new, "pytest", "dash: 1: pytest: not found\n")
    assert hint.endswith("old path. Fix: use .venv/bin/python -m pytest")


def test_an_unknown_hook_with_this_checkout_s_record_is_no_wrong_copy(answer, tree):
    project = write_tree(tree({}) / "my project", FILES)
    site = venv_with(filled(project / ".venv", project))
    write_tree(site, {"deep.pth": "import an_unknown_hook\n"})
    assert causes(answer(project)) == {}


@pytest.mark.parametrize(
    ("tools", "setup"),
    [("uv", "uv venv "), ("pip", "python3 -m venv --without-pip "), ("", "python3 -m venv .venv")],
)
def test_a_python_without_ensurepip(ask, tree, tools, setup):
    files = {"usr/bin/python3": {"exe": "compiled"}, "usr/lib/python3.11/os.py": ""}
    more = {"uv": {"usr/bin/uv": {"exe": "compiled"}}, "pip": {"usr/lib/python3.11/pip.py": ""}}
    system = files | more.get(tools, {}) | {"usr/lib/python3.11/EXTERNALLY-MANAGED": ""}
    found = ask("workspace", system, env={"PATH": "/usr/bin"}, workspace_path=tree(FILES))
    assert found["commands"]["setup"].startswith(setup)
    assert ("no_venv_module" in causes(found)) == (not tools)


def test_poetry_owns_a_project_that_ignores_its_lock_file(answer, tree):
    project = tree({".gitignore": "poetry.lock\n", **pyproject(POETRY + POETRY_DEV)})
    run(program("git"), "init", "-q", project)
    assert answer(project, "poetry")["commands"]["setup"] == "poetry install"


@pytest.mark.parametrize(("wanted", "is_behind"), [("six==2", True), ("six>=1", False)])
def test_without_a_lock_file_the_requirements_count(answer, tree, wanted, is_behind):
    project = tree({"requirements.txt": wanted, **TESTS})
    venv_with(project / ".venv", "six-1", "pytest")
    cause = "six is installed in another version than the project asks for"
    assert causes(answer(project)) == ({"behind_lock": cause} if is_behind else {})
