"""`check` on lines that are huge, deep or no shell language, and on what it may not look at."""

import os
import random

import pytest

from helpers import (
    SCRIPT,
    answer,
    command_line,
    link,
    plugin_with,
    program,
    run,
    with_interpreters,
    write_tree,
)
from jaato_environment.native import abi
from jaato_environment.native.instance import Call, Instance
from jaato_environment.native.library import Library
from test_other_platforms import CMD, composed


def check(line, shell="/bin/dash", **config):
    return answer(plugin_with(command_shell=shell, **config), "check", command=line)


def words(found):
    return [problem["word"] for problem in found["problems"]]


@pytest.mark.parametrize(
    "line",
    [
        "( " * 40 + "nope" + " )" * 40,
        "echo " + '"$(echo ' * 40 + ')"' * 40,
        "echo " + "${a:-" * 40 + "}" * 40,
        "".join(f"f{i}() {{ f{i + 1}; }}; " for i in range(40)) + "f0",
    ],
)
def test_past_the_depth_limit(line):
    found = check(line)
    assert (found["problems"], found["complete"]) == ([], False)
    assert "32 nested levels" in found["notes"][0]


def test_past_the_size_limit():
    assert "limit of 64 KiB" in check("true;" * 20_000)["error"]


@pytest.mark.parametrize(
    "line",
    [
        "; ".join(f"nope{i} || true" for i in range(300)) + "; ./last",
        "".join(f"f{i}() {{ :; }}; " for i in range(100)) + "nope",
    ],
)
def test_a_line_that_asks_too_much_is_incomplete(line):
    assert check(line) == {"problems": [], "complete": False}


def test_it_forgets_no_variable_of_a_long_line():
    many = "".join(f"variable_{i}=1; " for i in range(200))
    assert words(check("echo $RANDOM")) == ["$RANDOM"]
    assert words(check(f"{many} RANDOM=1; echo $RANDOM")) == []


def test_at_most_five_problems():
    assert words(check("; ".join(f"nope{i}" for i in range(9)))) == [f"nope{i}" for i in range(5)]


def test_any_text_gives_a_valid_answer():
    chance = random.Random(1)
    pieces = [*"\"'`$(){}[]<>|&;#\\\n \x01\u202e", "<<E", "if", "python3 -c ", "find . -exec "]
    plugin = plugin_with(command_shell="/bin/dash")
    for _ in range(2000):
        line = "".join(chance.choices(pieces, k=chance.randrange(1, 12)))
        assert isinstance(answer(plugin, "check", command=line)["problems"], list)


def test_it_tells_nothing_of_what_is_outside(tmp_path):
    work = write_tree(tmp_path / "work", {"out": link("../outside"), "m": link("../outside/m.py")})
    lines = [
        *(f"{folder}/tool" for folder in (tmp_path / "outside", "../outside", "out")),
        *("python3 m", "python3 out/m.py", "find out -name tool -exec nope {} +", "./m"),
        *("[ -f ../outside/tool ] && nope; true", "while read x; do nope; done <out/m.py"),
    ]
    before = [check(line, workspace_path=work) for line in lines]
    write_tree(tmp_path / "outside", {"tool": "", "m.py": "import secret_name"})
    assert [check(line, workspace_path=work) for line in lines] == before


def test_absolute_paths_in_the_workspace_and_on_path(tmp_path, tree):
    assert words(check(f"{tmp_path}/gone")) == [f"{tmp_path}/gone"[:100]]
    system = tree(with_interpreters({"/bin/python3": SCRIPT, "/bin/sed": SCRIPT}))
    for line, fix in {"/usr/bin/python": "use python3", "/usr/bin/sed": "use sed"}.items():
        assert check(line, sysroot=system)["problems"][0]["fix"] == fix


def test_a_dot_on_path_may_supply_any_file(tmp_path):
    write_tree(tmp_path, {"lib": "", "bin/lib": ""})
    assert words(check(". lib")) == [". file"]
    for path in (f"{tmp_path}/bin", "bin"):
        os.environ["PATH"] = path
        assert words(check(". lib")) == []


HABITS = {
    "&&": "/bin/true && /bin/true",
    "[[ ]]": "/bin/true; [[ -d / ]]",
    "<()": "/bin/cat <(/bin/echo a)",
    "<<<": "/bin/cat <<< a",
    "heredoc": "/bin/cat <<E\na && b\nE\n",
    "source": "source /dev/null",
    "$()": "/bin/echo $(/bin/echo a)",
}


