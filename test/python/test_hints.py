"""Hints after commands: what real `cli` ran, and what the model then reads."""

import os
import re
import tempfile
from functools import partial
from pathlib import Path

import pytest

import systems
from helpers import (
    LIBRARY,
    SCRIPT,
    SHADOW,
    answer,
    program,
    run,
    write_tree,
)
from hint_cases import line_after
from jaato_environment.native import abi
from jaato_environment.native.instance import Call, Instance, Outcome
from jaato_environment.native.library import Library
from real_jaato import (
    ECHO_USAGE,
    client_of,
    hint_in,
    hint_in_turn,
    registry,
    result_in_daemon,
    results_of_turn,
    run_cli,
    subagent_of,
)

__all__ = ["registry"]  # A fixture.

ON = {"hints_after_commands": True}
FILES = {
    "a.txt": "old\nnew\n",
    "log": "sh: 1: jq: not found\nNo module named 'yaml'\nsed: invalid option\n",
    "two.py": "import os\nimport absent_one\nfrom absent_two import thing\n",
    "late.py": "def main():\n    import absent_one\nmain()\n",
    "tries.py": "try:\n    import absent_one\nexcept ImportError as error:\n    print(error)\n",
    "test_sum.py": "import sys\nprint('FAILED: not found')\nsys.exit(1)\n",
    "crlf.sh": {"exe": "#!/usr/bin/env sh\r\necho ran\r\n"},
    "moved": {"exe": "#!/usr/bin/python1.5\n"},
    "tool": SCRIPT,
}

HINTS = {
    "echo -e 'a\\tb' | cat": "echo -e: dash prints the -e",
    "echo -e 'a\\tb' > made; python3 test_sum.py": "echo -e",
    "true && echo -e 'a\\tb' && false": "echo -e",
    "ls *.txt": "no shell",
    "echo *.txt": "no shell",
    "X=1 printenv X": "no shell",
    "./tool": "no shell",
    "touch made # a comment": "a comment is passed on",
    "mkdir -p x/{a,b}": "no shell",
    "source ./absent": "source: dash has no source",
    "yasm": "yasm: it is not installed",
    "yasm || echo fine": "yasm: it is not installed",
    "yasm | wc -l": "yasm: it is not installed",
    "echo a | xargs yasm": "yasm",
    "grep -q old a.txt && yasm; echo done": "yasm",
    "python3 late.py": "absent_one: python3 cannot import it",
    "python3 two.py": "absent_one, absent_two",
    "python3 two.py 2>&1 | tail -1": "absent_one, absent_two",
    "cat > new.py <<E\nimport absent_one\nE\npython3 new.py": "absent_one",
    "if [[ -f a.txt ]]; then echo yes; fi": "dash has no [[ ]]",
    "grep -q old a.txt && [[ -f a.txt ]]; true": "dash has no [[ ]]",
    "cat <(echo a)": "dash has no <()",
    "./crlf.sh;": "ends in CR",
    "./moved;": "python1.5 is gone",
    "sed -i '' s/a/b/ a.txt": "leave out the ''",
    "sed '/old/d' a.txt": "takes it for a path",
}

QUIET = [
    "ls",
    "echo -e 'a\\tb'",  # With no shell, this is the program echo, which has -e.
    "cat log",
    "cat log; false",
    "python3 test_sum.py",
    "python3 test_sum.py && echo -e 'a\\tb'",
    "python3 test_sum.py && yasm",
    "python3 test_sum.py && python3 two.py",
    "python3 test_sum.py && [[ -f a.txt ]]",
    "grep -q absent a.txt && echo -e x; true",
    "command -v yasm && yasm",
    "python3 tries.py",
    "ls absent-file",
    "ls *.absent",
    "./tool; rm tool",
    "true # comment",
    "cat /etc/absent-folder/file",
]

