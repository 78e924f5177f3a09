"""The manual's examples, against the real library."""

import json
import re
from pathlib import Path

import pytest

import systems
from helpers import (
    ASPECTS,
    BUILD,
    MUSL,
    PROJECT,
    SCRIPT,
    answer,
    elf,
    link,
    plugin_with,
    python,
    repository,
    run,
    session_with,
)

README, FIELDS, CHECK, EMBEDDING = (
    (PROJECT / name).read_text("utf-8")
    for name in ("README.md", "docs/fields.md", "docs/check.md", "docs/embedding.md")
)
EXAMPLES = dict(re.findall(r"<!-- example: (.*?) -->\n```json\n(.*?)```", FIELDS + CHECK, re.S))
INSTALLED = (
    "git wget jq make unzip timeout sudo awk grep find tar date stat ps pkill hexdump netstat"
)
LIBRARY = "os.py site.py json/__init__.py ensurepip/__init__.py EXTERNALLY-MANAGED"
POD = {
    **systems.POD,
    **{f"/usr/bin/{name}": SCRIPT for name in INSTALLED.split()},
    **{f"/usr/lib/python3.12/{name}": "" for name in LIBRARY.split()},
    "/usr/bin/python3": link("python3.12"),
    "/usr/bin/python3.12": elf(interpreter=MUSL),
    "/usr/bin/black": {"exe": "#!/usr/bin/python3.11\n"},
    "/bin/dash": elf(interpreter=MUSL),
    "/sys/fs/cgroup/memory.current": "29360128",
}
VARIABLES = {
    **systems.PATH,
    "TERM": "xterm",
    "NO_COLOR": "1",
    "TZ": "CET-1",
    "HTTP_PROXY": "http://user:word@proxy:3128",
}
# A sysroot does not hide these facts of the machine, so only their types are compared.
OF_THIS_MACHINE = [
    "release",
    "machine",
    "processor",
    "normalized",
    "level",
    "disk_free_bytes",
    "weekday",
]


def comparable(value, key=""):
    if isinstance(value, dict):
        mine = {k: v for k, v in value.items() if (k, v) != ("root", True)}
        return {k: comparable(v, k) for k, v in mine.items()}
    if key in ("local", "utc", "iso_local", "iso_utc"):
        return re.sub(r"\d", "0", value)
    if isinstance(value, str):
        value = value.replace(", as root (skip sudo)", "").replace("sudo -n ", "")
    return type(value) if key in OF_THIS_MACHINE else value


@pytest.mark.parametrize("example", EXAMPLES)
def test_example(ask, tree, example):
    workspace = tree({**repository(), "pnpm-lock.yaml": "", ".python-version": "3.13\n"})
    gc = {"threshold_percent": 80, "auto_trigger": True, "preserve_recent_turns": 5}
    usage = {"total_tokens": 15234, "prompt_tokens": 12000, "output_tokens": 3234, "turns": 5}
    session = session_with(gc, model="m", context_limit=200000, **usage)
    session._agent_id = session._agent_type = "main"
    aspect, *names = example.split()
    if aspect == "check":
        plugin = plugin_with(sysroot=tree(POD), command_shell="/bin/dash")
        real = answer(plugin, aspect, command=" ".join(names))
    else:
        real = ask(aspect, POD, VARIABLES, names, session, workspace_path=workspace)
    shown = json.loads(EXAMPLES[example].replace("/work", str(workspace)))
    assert comparable(real) == comparable(shown)


def test_every_aspect_and_field_is_described():
    hosts = {"consumption", "runtime", "all"}
    assert set(plugin_with().VALID_ASPECTS) - hosts == set(ASPECTS)
    assert set(ASPECTS) <= {example.split()[0] for example in EXAMPLES}
    source = "".join(file.read_text() for file in (PROJECT / "env_probe/aspects").glob("*.c"))
    fields = set(re.findall(r'\bput\w*\(probe, \w+, "(\w+)"', source))
    assert len(fields) > 70
    assert {name for name in fields if not re.search(f'[`"]{name}[`"]', FIELDS + CHECK)} == set()


@pytest.mark.slow
def test_the_c_host(tmp_path):
    (tmp_path / "host.c").write_text(re.search(r"```c\n(.*?)```", EMBEDDING, re.S)[1])
    run("make", "-C", PROJECT, "install", f"PREFIX={tmp_path}")
    commands = re.search(r"```sh\n(cc host.*?)```", EMBEDDING, re.S)[1]
    done = run("sh", "-c", commands, env={"PKG_CONFIG_PATH": f"{tmp_path}/lib/pkgconfig"})
    assert (json.loads(done.stdout)["total_tokens"], done.stderr) == (15234, "")


def test_every_link_leads_to_a_page_and_a_heading():
    for page in [PROJECT / "README.md", *PROJECT.glob("docs/*.md")]:
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            text = (page.parent / target if target else page).read_text()
            headings = re.findall(r"^#+ (.*)", text.lower(), re.M)
            assert not anchor or anchor in [h.replace(" ", "-") for h in headings], (page, anchor)


@pytest.mark.slow
def test_the_worked_example_of_a_hint(tmp_path):
    page = (PROJECT / "docs/architecture.md").read_text()
    parts = dict(re.findall(r"<!-- example: (\w+) -->\n```\w+\n(.*?)```", page, re.S))
    table = (PROJECT / "env_probe/hint/table.c").read_text()
    row = re.search(r"`(RULE\(\w+\))`", page)[1]
    (tmp_path / "table.c").write_text(table.replace("RULE(waiting)", f"{row} RULE(waiting)"))
    (tmp_path / "rule.c").write_text(parts["rule"])
    (tmp_path / "cases.jsonl").write_text(parts["cases"])
    sources = ["plugin.c", *PROJECT.glob("session/*.c"), *PROJECT.glob("env_probe/**/*.c")]
    objects = [BUILD / "objects" / (PROJECT / file).relative_to(PROJECT) for file in sources]
    objects = [file.with_suffix(".o") for file in objects if not file.match("hint/table.c")]
    flags = ["-std=c11", "-Wall", "-Werror", "-shared", "-fPIC", f"-I{PROJECT}"]
    inputs = ["table.c", "rule.c", *filter(Path.exists, objects), "-ljansson", "-lffi"]
    run("cc", *flags, *inputs, "-o", "environment.so")
    script = """
        from pathlib import Path
        from hint_cases import Stage, cases_of
        from test_hint_rules import follow

        for number, case in enumerate(cases_of(Path("cases.jsonl"))):
            stage = Stage(case, Path.cwd() / str(number))
            follow(case, stage.hint(case["command"]), stage.run)
        print(number + 1)
    """
    variables = {"JAATO_NATIVE_PLUGIN_PATH": str(tmp_path), "PYTHONPATH": f"{PROJECT}/test/python"}
    assert python(script, env=variables) == 2
