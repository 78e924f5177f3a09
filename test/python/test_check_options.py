"""Every row of the option table, on the real programs. macOS's rows run on composed facts."""

import os
import shutil
import subprocess

import pytest

from helpers import answer, plugin_with, program, rows_of, write_tree
from jaato_environment.native.instance import Instance
from jaato_environment.native.library import Library
from test_other_platforms import PATH, macos

ROWS = [(name, option, flavors.split()) for name, option, flavors in rows_of("option")]
A_DAY_AGO = "-d @$(($(date +%s)-86400))"

# For each row: a line that has the fault, and the line that its fix leads to.
LINES = {
    "grep -P": (r"grep -oP 'f\d' f", "grep -oE 'f[0-9]' f"),
    "grep --perl-regexp": (r"grep --perl-regexp 'f\d' f", "grep -E 'f[0-9]' f"),
    "grep --include": ("grep -r --include=f f1 .", "find . -name f -exec grep -H f1 {} +"),
    "grep --exclude": (
        "grep -r --exclude=g f1 .",
        "find . -type f ! -name g -exec grep -H f1 {} +",
    ),
    "grep --exclude-dir": (
        "grep -r --exclude-dir g f1 .",
        "find . -name g -prune -o -type f -exec grep -H f1 {} +",
    ),
    "grep --only-matching": ("grep f1 f --only-matching", "grep f1 f -o"),
    "grep --line-buffered": ("grep --line-buffered f1 f", "grep f1 f"),
    "sed -z": (r"sed -z 's/\n/,/' f", r"sed -e :a -e '$!N;$!ba' -e 's/\n/,/' f"),
    "sed -s": ("sed -ns 1p f", "sed -n 1p f"),
    "sed -u": ("sed -u p f", "sed p f"),
    "sed -i": ("sed -i '' s/f/g/ f", "sed -i s/f/g/ f"),
    "find -printf": ("find f -printf %f", r"find f -exec basename {} \;"),
    "find -newermt": ("find . -newermt 2020-01-01", "find . -mtime -7"),
    "find -delete": ("find f -delete", "find f -exec rm {} +"),
    "find -regextype": ("find . -regextype posix-extended -regex ./f", "find . | grep -E f"),
    "find -iregex": ("find . -iregex ./F", "find . -iname F"),
    "find -execdir": ("find f -execdir true {} +", "find f -exec true {} +"),
    "find -readable": ("find f -readable", r"find f -exec test -r {} \; -print"),
    "xargs -d": ("xargs -d , echo <f", r"tr , '\0' <f | xargs -0 echo"),
    "xargs -L": ("xargs -L1 echo <f", "xargs -I {} echo {} <f"),
    "xargs --max-args": ("xargs --max-args=1 echo <f", "xargs -n 1 echo <f"),
    "date -d": ("date -d yesterday", f"date {A_DAY_AGO}"),
    "date --date": ("date --date='2 days ago'", f"date {A_DAY_AGO}"),
    "date -v": ("date -v-1d", f"date {A_DAY_AGO}"),
    "date -j": ("date -j -f %F 2020-01-02", "date -d 2020-01-02"),
    "touch -d": ("touch -d '1 hour ago' f", f"touch {A_DAY_AGO} f"),
    "stat -f": ("stat -f %z f", "stat -c %s f"),
    "stat --format": ("stat --format=%s f", "stat -c %s f"),
    "stat --printf": ("stat --printf=%s f", "stat -c %s f"),
    "du --max-depth": ("du --max-depth=1", "du -d 1"),
    "sort --version-sort": ("sort --version-sort f", "sort -V f"),
    "sort --numeric-sort": ("sort --numeric-sort f", "sort -n f"),
    "cut --complement": ("cut --complement -c1 f", "cut -c2- f"),
    "ls --time-style": ("ls -l --time-style=iso", "ls -l --full-time"),
    "diff --side-by-side": ("diff --side-by-side f f", "diff -u f f"),
    "diff -y": ("diff -y f f", "diff -u f f"),
    "awk -i": ("awk -i inplace 1 f", "awk 1 f >g && mv g f"),
    "awk gensub": ("""awk '{ print gensub(/f/, "g", 1) }' f""", """awk '{ sub(/f/, "g") } 1' f"""),
    "awk asort": ("awk '{ a[NR] = $0; asort(a) }' f", "awk 1 f | sort"),
    "awk asorti": ("awk '{ a[$0]; asorti(a) }' f", "awk 1 f | sort"),
    "awk strtonum": ("awk '{ print strtonum($1) }' f", "awk '{ print $1 + 0 }' f; printf %d 0x1f"),
    "awk patsplit": ("awk '{ patsplit($0, a, /f/) }' f", "awk '{ match($0, /f/) }' f"),
    "awk (match array)": (
        "awk 'match($0, /(f),?/, m) { print m[1] }' f",
        "awk 'match($0, /f/) { print substr($0, RSTART, RLENGTH) }' f",
    ),
}
MACOS_LINES = {
    "cat -A": ("cat -A f", "cat -vet f"),
    "sed -i": ("sed -i s/f/g/ f", "sed -i '' s/f/g/ f"),
    "sed (a text)": ("sed '/f/a new' f", "sed '/f/a\\\nnew' f"),
    "find -executable": ("find . -executable", "find . -perm -u+x"),
    "find (no path)": ("find -name f", "find . -name f"),
    "date -d": ("date -d @1", "date -r 1"),
    "date --date": ("date --date=now", "date -v-1d"),
    "stat -c": ("stat -c %s f", "stat -f %z f"),
    "stat --format": ("stat --format %s f", "stat -f %z f"),
}
LOOK_WRONG = [
    "grep -c -e -P -e f f",
    "grep -cvf f -- -P f; true",
    "grep -ceP f; true",
    "find . -name -printf",
    r"find f -exec echo -delete {} \;",
    "xargs echo -d -L <f",
    "sed -i '' f",
    "sed -n -e 's/-z//p' f",
    "stat -f -c %T .",
    "date -d 2020-01-02 +'%F, a day ago'",
    "date -Iseconds",
    """awk '{ print "asort(a)" } /x{1,2}asort(a)/ # strtonum(1)' f""",
    "awk '{ match($0, /a,b/); print 4 / 2, substr($0, match($0, /f/), 1) }' f",
    "awk -v x='asort(a)' 1 f",
]