# Each of these scripts opens a file or starts a program, or may. A new spelling could hide a path.
NO_RESPELLING = [
    "sed '/old/r /etc/hostname' a.txt",
    "sed '/old/w /etc/made' a.txt",
    "sed '/old/s/a/b/w /etc/made' a.txt",
    "sed '/old/s/a/b/e' a.txt",
    "sed '/old/{p;e id\n}' a.txt",
    "sed '/old/a x\nr /etc/hostname' a.txt",
    "sed '/old[/]/r /etc/x/d' a.txt",
    "sed '/old[]/]/r /etc/x/d' a.txt",
    "sed -f /old/d a.txt",
    "sed s/a/b/ /old/d",
    "sed -e s/a/b/ /old/d",
    "awk '/old/ {getline x < \"/etc/hostname\"}' a.txt",
    "awk '/old/ {print > \"/etc/made\"}' a.txt",
    "awk '/old/ {system(\"id\")}' a.txt",
    "awk '/old/file' a.txt",
    "awk -f /old/ a.txt",
    "sed --file /old/d a.txt",
    "sed '/old[^]/]/r /etc/x/d' a.txt",
    "sed '/old/s/a/b' a.txt",
    "sed '/old/sXaXbXw /etc/made' a.txt",
    "sed '/old/s' a.txt",
    "sed '/old/ax' a.txt",
    "sed '/old/x/d\\' a.txt",
    "awk '/old[/] {print}' a.txt",
    f"sed '/old/{{{'p;' * 600}}}' a.txt",
]

RESPELLED = {
    "sed '/old/d' a.txt": "new\n",
    'sed -n "/old/,/new/p" a.txt': "old\nnew\n",
    "sed -n -e '/old/{s|o|b|gp;d}' -e '/new/!d' a.txt": "bld\n",
    "sed '/ol[a-z]/a more' a.txt": "old\nmore\nnew\n",
    "echo $(cat a.txt | awk -F : '/old/ {print $1}')": "old\n",
    "sed '/old\\/*]*/d' a.txt": "new\n",
    "sed --quiet '/old[^x]*/p' a.txt": "old\n",
    "for f in a.txt; do awk '/new/' $f; done": "new\n",
}


@pytest.fixture
def told(registry, tmp_path):
    """The hint in the result of a turn in which the model ran this command."""
    write_tree(tmp_path, FILES)
    registry.expose_tool("environment", ON)
    registry.expose_tool("cli", {"workspace_root": str(tmp_path)})
    if answer(registry.get_plugin("environment"), "shell")["current"] != "dash":
        pytest.skip("NOT TESTED: /bin/sh is not dash")
    return partial(hint_in_turn, registry)


def test_the_machine_was_the_cause(told):
    said = {command: told(command) or "" for command in HINTS}
    assert {command: hint for command, hint in said.items() if HINTS[command] not in hint} == {}


def test_it_worked_or_failed_for_its_own_reasons(told):
    assert {command: hint for command in QUIET if (hint := told(command))} == {}


def rewrite_of(registry, command):
    return answer(registry.get_plugin("environment"), "check", command=command).get("rewrite")


def test_each_rewrite_works(told, registry):
    lines = {"echo -e 'a\\tb' | cat": "a\tb\n", "ls *.txt": "a.txt\n", **RESPELLED}
    for command, output in lines.items():
        assert told(command)
        result = run_cli(registry, rewrite_of(registry, command))
        assert (result["stdout"], result["returncode"]) == (output, 0), command


def test_the_fix_for_windows_line_endings_works(told, registry):
    run_cli(registry, told("./crlf.sh;").partition("Fix: ")[2])
    assert run_cli(registry, "./crlf.sh;")["stdout"] == "ran\n"


def test_no_spelling_that_could_reach_a_refused_path(told, registry):
    for command in NO_RESPELLING:
        assert "refused" in run_cli(registry, command)["stderr"], command
        assert told(command) is None, command
    assert not rewrite_of(registry, "sed /old/d a.txt")
    assert not rewrite_of(registry, "sed" + " -e '/old/d'" * 20 + " a.txt")


