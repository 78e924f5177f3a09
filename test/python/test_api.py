import json
import os
import shutil
import sys

import pytest

import jaato_environment
from helpers import ASPECTS, answer, plugin_with, program, python, run, without_clock, write_tree
from jaato_environment import Environment, schema
from jaato_environment.native.library import Library

NEED_A_SESSION = ("context", "session")
OFFERED = [name for name in ASPECTS if name not in NEED_A_SESSION]


def test_it_gives_the_plugin_s_answers():
    environment, plugin = Environment(), plugin_with()
    for aspect in ("os", "shell", "cwd", "brief", "workspace"):
        assert environment.get(aspect) == answer(plugin, aspect)
    for names in (["sh", "nothing"], "sh, nothing", iter(["sh", "nothing"])):
        found = environment.get("tools", names=names)
        assert (found["found"], found["missing"]) == (["sh"], ["nothing"])
    assert environment.get(command="nothing")["problems"][0]["word"] == "nothing"


def test_all_leaves_out_what_needs_a_session():
    in_jaato = answer(plugin_with(), "all")
    no_session = answer(plugin_with(), "context")
    failing = {name for name in ASPECTS if answer(plugin_with(), name) == no_session}
    assert failing == set(NEED_A_SESSION)
    expected = {name: part for name, part in in_jaato.items() if name in OFFERED}
    assert without_clock(Environment().get()) == without_clock(expected)
    assert list(Environment().get(names=["sh"])) == [*expected, "tools"]


def test_errors_are_raised_by_get_and_returned_by_execute():
    valid = ", ".join([*OFFERED, "all"])
    with pytest.raises(ValueError, match=f"^Invalid aspect 'cpu'. Valid: {valid}$"):
        Environment().get("cpu")
    for arguments in ({"aspect": 5}, {"names": ["a/b"]}, {"names": object()}):
        reply = Environment().execute(arguments)
        assert reply.is_error
        assert json.loads(reply.text)["error"].startswith("Invalid ")
    assert not Environment().execute().is_error


def test_the_library_tells_each_aspect_s_row():
    rows = schema.rows(Library.named("environment"))
    rows = {name: row for name, row in rows.items() if name != "all" and not row.needs_session}
    assert list(rows) == OFFERED
    assert [name for name, row in rows.items() if row.in_all] == list(Environment().get())
    taken = {name: row.takes for name, row in rows.items() if row.takes}
    assert taken == {"tools": "names", "python": "names", "check": "command"}


def test_a_shell_by_name_or_path(tmp_path):
    os.environ["HOME"] = str(tmp_path)
    write_tree(tmp_path, {"bin/sh": {"link": program("dash")}})
    for shell in ("dash", program("dash"), "bin/sh", "~/bin/sh", tmp_path / "bin/sh"):
        environment = Environment(shell=shell, workspace="/")
        assert environment.get("shell")["current"] == "dash"


def test_a_relative_workspace_is_fixed_at_once(tmp_path):
    os.environ["HOME"] = str(tmp_path)
    write_tree(tmp_path, {"a/b/file": "", "link": {"link": "a/b"}})
    fixed = [Environment(workspace=path) for path in ("a", "~/a", "link/..", tmp_path / "a")]
    following = Environment()
    os.chdir("a/b")
    assert {environment.get("cwd") for environment in fixed} == {f"{tmp_path}/a"}
    assert following.get("cwd") == f"{tmp_path}/a/b"


@pytest.mark.parametrize("key", ["shell", "workspace"])
@pytest.mark.parametrize("value", ["", "nothing", "/etc/passwd", "a\0"])
def test_what_does_not_exist_is_refused(key, value):
    with pytest.raises(ValueError, match=f"^the {key} "):
        Environment(**{key: value})


def test_a_deleted_directory_is_no_workspace(tmp_path):
    shutil.rmtree(tmp_path)
    with pytest.raises(ValueError, match="not a directory"):
        Environment(workspace=".")


def test_it_is_imported_only_on_use_and_needs_neither_jaato_nor_mcp():
    script = """
        import json, sys, jaato_environment
        early = "ctypes" in sys.modules
        jaato_environment.Environment().get()
        late = {"jaato", "jaato_server", "jaato_sdk", "mcp"} & {*sys.modules}
        print(json.dumps([early, [*late]]))
    """
    assert python(script) == [False, []]
    assert not hasattr(jaato_environment, "nothing")


@pytest.mark.slow
def test_a_type_checker_knows_it(tmp_path):
    source = "from jaato_environment import Environment\nn: int = Environment().get('brief')\n"
    (tmp_path / "user.py").write_text(source)
    report = run(sys.executable, "-m", "mypy", "user.py", check=False).stdout
    assert 'expression has type "str"' in report
    assert "Found 1 error" in report


@pytest.mark.parametrize("seconds", [0, -1, float("nan"), float("inf")])
def test_a_time_limit_is_a_positive_number(seconds):
    with pytest.raises(ValueError, match="positive number of seconds"):
        Environment(time_limit=seconds)
