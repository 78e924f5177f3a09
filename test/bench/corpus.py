"""Measure `check` on a file of one-line commands: corpus.py FILE [--list KIND].

The lines are only parsed, by `check`, `bash -n` and `dash -n`. None is run.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

from jaato_environment import create_plugin


def accepts(shell, line):
    # -n reads the line and runs nothing.
    done = subprocess.run([shell, "-n"], input=f"{line}\n", capture_output=True, text=True)
    return done.returncode == 0


def answers(shell, lines):
    plugin = create_plugin()
    with tempfile.TemporaryDirectory() as workspace:
        plugin.initialize({"workspace_path": workspace, "command_shell": shell})
        execute = plugin.get_executors()["get_environment"]
        return {line: json.loads(execute({"command": line})) for line in lines}


def problems(answer, kind):
    return [problem for problem in answer["problems"] if problem["kind"] == kind]


def share(part, whole):
    return f"{len(part)} of {len(whole)} ({len(part) / max(len(whole), 1):.1%})"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("--list", metavar="KIND", help="also print each problem of this kind")
    options = parser.parse_args()
    lines = [line for line in options.file.read_text("utf-8").split("\n") if line.strip()]
    bash, dash = (shutil.which(name) or sys.exit(f"install {name}") for name in ("bash", "dash"))
    said = {"bash": answers(bash, lines), "dash": answers(dash, lines)}

    valid = [line for line in lines if accepts(bash, line)]
    # bash -n does not read the script of an inner `sh -c`, whose problems name that shell.
    false_alarms = [
        line
        for line in valid
        if any(each["why"].startswith("bash ") for each in problems(said["bash"][line], "syntax"))
    ]
    only_bash = [line for line in valid if not accepts(dash, line)]
    missed = [line for line in only_bash if not problems(said["dash"][line], "syntax")]
    caught = [line for line in only_bash if line not in missed]
    for label, wrong in (("false alarm", false_alarms), ("missed", missed)):
        for line in wrong:
            print(f"{label}: {line}")
    print(f"bash: a syntax problem in {share(false_alarms, valid)} that bash -n accepts")
    print(f"dash: a syntax problem in {share(caught, only_bash)} that only dash -n rejects")
    for shell, by_line in said.items():
        complete = [line for line in lines if by_line[line].get("complete", True)]
        kinds = Counter(each["kind"] for line in lines for each in by_line[line]["problems"])
        print(f"{shell}: {share(complete, lines)} complete; problems: {dict(kinds)}")
        for line in lines:
            for problem in problems(by_line[line], options.list):
                print(f"{shell}\t{problem['word']}\t{problem['why']}\t{line}")
    return 1 if false_alarms else 0


if __name__ == "__main__":
    sys.exit(main())
