"""A program written against the Python API of 1.1.0. Never adapt it to a newer package.

It runs in the workspace, and prints a label and an answer per line.
"""

import json

import jaato_environment
from jaato_environment import Environment


def show(label, value):
    print(label, json.dumps(value), sep="\t")


def raised(function, *arguments, **keywords):
    try:
        function(*arguments, **keywords)
    except Exception as error:
        return type(error).__name__
    return None


here = Environment(shell="dash", workspace=".")
show("schema", here.schema())
show("config", jaato_environment.create_plugin().get_config_schema())
show("all", dict.fromkeys(here.get(), True))
for aspect in ["shell", "workspace", "brief", "python"]:
    show(aspect, here.get(aspect))
show("tools", here.get("tools", names=["sh", "python", "no-such-tool"]))
show("modules", here.get("python", names=["json", "no_such_module"]))
for line in [
    "ls",
    "echo -e 'a\\tb'",
    "[[ -d a ]] && ls",
    "cat <<<a",
    "no-such-tool --help",
    "python3 -c 'import no_such_module'",
    "echo 'open",
]:
    show(f"check {line}", here.get("check", command=line))
for arguments in [{"aspect": "cwd"}, {"aspect": "nothing"}]:
    reply = here.execute(arguments)
    show(
        f"execute {arguments['aspect']}", {"text": json.loads(reply.text), "error": reply.is_error}
    )
show("no session", raised(here.get, "context"))
show("bad shell", raised(Environment, shell="no-such-shell"))
show("bad workspace", raised(Environment, workspace="no-such-folder"))
