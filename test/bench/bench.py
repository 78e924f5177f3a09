"""Runs the measurements, each in a process of its own: bench.py BUILD [GROUP...].

docs/performance.md gives the method, and has the output as its section Results.
"""

import importlib
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile

from commands import SHAPES
from timing import BASE_ASPECTS, medians

DEBIANS_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


def measure(*words, under_shell=False):
    """Call MODULE.FUNCTION with arguments in a new process and an empty folder."""
    command = [sys.executable, os.path.abspath(__file__), "--measure", *words]
    if under_shell:
        command = ["/bin/sh", "-c", shlex.join(command) + "; exit $?"]
    environment = {k: v for k, v in os.environ.items() if not k.startswith("JAATO_")}
    environment["PATH"] = DEBIANS_PATH
    with tempfile.TemporaryDirectory() as folder:
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        sys.exit(done.stderr)
    return json.loads(done.stdout.splitlines()[-1])


def row(what, figure, target, met):
    print(f"| {what} | {figure} | {target} | {'met' if met else 'MISSED'} |", flush=True)


def speed_row(what, times, least):
    theirs, ours = times[:2]
    figure = f"{theirs / ours:.1f}x ({ours:.0f} against {theirs:.0f} µs)"
    row(what, figure, f"{least}x", theirs / ours >= least)


def ratio_row(what, times, most):
    theirs, ours = times
    row(
        what,
        f"{ours / theirs:.2f} ({ours:.0f} against {theirs:.0f} µs)",
        most,
        ours <= theirs * most,
    )


def growth_row(what, usual, tenfold, unit):
    figure = f"{tenfold / usual:.1f}x ({usual:.0f} to {tenfold:.0f} {unit})"
    row(what, figure, "10x", tenfold <= usual * 10)


def c_host(build):
    return [f"{build}/test/bench", f"{build}/environment.so"]


def report_aspects(first, repeated, build):
    command = [*c_host(build), *BASE_ASPECTS]
    lines = subprocess.check_output(command, text=True, env={"PATH": DEBIANS_PATH})
    from_c = dict(map(str.split, lines.splitlines()))
    print("\n| µs | First: built-in | This plugin | Repeated: built-in | This plugin | From C |")
    print("|---|--:|--:|--:|--:|--:|")
    for name in BASE_ASPECTS:
        times = [*first[name], *repeated[name], float(from_c[name])]
        print(f"| `{name}` |", " | ".join(f"{time:.0f}" for time in times), "|")
    print(f"\njaato's own reports take {first['conversation'][2]:.0f} µs of the conversation.")
    theirs, ours = first["page faults"]
    print(f"A first `cwd` takes {ours:.0f} page faults, against the built-in's {theirs:.0f}.")


def report_calls(build):
    first = measure("calls.first_calls")
    # Under a shell the built-in finds its answer at once, so this is the harder comparison.
    repeated = measure("calls.repeated_calls", under_shell=True)
    speed_row("A conversation", first["conversation"], 3)
    for name, share in (("all bytes", 1), ("schema bytes", 0.8)):
        theirs, ours = repeated[name]
        figure = f"{ours / theirs:.2f} ({ours} against {theirs})"
        row(name.capitalize(), figure, share, ours <= theirs * share)
    for when, times in measure("calls.brief_and_workspace").items():
        speed_row(f"`brief` and `workspace` against a shell line, {when}", times, 10)
    report_aspects(first, repeated, build)


def peak_heap(build, line):
    """The most bytes that a C host has allocated while it judges the line, by valgrind's DHAT."""
    command = [shutil.which("valgrind"), "--tool=dhat", "--dhat-out-file=/dev/null"]
    command += [*c_host(build), json.dumps({"command": line})]
    done = subprocess.run(command, env={"PATH": DEBIANS_PATH}, capture_output=True, text=True)
    return int(re.search(r"At t-gmax: ([\d,]+) bytes", done.stderr)[1].replace(",", ""))


def report_check(build):
    speed_row("`check` against ShellCheck", measure("commands.beside_shellcheck"), 50)
    for name, times in measure("commands.time_by_size").items():
        growth_row(f"Time of `check` for ten times the {name}", *times, "µs")
        sizes = [peak_heap(build, SHAPES[name](scale)) / 1024 for scale in (1, 10)]
        growth_row(f"Its peak memory for ten times the {name}", *sizes, "KiB")


def report_hints(_build):
    for command, (running, hinting) in measure("hints.after_success").items():
        figure = f"{hinting / running:.1%} ({hinting:.0f} of {running:.0f} µs)"
        row(f"Hints, added to `{command.replace('|', '¦')}`", figure, "2%", hinting <= running / 50)
    for what, times in measure("hints.after_failure").items():
        ratio_row(f"A hint for {what}, of `ls -R`", times, 1)


def report_hook(build):
    cpu = os.uname().machine.replace("aarch64", "arm64")
    usual, static = f"{build}/jaato-env-hook", f"{build}/hook/{cpu}/jaato-env-hook"
    for what, hook, outcome, most in [
        ("The hook after a command that worked", usual, "success", 1.5),
        ("The hook after a failure", usual, "failure", 3),
        ("The static hook after a command that worked", static, "success", 1.2),
    ]:
        ratio_row(f"{what}, of `cat`", measure("hints.hook", hook, outcome), most)


def report_projects(_build):
    ratio_row("The brief for 200 projects, of `git status`", measure("projects.beside_git"), 2)
    for name, times in measure("projects.growth").items():
        growth_row(f"Time of the brief for ten times the {name}", *times, "µs")


def report_footprint(_build):
    discover, load, bridge = (t * 1e3 for t in medians(measure("footprint.load") for _ in range(5)))
    figure = (
        f"{load / discover:.2%} ({load:.1f} of {discover:.0f} ms, after {bridge:.1f} of imports)"
    )
    row("Load to first answer, of `discover()`", figure, "1%", load < discover / 100)
    hook, start = measure("footprint.hook_share")
    figure = f"{hook / start:.1%} ({hook:.0f} of {start:.0f} µs)"
    row("Start-up hook, of a bare Python start", figure, "5%", hook < start / 20)
    memory = measure("footprint.memory")
    row("Resident memory added by calls", f"{memory // 1024} KiB", "1 MiB", memory < 2**20)
    grown, descriptors = measure("footprint.soak")
    figure = f"{grown // 1024:+} KiB, {descriptors:+} descriptors"
    row("Gained over 100,000 calls", figure, "flat", grown < 2**17 and not descriptors)
    for name, times in measure("footprint.growth").items():
        growth_row(f"Time for ten times the {name}", *times, "µs")


GROUPS = {
    "calls": report_calls,
    "check": report_check,
    "hints": report_hints,
    "hook": report_hook,
    "projects": report_projects,
    "footprint": report_footprint,
}


def report(build, *groups):
    if unknown := [name for name in groups if name not in GROUPS]:
        sys.exit(f"There is no group {unknown[0]!r}. The groups are: {', '.join(GROUPS)}")
    for name in groups or GROUPS:
        print(f"\n### {name.capitalize()}\n\n| Measure | Figure | Target | |\n|---|---|---|---|")
        GROUPS[name](build)
    print()


if __name__ == "__main__":
    if sys.argv[1] == "--measure":
        module, function = sys.argv[2].split(".")
        print(json.dumps(getattr(importlib.import_module(module), function)(*sys.argv[3:])))
    else:
        report(*sys.argv[1:])