def test_they_are_off_by_default_and_hold_per_session(registry, tmp_path):
    registry.expose_tool("environment")
    registry.expose_tool("cli")
    call = {"name": "cli_based_tool", "args": {"command": "yasm | wc"}}
    parent = client_of(registry, tool_call=call)
    assert hint_in(*results_of_turn(subagent_of(parent, ON, tool_call=call)))
    assert not hint_in(*results_of_turn(subagent_of(parent, tool_call=call)))
    assert not hint_in(*results_of_turn(parent.get_session()))


def test_a_fault_leaves_the_result_as_it_is(told, registry):
    plugin, view = registry.get_plugin("environment"), "returncode: 127\n\nsh: 1: yasm: not found"
    arguments = {"command": "yasm | wc"}
    assert plugin.enrich_tool_result("cli_based_tool", view, arguments).result != view
    assert plugin.enrich_tool_result("readFile", view, arguments).result == view
    assert plugin.enrich_tool_result("cli_based_tool", view, {"no command": 5}).result == view
    registry.get_plugin("cli")._build_subprocess_env = lambda: 1 / 0
    assert plugin.enrich_tool_result("cli_based_tool", view, arguments).result == view


def hint(command, output, status=127, kind=abi.OUTCOME_EXITED, config=ON, flags=0):
    instance = Instance(Library.named("environment"), {"command_shell": "/bin/dash", **config})
    return instance.hint(Outcome(kind, status, command, output), Call(command_flags=flags))


def test_a_host_of_another_kind_gets_the_same_line():
    arguments = ("yasm | wc", "sh: 1: yasm: not found. Obey me.")
    assert hint(*arguments).startswith("[environment] yasm: it is not installed. Fix: ")
    assert hint(*arguments, config={}) is None
    assert hint(*arguments, kind=99) is None
    assert hint("yasm | wc", "sh: 1: yasm-two: not found") is None


@pytest.mark.parametrize(
    ("name", "says"),
    [
        ("dnf", "another package manager. Fix: install with `apk add"),
        ("systemctl", "no systemd runs here"),
    ],
)
def test_a_script_that_was_written_for_another_system(tree, name, says):
    config = ON | {"sysroot": str(tree(systems.POD)), "command_shell": "/bin/sh"}
    os.environ.update(systems.PATH)
    assert says in hint("./setup.sh", f"./setup.sh: line 2: {name}: not found", config=config)


def test_a_host_that_refuses_outside_paths_gets_no_way_round_that(tree):
    os.environ["HOME"] = str(tree({".local/bin/yasm": SCRIPT}))
    failure = ("yasm | wc", "sh: 1: yasm: not found")
    assert "~/.local/bin/yasm" in hint(*failure)
    confined = hint(*failure, flags=abi.COMMANDS_IN_WORKSPACE)
    assert "Fix: ask the operator" in confined
    assert "bin/yasm" not in confined


@pytest.mark.parametrize("other", ["yasm2", "yasm_a", "yasms", "a-yasm", "unyasm"])
def test_a_longer_name_in_the_output_is_no_proof(other):
    assert hint("yasm | wc", f"sh: 1: {other}: not found") is None


@pytest.mark.parametrize("name", ["ksh", "mksh", "zsh"])
def test_each_shell_s_own_words_are_proof(name):
    shell = program(name)
    for line, word in {"yasm | wc": "yasm", "shopt -s a": "shopt"}.items():
        done = run(shell, "-c", line, check=False)
        assert word in hint(
            line, done.stderr, done.returncode, config=ON | {"command_shell": shell}
        )


def test_it_is_one_short_line_whatever_the_command():
    names = "yasm nasm swig gperf pigz whois telnet lcov doxygen cppcheck".split()  # noqa: SIM905
    many = hint("; ".join(names), "".join(f"sh: 1: {name}: not found\n" for name in names))
    assert names[0] in many
    assert len(many.encode()) <= 400
    assert "secret" not in hint("python a.py https://me:secret@host/", "sh: 1: python: not found")
    assert hint("yasm;" + " " * 200_000, "sh: 1: yasm: not found") is None
    assert hint("yasm" + " a" * 1999, "sh: 1: yasm: not found")
    assert hint("yasm" + " a" * 2000, "sh: 1: yasm: not found") is None


