"""Cures that install a system package, followed word for word with the real apt.

Each test has an overlay of its own on the system's folders, so the machine stays as it is.
"""

import os

import pytest

from helpers import OVERLAYS, in_namespace, python, unavailable, write_tree

pytestmark = pytest.mark.slow

FOLLOWER = """
    import json, os, re, subprocess
    from jaato_environment import Environment

    line, here = os.environ["LINE"], Environment(shell="dash", workspace=".")

    def run(line):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
        done = subprocess.run(["dash", "-c", line], **options)
        return done.returncode, done.stdout

    status, output = run(line)
    assert status, "it works already"
    if "FROM_BRIEF" in os.environ:
        advice = re.search(r"Install with (.*?) NAME", here.get("brief"))[1] + " nasm"
    else:
        advice = here.hint(line, output=output, status=status).partition("Fix: ")[2]
    print(json.dumps([advice, run(advice), run(line)]))
"""


def follow(tmp_path, line, files, absent, **variables):
    """`absent` is the package that the cure must install. It is removed first, if it is here."""
    if os.getuid() != 0:
        unavailable("root, to run the real apt,")
    removal = f"dpkg --purge --force-depends {absent} >&2"
    variables |= {"LINE": line, "PATH": "/usr/sbin:/usr/bin:/sbin:/bin"}
    advice, installed, retried = python(
        FOLLOWER,
        before=in_namespace(f"{OVERLAYS}\n{removal}"),
        cwd=write_tree(tmp_path / "work", files),
        env=variables,
    )
    assert absent in advice.split()
    assert (installed[0], retried[0]) == (0, 0), (advice, installed, retried)


@pytest.mark.parametrize(
    ("line", "files", "absent"),
    [
        ("make", {"Makefile": "all:\n\tnasm -v\n"}, "nasm"),
        ("cc -c a.c", {"a.c": "#include <sys/capability.h>\n"}, "libcap-dev"),
        ("pkg-config --libs liblz4", {}, "liblz4-dev"),
    ],
)
def test_the_hint_s_install_cures_the_command(tmp_path, line, files, absent):
    follow(tmp_path, line, files, absent)


def test_the_brief_s_install_line_works(tmp_path):
    follow(tmp_path, "nasm -v", {}, "nasm", FROM_BRIEF="1")