@pytest.mark.parametrize("name", ["fish", "tcsh", "nu", "pwsh"])
def test_the_habits_that_a_foreign_shell_refuses(name):
    shell = program(name)
    unsupported = answer(plugin_with(command_shell=shell), "shell")["unsupported"]
    for habit, line in HABITS.items():
        found = check(line, shell)
        assert (words(found), found["complete"]) == ([habit] * (habit in unsupported), False)
        if words(found):
            env = {"HOME": ".", "POWERSHELL_TELEMETRY_OPTOUT": "1"}
            done = run(shell, "-c", line, check=False, env=env)
            assert done.stderr or done.stdout != run("bash", "-c", line, check=False).stdout, line
        assert words(check(f"/bin/echo '{line}' # {habit}", shell)) == []
    assert words(check('/bin/echo "\\" && <<< a"', shell)) == []
    assert words(check("if [[ -d / ]]; then", shell)) == ["[[ ]]"]
    assert words(check('/bin/echo \\" <<< a', shell)) == []
    assert words(check("[[ name size ]; [ a 1 ]]", shell)) == []


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("[[ -d / ]]", ["[[ ]]"]),
        ("/bin/true; if [[ -d / ]]; end", ["[[ ]]"]),
        ("PYTHONPATH=(pwd) /bin/true", []),
        ("/bin/cat <<_E\na\n_E\n", ["heredoc"]),
        ("/bin/cat <<-E\na\nE\n", ["heredoc"]),
        ("/bin/echo [[ -d ]]", []),
        ("/bin/echo elif [[ -d ]]", []),
        ("/bin/echo a=(/bin/echo b)", []),
        ("/bin/echo =(/bin/echo b)", []),
        ("/bin/echo a@b a\\ b", []),
        ("/bin/echo a@'<<<'", []),
    ],
)
def test_a_habit_counts_only_in_its_place(line, expected):
    assert words(check(line, program("fish"))) == expected
    assert bool(run("fish", "-c", line, check=False).stderr) == bool(expected)


@pytest.mark.parametrize(
    ("name", "line"), [("pwsh", "[pscustomobject]@{n=1;s=(1+2)}"), ("nu", "glob src/{a,b}")]
)
def test_a_foreign_shell_s_own_syntax_is_no_problem(name, line):
    run(program(name), "-c", line, env={"HOME": ".", "POWERSHELL_TELEMETRY_OPTOUT": "1"})
    assert words(check(line, program(name))) == []


def test_the_habits_that_cmd_refuses():
    facts = {"platform": "windows", "directory": "C:\\"}
    found = composed("check", facts, {CMD: "MZ"}, {}, command="type <<< a", command_shell=CMD)
    assert words(found) == ["<<<"]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("declare -A a; shopt -s globstar; mapfile x <f", ["declare -A", "globstar", "mapfile"]),
        ("echo a |& cat; echo ${x,,}", ["|&", "${x^^}"]),
        ("declare -a a; cat <(echo a)", []),
    ],
)
def test_the_bash_of_macos(line, expected):
    facts = {"platform": "darwin", "directory": "/"}
    files = dict.fromkeys(["/bin/bash", "/bin/cat"], "compiled")
    found = composed(
        "check", facts, files, {"PATH": "/bin"}, command=line, command_shell="/bin/bash"
    )
    assert words(found) == expected


@pytest.mark.parametrize(
    ("line", "word"),
    [("ls ~/a", "~/a"), ("ls >out", ">out"), ("ls | wc", "|"), ("echo $HOME", "$HOME")],
)
def test_a_host_that_never_starts_a_shell(line, word):
    instance = Instance(Library.named("environment"))
    found = instance.execute({"command": line}, Call(command_flags=abi.COMMANDS_NO_SHELL)).value()
    assert (words(found), "rewrite" in found) == ([word], False)


def test_a_file_that_the_line_puts_on_path(tmp_path):
    write_tree(tmp_path, {"own/x": "", "tool": SCRIPT})
    os.environ["PATH"] += f":{tmp_path}/own//"
    for line in ("cp tool own/new; new", "cd own; cp ../tool new; new", "cd own; cp x new; new"):
        assert words(check(line)) == []
    assert words(check("touch new; new")) == ["new"]


def test_just_within_the_depth_limit():
    found = check("echo " + "$(echo " * 30 + "$(nope)" + ")" * 30)
    assert (words(found), found.keys()) == (["nope"], {"problems"})


def test_a_path_past_its_limit_gets_a_note():
    os.environ["PATH"] = ":".join(f"/absent/{number}" for number in range(4100))
    found = check("nope")
    assert (found["problems"], found["complete"]) == ([], False)
    assert "4096 entries" in found["notes"][0]


def test_python_code_that_was_not_read_is_incomplete(tmp_path):
    write_tree(tmp_path, {"big.py": "#" * 300_000 + "\nimport nope\n", "own.py": "import nope\n"})
    for line in ("python3 big.py", "python3 -c 'import own'", "python3 -m own"):
        assert check(line) == {"problems": [], "complete": False}


def test_a_folder_is_listed_once_for_a_call(tmp_path):
    work, log = write_tree(tmp_path / "work", {"a.py": ""}), tmp_path / "log"
    line = "python3 -c 'import os' | " * 50 + "cat"
    run(program("strace"), "-fo", log, "-e", "openat", *command_line("check", line), cwd=work)
    assert 0 < log.read_text().count(f'"{work}", O_RDONLY') < 5


def test_a_subscript_of_pipestatus_is_no_silent_problem():
    line = "true | true; echo ${PIPESTATUS[0]}"
    assert "Bad substitution" in run(program("dash"), "-c", line, check=False).stderr
    (problem,) = check(line)["problems"]
    assert (problem["word"], "silent" in problem) == ("$PIPESTATUS", False)


@pytest.mark.parametrize(
    ("shell", "line", "fix"),
    [
        ("dash", "echo {1..15}", "use $(seq 1 15)"),
        ("dash", "name=a; echo ${name^^}", 'use printf %s "$name" | tr a-z A-Z'),
        ("zsh", "run='echo hi'; $run", "use ${=run}"),
    ],
)
def test_a_fix_is_in_the_command_s_own_words(shell, line, fix):
    assert check(line, program(shell))["problems"][0]["fix"] == fix