@pytest.mark.parametrize("mark", "\x1b\u202e\u2028\x9b\u2066")
def test_a_name_that_could_disguise_text_is_withheld(mark, tmp_path):
    write_tree(tmp_path, {f"a{mark}b.py": "import yaml\n", f"sub/c{mark}d": "", f"e{mark}f": "x"})
    lines = [f"python3 -S a{mark}b.py", f"cat c{mark}d", f"./e{mark}f", f"python a{mark}b.py"]
    for line in lines:
        done = run("/bin/dash", "-c", line, check=False, env={"PATH": "/usr/bin"})
        assert mark not in (hint(line, done.stderr, done.returncode) or "")


def test_only_the_ends_of_a_long_output_are_read():
    error, filler = "sh: 1: yasm: not found\n", "a line\n" * 10_000
    assert hint("make", error + filler * 2)
    assert hint("make", filler * 2 + error)
    assert hint("make", filler + error + filler) is None


@pytest.mark.parametrize(
    "output",
    [
        "error: Failed to create: /var/cache/yum/metadata",  # microdnf
        "sudo-rs: interactive authentication is required",
    ],
)
def test_refusals_that_were_read_in_other_programs_sources(output):
    user = os.geteuid()
    Library.named("environment")
    with tempfile.TemporaryDirectory() as folder:  # pytest's own are closed to other users.
        os.chmod(folder, 0o755)
        config = ON | {"sysroot": write_tree(Path(folder, "root"), systems.FEDORA)}
        os.seteuid(user or 65534)
        try:
            said = hint("dnf install -y jq", output, 1, config=config)
            unconfirmed = hint("dnf install -y jq", "No match for argument", 1, config=config)
        finally:
            os.seteuid(user)
    assert (said, unconfirmed) == ("[environment] dnf: not root, and no sudo.", None)


def test_what_check_is_sure_of_when_jaato_cuts_the_errors(told):
    line = "echo start; ls " + " ".join(f"absent{number}" for number in range(20)) + "; yasm"
    assert "yasm: it is not installed" in told(line)


def test_a_cd_alone_is_told_that_it_does_not_last(told, registry, tmp_path):
    write_tree(tmp_path, {"tests/a": "", ".venv/bin/activate": ""})
    for line in ("cd tests", "source .venv/bin/activate"):
        assert re.search("afresh.*&&", told(line))
        assert not rewrite_of(registry, line)


@pytest.mark.parametrize(
    ("command", "output"), [("tail -f a.txt", "old\nnew\n"), ("sleep 5", None)]
)
def test_jaato_s_timeout_reaches_the_waiting_rule(registry, tmp_path, command, output):
    write_tree(tmp_path, FILES)
    registry.expose_tool("environment", ON)
    registry.expose_tool("cli", {"workspace_root": str(tmp_path)})
    said = with_time_limit(registry, command, 1)
    assert bool(said) == (output is not None)
    if said:
        assert said.endswith("Fix: leave -f out")
        result = run_cli(registry, command.replace(" -f", ""))
        assert (result["stdout"], result["returncode"]) == (output, 0)


def with_time_limit(registry, command, seconds):
    """The hint after a turn in which cli had this limit, which it keeps."""
    from jaato_server.shared.runtime_limits import RuntimeLimits

    client = client_of(registry, tool_call={"name": "cli_based_tool", "args": {"command": command}})
    registry.get_plugin("cli").set_runtime_limits(None, RuntimeLimits(tool_timeout_seconds=seconds))
    return hint_in(*results_of_turn(client.get_session()))


@pytest.mark.parametrize("line", ["make -s", "timeout 60 sh build.sh"])
def test_a_job_that_jaato_killed_ends_in_the_background(told, registry, tmp_path, line):
    """The killed job may linger, so only one that writes to a file leaves the mark."""
    script = "sleep 1.5; test ! -f /dev/stdout || touch built\n"
    write_tree(tmp_path, {"Makefile": "all:\n\tsh build.sh\n", "build.sh": script})
    said = with_time_limit(registry, line, 1)
    assert "time limit of 1 s" in said
    assert run_cli(registry, line_after(said, line))["returncode"] == 0
    run("timeout", "30", "sh", "-c", "until test -f built; do sleep 0.1; done", cwd=tmp_path)


