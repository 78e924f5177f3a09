"""A rewrite must do under dash what the line does under bash."""

import random
import shutil

import pytest

from helpers import answer, plugin_with, program, run, write_tree

FILES = {"a.txt": "a\n", "b.txt": "b\n", "s.sh": "X=1\n", "t.sh": "echo ${A-unset}\n"}
WORDS = [
    *("a", "3", "'a b'", "'a\\tb'", "'\\x41'", "'%s'", "-n", "''", "$X", '"$X"', '"${R}hi"'),
    *("{a,b}", "x{1..3}", "{1..3}", "{1..30}", "{01..3}", "{#fff,#000}", "{,a}", "{a,b}{c,d}"),
    *("'q'{a,b}", "*.txt", "[^a].txt", "*.{txt,sh}", "$(<a.txt)", "{3..1}", "{a..c}"),
]
COMMANDS = [
    *("echo {} {}", "echo -e {}", "echo -ne {}", "echo {}>o", "echo {}&>o", "echo {} &>>o"),
    *("echo {} >&o", "seq 3&>o", "echo {}|&cat", "for i in {}; do printf x%s $i; done"),
    *("[[ {} == {} ]] && echo same", "[[ -f {} ]] || echo none", "function f {{ echo {}; }}; f"),
    *("[[ -s a.txt ]] && echo {}", "[[ -d b.txt ]] || echo {}"),
    *("source s.sh", "source ./t.sh", "A=1 source ./t.sh; echo $A", "IFS=:", "X='1 2'"),
    *('for f in s*.sh; do source "$f"; done', "R='\\x1b[31m'", "[ a == a ] && echo yes"),
]
ONCE_WRONG = [
    'for f in *.sh; do source "$f"; done',
    "seq 3&>o",
    "echo {1..3}>o",
    "R='\\x1b[31m'; echo -e \"${R}hi\"",
    "echo {#fff,#000}",
    "IFS=:; for i in {1..100}; do echo x; done",
    "A=1 source ./s.sh; echo $A",
    "echo -e a; ls [^a].txt",
    "echo -e a; echo 'a\\tb'",
    "[[ -d b.txt ]] || echo {a,b}{c,d}",
]


def effect(shell, line, folder):
    shutil.rmtree(folder, ignore_errors=True)
    done = run(program(shell), "-c", line, cwd=write_tree(folder, FILES), check=False)
    files = {file.name: file.read_bytes() for file in folder.iterdir()}
    return done.returncode == 0, done.stdout, files


def compare(lines, top):
    """How many lines got a rewrite, and the rewrites that do something else."""
    plugin = plugin_with(command_shell=program("dash"), workspace_path=write_tree(top / "w", FILES))
    rewrites = {line: answer(plugin, "check", command=line).get("rewrite") for line in lines}
    rewrites = {line: rewrite for line, rewrite in rewrites.items() if rewrite}
    return len(rewrites), {
        line: rewrite
        for line, rewrite in rewrites.items()
        if effect("dash", rewrite, top / "run") != effect("bash", line, top / "run")
    }


def test_the_lines_that_are_easy_to_get_wrong(tmp_path):
    assert compare(ONCE_WRONG, tmp_path)[1] == {}


@pytest.mark.parametrize("seed", [1, 2])
def test_random_harmless_lines(seed, tmp_path):
    chance = random.Random(seed)

    def line():
        commands = chance.choices(COMMANDS, k=chance.randint(1, 3))
        return "; ".join(each.format(*chance.choices(WORDS, k=2)) for each in commands)

    count, wrong = compare([line() for _ in range(1000)], tmp_path)
    assert wrong == {}
    assert count > 150
