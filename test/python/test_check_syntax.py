"""Every row of check's syntax tables, on each real shell: the faulty line, and its fix."""

import os
import re
import subprocess

import pytest

from helpers import answer, plugin_with, program, rows_of, run, write_tree

SHELLS = ["dash", "ash", "bash", "zsh", "ksh", "mksh"]
UTILITIES = """awk bash cat cut date echo expr find head id ls nohup od printf sed seq sh sleep
    timeout tr true uname wc xargs"""
FILES = {"f": "one\n", "lib": "x=1\n", "d/g": ""}

# The row's word: what the line should print, the line, and the line as the row's fix writes it.
# fmt: off
LINES = {
    "[[ ]]": ("y", "[[ -f f ]] && echo y", "[ -f f ] && echo y"),
    "(( ))": ("2", "i=1; (( i += 1 )) && echo $i", "i=1; i=$((i + 1)); echo $i"),
    "for (( ))": ("0", "for ((i=0; i<1; i++)); do echo $i; done",
                  "for i in $(seq 0 0); do echo $i; done"),
    "function": ("y", "function g { echo y; }; g", "g() { echo y; }; g"),
    "a-b()": ("y", "a-b() { echo y; }; a-b", "a_b() { echo y; }; a_b"),
    "select": ("a", "echo 1 | { select x in a; do echo $x; break; done; }",
               "echo 1 | { read n; case $n in 1) echo a;; esac; }"),
    "time ( )": ("y", "time (echo y)", "s=$(date +%s); echo y"),
    ";&": ("a\nb", "case 1 in 1) echo a ;& 2) echo b ;; esac",
           "case 1 in 1) echo a; echo b ;; esac"),
    ";;&": ("a\nb", "case 1 in 1) echo a ;;& *) echo b ;; esac",
            "case 1 in 1) echo a ;; esac; case 1 in *) echo b ;; esac"),
    "arrays": ("a b", 'x=(a b); echo "${x[@]}"', 'set -- a b; echo "$@"'),
    "arrays|element": ("a", "x[1]=a && echo a", "set -- a && echo a"),
    "arrays|subscript": ("a", 'x=a; echo "${x[@]}"', 'set -- a; echo "$@"'),
    "${ }": ("${d[0]}", 'echo "${d[0]}"', 'echo "\\${d[0]}"'),
    "+=": ("a b", "x=a; x+=' b' && echo $x", 'x=a; x="$x b"; echo $x'),
    "<()": ("y", "cat <(echo y)", "echo y | cat"),
    "<<<": ("y", "cat <<< y", "printf '%s\\n' y | cat"),
    "&>": ("", "ls absent &>o; wait; test -s o", "ls absent >o 2>&1; test -s o"),
    "&>>": ("", "ls absent &>>o; wait; test -s o", "ls absent >>o 2>&1; test -s o"),
    ">&file": ("y", "echo y >&o && cat o", "echo y >o 2>&1 && cat o"),
    "|&": ("1", "ls absent |& wc -l", "ls absent 2>&1 | wc -l"),
    "{name}>": ("y", "exec {n}>o && echo y >&$n && cat o", "exec 3>o && echo y >&3 && cat o"),
    "10>": ("y", "exec 200>o && echo y", "exec 9>o && echo y"),
    "$'...'": ("a\tb", "printf %s $'a\\tb'", "printf %s \"a$(printf '\\t')b\""),
    "!(pattern)": ("d/g", "ls d/!(x)", "find d -type f ! -name x"),
    "${x:1:2}": ("bc", "x=abcd; echo ${x:1:2}", 'x=abcd; printf %s "$x" | cut -c 2-3'),
    "${x/a/b}": ("cb", "x=ca; echo ${x/a/b}", "x=ca; echo ${x%a}b"),
    "${x^^}": ("A", "x=a; echo ${x^^}", 'x=a; printf %s "$x" | tr a-z A-Z'),
    "${!x}": ("1", "y=1; x=y; echo ${!x}", 'y=1; x=y; eval "value=\\$$x"; echo $value'),
    "${x@Q}": ("'a b'", "x='a b'; echo ${x@Q}", "x='a b'; echo $x | sed \"s/.*/'&'/\""),
    "$(<file)": ("one", "echo $(<f)", "echo $(cat f)"),
    "**": ("1024", "echo $((2**10))", "awk 'BEGIN { print 2^10 }'"),
    "++": ("2", "i=1; : $((i++)); echo $i", "i=1; i=$((i + 1)); echo $i"),
    "16#ff": ("255", "echo $((16#ff))", "echo $((0xff))"),
    "{a,b}": ("xa xb", "echo x{a,b}", "echo xa xb"),
    "{1..3}": ("1 2 3", "echo {1..3}", "echo $(seq 1 3)"),
    "$RANDOM": ("1", "echo $RANDOM | wc -w", "od -An -N2 -tu2 /dev/urandom | wc -w"),
    "$SECONDS": ("1", "echo $SECONDS | wc -w", "date +%s | wc -w"),
    "$UID": ("1", "echo $UID | wc -w", "echo $(id -u) | wc -w"),
    "$EUID": ("1", "echo $EUID | wc -w", "echo $(id -u) | wc -w"),
    "$HOSTNAME": ("1", "echo $HOSTNAME | wc -w", "echo $(uname -n) | wc -w"),
    "$OSTYPE": ("1", "echo $OSTYPE | wc -w", "echo $(uname -s) | wc -w"),
    "$PIPESTATUS": ("1", "false | cat; echo $PIPESTATUS", "false >o; s=$?; cat o; echo $s"),
    "$BASH_REMATCH": ("b", "[[ abc =~ b ]]; echo $BASH_REMATCH", "expr abc : 'a\\(b\\)'"),
    "source": ("1", "source ./lib && echo $x", ". ./lib && echo $x"),
    "declare": ("1", "declare x=1 && echo $x", "x=1 && echo $x"),
    "typeset": ("1", "typeset x=1 && echo $x", "x=1 && echo $x"),
    "local": ("1", "g() { local x=1 && echo $x; }; g", "g() { typeset x=1 && echo $x; }; g"),
    "let": ("2", "let x=1+1 && echo $x", "x=$((1 + 1)) && echo $x"),
    "pushd": ("g", "pushd d >o && ls", "(cd d && ls)"),
    "popd": ("", "pushd d >o && popd >../o", "(cd d && true)"),
    "shopt": ("d/g", "shopt -s nullglob && ls d/*", "find d -type f"),
    "mapfile": ("", "mapfile x <f", "while IFS= read -r line; do :; done <f"),
    "readarray": ("", "readarray x <f", "while IFS= read -r line; do :; done <f"),
    "disown": ("", "sleep 1 >o 2>&1 & disown", "nohup true >o 2>&1 &"),
    "builtin": ("y", "builtin echo y", "command echo y"),
    "compgen": ("f", "compgen -f f", "ls f"),
    "time": ("y", "time echo y", "s=$(date +%s); echo y"),
    "read -a": ("", "read -a x <f", "read -r first rest <f"),
    "read -n": ("o", "read -n 1 x <f && echo $x", "head -c 1 f"),
    "read -d": ("o", "read -d n x <f && echo $x", "printf 'o\\0' | xargs -0"),
    "read -t": ("one", "read -t 5 x <f && echo $x", "timeout 5 head -n 1 <f"),
    "read -s": ("one", "read -s x <f && echo $x", "read x <f && echo $x"),
    "printf -v": ("y", "printf -v x y && echo $x", "x=$(printf y) && echo $x"),
    "export -f": ("y", "g() { echo y; }; export -f g && bash -c g", "echo 'echo y' >s; sh s"),
    "local -a": ("y", "g() { local -a x && echo y; }; g", 'g() { set -- y; echo "$@"; }; g'),
    "type -t": ("file", "type -t sed", "command -v sed >o && echo file"),
    "type -P": ("1", "type -P sed >o && wc -w <o", "command -v sed | wc -w"),
    "wait -n": ("", "sleep 0.2 & wait -n", "true & wait $!"),
    "echo -e": ("a\tb", "echo -e 'a\\tb'", "printf 'a\\tb\\n'"),
    "==": ("y", "[ a == a ] && echo y", "[ a = a ] && echo y"),
    "==|word": ("===", "echo ===", "echo '==='"),
    "[ -v ]": ("y", "x=1; [ -v x ] && echo y", 'x=1; [ -n "${x+set}" ] && echo y'),
    "pipefail": ("y", "set -o pipefail; echo y | cat", "echo y >o && cat o"),
    "trap ERR": ("y", "trap 'echo y' ERR && false; true",
                 "set -e; trap '[ $? = 0 ] || echo y; exit 0' EXIT; false"),
    "SIGTERM": ("y", "trap : SIGTERM && echo y", "trap : TERM && echo y"),
    "printf %q": ("a", "printf %q a", "printf %s a"),
    "printf \\x": ("A", "printf '\\x41'", "printf '\\101'"),
    "read": ("", "read <f", "read -r line <f"),
    ". file": ("1", ". lib; echo $x", ". ./lib; echo $x"),
    "* ? [ ]": ("", "find d -name *.none", "find d -name '*.none'"),
    "status=": ("1", "status=1; echo $status", "code=1; echo $code"),
    "${a[0]}": ("p", "a=(p q); echo ${a[0]}", "a=(p q); echo ${a[1]}"),
    "$name:x": ("a:latest", "x=a; echo $x:latest", "x=a; echo ${x}:latest"),
    "$words": ("a\nb", "words='a b'; for w in $words; do echo $w; done",
               "words='a b'; for w in ${=words}; do echo $w; done"),
}
# fmt: on
ONLY_IN_BASH_3 = {"declare -A", "declare -n", "local -A", "echo -n", "globstar"}
BY_VERSION = {"pipefail", "$'...'", "printf \\x"}  # A new dash has these.
# These shells give the words a meaning of their own, so a line with them may be right.
UNTOLD = {
    "!(pattern)": ["zsh"],
    "|&": ["ksh", "mksh"],
    "${ }": ["bash", "ksh", "mksh"],
    "a-b()": ["ash"],  # BusyBox 1.37 takes it.
    "${!x}": ["ksh", "mksh"],
    "builtin": ["ksh"],
    "disown": ["ksh"],
    "printf -v": ["mksh"],
    "type -t": ["ash"],
}