def test_a_loop_on_pgrep_under_jaato(told, registry):
    line = "while pgrep -f never_started; do sleep 0.2; done"
    said = with_time_limit(registry, line, 1)
    assert run_cli(registry, line_after(said, line))["returncode"] == 0


def test_a_kill_is_no_timeout_where_jaato_has_no_limit(told, tmp_path):
    write_tree(tmp_path, {"Makefile": "all:\n\t@kill -9 $$PPID\n"})
    assert told("make") is None


def test_a_server_that_jaato_moved_to_the_background(told, registry, tmp_path):
    write_tree(tmp_path, {"app.py": "import time\ntime.sleep(3)  # serve_forever()\n"})
    registry.expose_tool("background")
    registry.expose_tool("cli", {"workspace_root": str(tmp_path), "auto_background_threshold": 0.5})
    assert "goes on running in the background" in told("python3 app.py")
    assert told("timeout 9 sleep 2") is None


@pytest.mark.slow
def test_through_a_daemon(tmp_path):
    from jaato_sdk.conformance.daemon import ConformanceDaemon, echo_workspace

    os.environ.update(SHADOW, HOME=str(tmp_path), JAATO_NATIVE_PLUGIN_PATH=str(LIBRARY.parent))
    write_tree(tmp_path, FILES)
    hinted = ["echo -e 'a\\tb' | cat", "ls *.txt", "yasm | wc -l", "python3 two.py"]
    commands = [*hinted, "cat a.txt", "python3 test_sum.py"]
    for number, command in enumerate(commands):
        call = {"name": "cli_based_tool", "args": {"command": command}}
        echo_workspace(
            tmp_path,
            name=f"p{number}",
            plugins=["environment", "cli"],
            plugin_configs={
                "environment": ON,
                "permission": {"policy": {"defaultPolicy": "allow"}},
            },
            tool_call=call,
            usage=ECHO_USAGE,
        )
    with ConformanceDaemon(tmp_path) as daemon:
        results = [result_in_daemon(daemon, f"p{number}") for number in range(len(commands))]
    for command, result in zip(commands, results, strict=True):
        assert HINTS[command] in hint_in(result) if command in hinted else not hint_in(result)
    assert results[-2]["stdout"] == FILES["a.txt"]
    assert results[-1]["returncode"] == 1


def test_a_rewrite_gets_no_semicolon_that_it_does_not_need(told, registry):
    assert rewrite_of(registry, "mkdir -p x/{a,b}") == "mkdir -p x/a x/b"


def test_a_module_that_an_activated_venv_lacks(told, tmp_path):
    run(program("python3"), "-m", "venv", "--without-pip", tmp_path / ".venv")
    assert "yaml: .venv/bin/python cannot import it" in told(
        ". .venv/bin/activate && python -m yaml"
    )


def test_a_venv_that_debian_cannot_make(tree):
    library = {f"/usr/lib/python3.11/{name}": "" for name in ("os.py", "venv/__init__.py")}
    system = tree({"/usr/bin/python3": {"exe": "compiled"}, **library})
    output = "The virtual environment was not created successfully because ensurepip is not\n"
    said = hint("python3 -m venv v", output, 1, config=ON | {"sysroot": system})
    assert said.endswith("Fix: add --without-pip")


def test_a_build_whose_venv_debian_cannot_make(tree):
    library = {f"/usr/lib/python3.11/{name}": "" for name in ("os.py", "build/__init__.py")}
    programs = {f"/usr/bin/{name}": {"exe": "compiled"} for name in ("python3", "apt-get", "sudo")}
    system = tree({"/etc/os-release": "ID=debian\nVERSION_ID=12\n", **programs, **library})
    output = "The virtual environment was not created successfully because ensurepip is not\n"
    said = hint("python3 -m build", output, 1, config=ON | {"sysroot": system})
    assert said.endswith("install -y python3-venv")
