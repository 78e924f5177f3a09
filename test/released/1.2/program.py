"""A program written against the Python API of 1.2.0. Never adapt it to a newer package.

It runs in the workspace, and prints a label and an answer per line.
"""

import json
import pathlib

from jaato_environment import Environment


def show(label, value):
    print(label, json.dumps(value), sep="\t")


def show_hint(label, hint):
    """A hint is one line that starts with a mark. The rest is free wording."""
    show(
        label, hint and {"marked": hint.startswith("[environment] "), "one line": "\n" not in hint}
    )


here = Environment(shell="dash", workspace=".")
not_found = "sh: 1: source: not found"
show_hint("failed", here.hint("source ./env.sh", output=not_found, status=127))
show_hint("bytes", here.hint("source ./env.sh", output=not_found.encode() + b"\n\xff", status=127))
show_hint("no status", here.hint("source ./env.sh", output=not_found, status=None))
show_hint("timed out", here.hint("tail -f pnpm-lock.yaml", output="", status=None, timed_out=True))
show_hint("worked", here.hint("echo a", output="a\n", status=0))
show("fix", here.get("check", command="echo -e a")["problems"][0]["fix"] == "use printf")

for client in ("claude", "codex"):
    theirs = Environment(client=client, workspace=".")
    show(f"{client} brings", theirs.get("tools", names=["rg"])["found"])
    show(f"{client} brief", theirs.get("brief"))
show("its own shell", Environment(client="claude", shell="dash").get("shell")["current"])
try:
    Environment(client="no-such-client")
except ValueError:
    show("bad client", "ValueError")

projects = {
    "make": {"Makefile": "all:\n\ttrue\ntest:\n\ttrue\n"},
    "npm": {"package.json": '{"scripts": {"build": "true", "test": "true"}}'},
    "pip": {"pyproject.toml": '[project]\nname = "a"\ndependencies = ["pytest"]\n'},
}
for name, files in projects.items():
    folder = pathlib.Path("..", name)
    folder.mkdir()
    for file, text in files.items():
        (folder / file).write_text(text)
    show(f"{name} project", Environment(shell="bash", workspace=folder).get("workspace"))