def words_in_the_tables():
    builtins = {name for (names,) in rows_of("builtins") for name in names.split()}
    return {word for (word,) in rows_of("syntax")} | builtins


def row_of(key):
    return re.sub(r"\|[a-z]+$", "", key)


class Shell:
    def __init__(self, name, top):
        links = {each: program(each) for each in UTILITIES.split()}
        links[name] = program("busybox" if name == "ash" else name)
        folder = write_tree(top / "bin", {each: {"link": path} for each, path in links.items()})
        os.environ["PATH"] = str(folder)
        self.path, self.work = folder / name, top / "work"
        self.plugin = plugin_with(command_shell=self.path, workspace_path=self.work)

    def problems(self, line):
        write_tree(self.work, FILES)
        (self.work / "o").unlink(missing_ok=True)
        return answer(self.plugin, "check", command=line)["problems"]

    def run(self, line):
        options = {"cwd": self.work, "input": "", "capture_output": True, "text": True}
        done = subprocess.run([self.path, "-c", line], timeout=60, **options)
        return done.returncode, done.stdout.rstrip("\n")


def test_each_row_has_a_line():
    assert words_in_the_tables() == {*map(row_of, LINES)} | ONLY_IN_BASH_3


@pytest.mark.parametrize("key", LINES)
def test_a_row_on_each_real_shell(key, tmp_path):
    output, faulty, fixed = LINES[key]
    wrong, lacking = {}, []
    for name in SHELLS:
        shell = Shell(name, tmp_path / name)
        problems = shell.problems(faulty)
        status, printed = shell.run(faulty)
        if problems and (status, printed) == (0, output):
            wrong[name] = f"false alarm: {problems}"
        elif not problems and (status, printed) != (0, output) and name not in UNTOLD.get(key, []):
            wrong[name] = f"missed: {status} {printed!r}"
        if row_of(key) in [problem["word"] for problem in problems]:
            lacking.append(name)
            if shell.problems(fixed) or shell.run(fixed) != (0, output):
                wrong[name] = f"the fix fails: {shell.problems(fixed)} {shell.run(fixed)}"
    assert wrong == {}
    assert lacking or key in BY_VERSION


@pytest.mark.parametrize("name", SHELLS)
def test_no_built_in_is_called_missing(name, tmp_path):
    listings = [("bash", "compgen -b"), ("zsh", "print -l ${(k)builtins}"), ("ksh", "builtin")]
    names = {
        word for shell, line in listings for word in run(program(shell), "-c", line).stdout.split()
    }
    shell = Shell(name, tmp_path)
    called_missing = [
        each
        for each in sorted(names)
        if each.isalpha() and any(p["word"] == each for p in shell.problems(f"{each} x"))
    ]
    assert shell.run(f"for each in {' '.join(called_missing)}; do command -v $each; done")[1] == ""