def binary_of(flavor, name):
    if name == "awk":
        awks = {"gnu": "gawk", "busybox": "busybox", "bsd": "original-awk"}
        return program(awks.get(flavor, "mawk"))
    return program(flavor if flavor in ("busybox", "toybox") else name)


def flavors_of(name, bits):
    words = {bit.split("_")[-1] for bit in bits}
    return sorted(words if name == "awk" else words - {"bsd"})


@pytest.fixture
def machine(tmp_path):
    """Put one flavor of a program first on PATH. Gives a judge of lines, and a runner."""

    def set_up(flavor, name):
        write_tree(tmp_path, {f"bin/{name}": {"link": binary_of(flavor, name)}})
        os.environ["PATH"] = f"{tmp_path}/bin:/usr/bin:/bin"
        work = write_tree(tmp_path / "work", {"f": "f1\nb2\n"})
        plugin = plugin_with(command_shell=program("dash"), workspace_path=work)

        def works(line):
            copy = shutil.copytree(work, tmp_path / "copy")
            done = subprocess.run(line, shell=True, cwd=copy, input=b"", capture_output=True)
            shutil.rmtree(copy)
            return done.returncode == 0

        return lambda line: answer(plugin, "check", command=line), works

    return set_up


@pytest.mark.parametrize(
    ("name", "option", "flavor", "by_build"),
    [
        (name, option, flavor, "some_busybox" in bits)
        for name, option, bits in ROWS
        for flavor in flavors_of(name, bits)
    ],
)
def test_a_row_on_the_real_program(machine, name, option, flavor, by_build):
    check, works = machine(flavor, name)
    faulty, fixed = LINES[f"{name} {option}"]
    verdict = check(faulty)
    found = [(problem["kind"], problem["word"]) for problem in verdict["problems"]]
    assert found == ([] if by_build and works(faulty) else [("option", f"{name} {option}")])
    assert not (found and works(faulty))
    assert verdict.get("rewrite", fixed) == fixed
    assert (check(fixed)["problems"], works(fixed)) == ([], True)


@pytest.mark.parametrize("row", sorted(LINES.keys() - {"sed -i", "date -v", "date -j", "stat -f"}))
def test_gnu_s_own_options_raise_no_alarm(machine, row):
    check, works = machine("gnu", row.split()[0])
    assert (check(LINES[row][0])["problems"], works(LINES[row][0])) == ([], True)


@pytest.mark.parametrize("flavor", ["gnu", "busybox"])
@pytest.mark.parametrize("line", LOOK_WRONG)
def test_a_working_line_that_looks_wrong(machine, flavor, line):
    check, works = machine(flavor, line.split()[0])
    assert (check(line)["problems"], works(line)) == ([], True)


def test_gnu_s_fix_for_a_bsd_date(machine):
    check, works = machine("gnu", "date")
    assert works(check("date -v-1d")["problems"][0]["fix"].replace("use", "date"))


@pytest.mark.parametrize(
    "strings",
    [b"packed", b"BusyBox v1\0include\0\1i\0-printf\0^i::rEnze:*\0"],
    ids=["packed", "has"],
)
def test_no_claim_that_a_busybox_s_strings_do_not_prove(tree, strings):
    applets = {name: {"link": "busybox"} for name in ("grep", "find", "sed")}
    os.environ["PATH"] = str(tree({"busybox": {"exe": b"\x7fELF" + strings}, **applets}))
    line = "grep -r --include=f x .; find . -printf x; sed -z p f; grep -P x f"
    problems = answer(plugin_with(command_shell="/bin/dash"), "check", command=line)["problems"]
    assert [problem["word"] for problem in problems] == ["grep -P"]


@pytest.mark.parametrize(
    "row", [f"{name} {option}" for name, option, bits in ROWS if "bsd" in bits]
)
def test_a_row_on_a_composed_mac(row):
    faulty, fixed = (LINES | MACOS_LINES)[row]
    verdict = check_on_a_mac(faulty)
    assert [problem["word"] for problem in verdict["problems"]] == [row]
    assert verdict.get("rewrite", fixed) == fixed
    assert check_on_a_mac(fixed)["problems"] == []


def check_on_a_mac(line):
    names = "sed awk grep find xargs date stat echo tr sort basename mv cat"
    files = {f"/usr/bin/{name}": "binary" for name in names.split()}
    macos("os", files)  # Composes the facts.
    instance = Instance(Library(PATH), {"command_shell": "/bin/bash"})
    return instance.execute({"command": line}).value()
