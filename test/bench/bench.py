"""Runs every measurement, each in a process of its own: bench.py C_BENCH.

docs/performance.md gives the method.
"""

import importlib
import json
import os
import re
import shlex
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from commands import SHAPES
from timing import BASE_ASPECTS, medians

PROJECT = Path(__file__).resolve().parents[2]
FIRST_RELEASE = "14a7b9c"
DEBIANS_PATH = "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"


def measure(*words, under_shell=False, **variables):
    """Call MODULE.FUNCTION with arguments in a new process and an empty folder."""
    command = [sys.executable, os.path.abspath(__file__), "--measure", *words]
    if under_shell:
        command = ["/bin/sh", "-c", shlex.join(command) + "; exit $?"]
    environment = {k: v for k, v in os.environ.items() if not k.startswith("JAATO_")}
    environment |= {"PATH": DEBIANS_PATH, **variables}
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


def report_aspects(first, repeated, c_bench):
    import jaato_environment

    library = jaato_environment.create_plugin().library.path
    lines = subprocess.check_output(
        [c_bench, library, *BASE_ASPECTS], text=True, env={"PATH": DEBIANS_PATH}
    )
    from_c = dict(map(str.split, lines.splitlines()))
    print("| µs | First: built-in | This plugin | Repeated: built-in | This plugin | From C |")
    print("|---|--:|--:|--:|--:|--:|")
    for name in BASE_ASPECTS:
        times = [*first[name], *repeated[name], float(from_c[name])]
        print(f"| `{name}` |", " | ".join(f"{time:.0f}" for time in times), "|")
    print(f"\njaato's own reports take {first['conversation'][2]:.0f} µs of the conversation.")
    theirs, ours = first["page faults"]
    print(f"A first `cwd` takes {ours:.0f} page faults, against the built-in's {theirs:.0f}.\n")


def report_calls(first, repeated):
    speed_row("A conversation", first["conversation"], 3)
    slowest = max(BASE_ASPECTS, key=lambda name: first[name][1] / first[name][0])
    lag = first[slowest][1] / first[slowest][0]
    row("The slowest first call", f"`{slowest}`, {lag:.1f}x the time", "2x", lag <= 2)
    mean = statistics.geometric_mean(repeated[n][0] / repeated[n][1] for n in BASE_ASPECTS)
    row("Repeated calls, geometric mean", f"{mean:.2f}x", "1x", mean >= 1)
    with tempfile.TemporaryDirectory() as old:
        source = subprocess.check_output(["git", "-C", PROJECT, "archive", FIRST_RELEASE])
        subprocess.run(["tar", "-xC", old], input=source, check=True)
        subprocess.run(["make", "-sj2", "-C", old], check=True, stdout=subprocess.DEVNULL)
        version, before = measure("calls.four_names", JAATO_NATIVE_PLUGIN_PATH=f"{old}/build")
    _, now = measure("calls.four_names")
    speed_row(f"`tools` with four names, against version {version}", (before, now), 10)
    for name, share in (("all bytes", 1), ("schema bytes", 0.8)):
        theirs, ours = repeated[name]
        figure = f"{ours / theirs:.2f} ({ours} against {theirs})"
        row(name.capitalize(), figure, share, ours <= theirs * share)
    for when, times in measure("calls.brief_and_workspace").items():
        speed_row(f"`brief` and `workspace` against a shell line, {when}", times, 10)


def growth_row(what, usual, tenfold, unit):
    figure = f"{tenfold / usual:.1f}x ({usual:.0f} to {tenfold:.0f} {unit})"
    row(what, figure, "10x", tenfold <= usual * 10)


def peak_heap(c_bench, line):
    """The most bytes that a C host has allocated while it judges the line, by valgrind's DHAT."""
    import jaato_environment

    library = jaato_environment.create_plugin().library.path
    command = [shutil.which("valgrind"), "--tool=dhat", "--dhat-out-file=/dev/null", c_bench]
    command += [library, json.dumps({"command": line})]
    done = subprocess.run(command, env={"PATH": DEBIANS_PATH}, capture_output=True, text=True)
    return int(re.search(r"At t-gmax: ([\d,]+) bytes", done.stderr)[1].replace(",", ""))


def report_commands(c_bench):
    speed_row("`check` against ShellCheck", measure("commands.beside_shellcheck"), 50)
    for name, times in measure("commands.time_by_size").items():
        growth_row(f"Time of `check` for ten times the {name}", *times, "µs")
        sizes = [peak_heap(c_bench, SHAPES[name](scale)) / 1024 for scale in (1, 10)]
        growth_row(f"Its peak memory for ten times the {name}", *sizes, "KiB")


def report_hints():
    for command, (running, hinting) in measure("hints.after_success").items():
        figure = f"{hinting / running:.1%} ({hinting:.0f} of {running:.0f} µs)"
        row(f"Hints, added to `{command.replace('|', '¦')}`", figure, "2%", hinting <= running / 50)
    for what, (listing, hinting) in measure("hints.after_failure").items():
        figure = f"{hinting / listing:.2f} ({hinting:.0f} against {listing:.0f} µs)"
        row(f"A hint for {what}, of `ls -R`", figure, 1, hinting < listing)
    for outcome, most in (("success", 2), ("failure", 3)):
        copying, hooking = measure("hints.hook", outcome)
        figure = f"{hooking / copying:.2f} ({hooking:.0f} against {copying:.0f} µs)"
        row(f"The hook after a {outcome}, of `cat`", figure, most, hooking <= copying * most)


def report_footprint():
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


def report(c_bench):
    first = measure("calls.first_calls")
    # Under a shell the built-in finds its answer at once, so this is the harder comparison.
    repeated = measure("calls.repeated_calls", under_shell=True)
    report_aspects(first, repeated, c_bench)
    print("| Measure | Figure | Target | |\n|---|---|---|---|")
    report_calls(first, repeated)
    report_commands(c_bench)
    report_hints()
    report_footprint()


if __name__ == "__main__":
    if sys.argv[1] == "--measure":
        module, function = sys.argv[2].split(".")
        print(json.dumps(getattr(importlib.import_module(module), function)(*sys.argv[3:])))
    else:
        report(sys.argv[1])
