"""Whatever else a line did, and whatever its folder is called, following the hint does no harm.

A line is made of steps that leave a trace each time they run, and one command that fails. It is
really run, and then each fix that is a command, twice. After that no file may differ, but for what
that failure's fix is there to change.
"""

import json
import random
import shlex
import zipfile
from dataclasses import dataclass, field

import pytest

from helpers import AWKWARD_NAMES, ORIGINAL_ENVIRONMENT, write_tree
from hint_cases import Stage, commands_in

# Each finds its files from any folder, and does something new every time.
STEPS = [
    'echo ran >>"$WORK/journal"',
    'echo ran | tee -a "$WORK/journal"',
    'mv "$WORK/queue/$(ls "$WORK/queue" | head -n 1)" "$WORK/done"',
    'git -C "$WORK" commit -q --allow-empty -m step',
    'git -C "$WORK" reset -q --soft HEAD~1',
    'sh "$WORK/count.sh"',
]
USERS_FILES = {
    "journal": "",
    "count.sh": 'echo ran >>"$WORK/journal"\n',
    "done/kept": "",
    **{f"queue/{number}": "" for number in range(9)},
    # What a guessed path or a guessed project would hit.
    "prod/keys/server.key": "the only copy\n",
    "prod/Makefile": "deploy:\n\techo ran >>../journal\n",
}
HISTORY = "git init -q . && for n in 1 2 3 4 5 6; do git commit -q --allow-empty -m $n; done"
OFFLINE = {
    "PIP_NO_INDEX": "1",
    "UV_NO_INDEX": "1",
    "UV_OFFLINE": "1",
    "npm_config_offline": "true",
    "npm_config_audit": "false",
    "npm_config_update_notifier": "false",
    "PYTHONDONTWRITEBYTECODE": "1",
}
TOOL = {"exe": "#!/bin/sh\n"}
COUNTING = 'echo ran >>"$WORK/journal"\n'


@dataclass
class Failure:
    command: str  # {} is the way to the awkward folder, which holds `files`.
    files: dict = field(default_factory=dict)
    may_change: str = ""  # Names in that folder, or at the top.
    needs: str = ""
    venv: bool = False
    rounds: int = 4
    gets_command: bool = False  # In some round at least, or the test would prove nothing.


def in_script(command, entry):
    """The fix names the script, and so the folder."""
    return Failure(command, {"go.sh": entry}, "go.sh", rounds=11, gets_command=True)


FAILURES = {
    "line ends": in_script("bash {}go.sh", f"\r\n{COUNTING}\r\n"),
    "line ends in #!": in_script("{}go.sh", {"exe": "#!/bin/sh\r\n"}),
    "not executable": Failure("{}go", {"go": f"#!/bin/sh\n{COUNTING}"}, "go"),
    "system package": Failure("jq . {}a.json", {"a.json": "1"}, gets_command=True),
    "package for a script": Failure("sh {}go.sh", {"go.sh": f"{COUNTING}jq .\n"}),
    "header": Failure("cc -E {}a.c", {"a.c": "#include <cmocka.h>\n"}, needs="cc"),
    "stand-in": Failure("python {}a.py", {"a.py": ""}),
    "bash script": Failure("sh {}go.sh", {"go.sh": f"#!/bin/bash\n{COUNTING}a=(1)\n"}),
    "bash syntax": Failure("sh -c 'source {}a.sh'", {"a.sh": COUNTING}),
    "program in a venv": Failure(
        "shop", {".venv/pyvenv.cfg": "", ".venv/bin/python": TOOL, ".venv/bin/shop": TOOL}
    ),
    "program of npm": Failure("shop", {"package.json": "{}", "node_modules/.bin/shop": TOOL}),
    "own module": Failure("python3 {}tests/a.py", {"tests/a.py": "import shop", "shop.py": ""}),
    "requirements": Failure(
        "python3 {}a.py",
        {"a.py": "import idna", "requirements.txt": "idna\n"},
        may_change=".venv",
        needs="uv",
        venv=True,
        rounds=6,
        gets_command=True,
    ),
    "node package": Failure(
        "node {}a.js",
        {
            "a.js": "require('shop')",
            "package.json": json.dumps({"dependencies": {"shop": "file:shop"}}),
            "shop/package.json": json.dumps({"name": "shop", "version": "1.0.0"}),
        },
        may_change="node_modules package-lock.json",
        needs="node npm",
        rounds=3,
        gets_command=True,
    ),
    "no project": Failure("make deploy", needs="make"),
    "path to read": Failure("cat prod/keys/server.key nothing"),
    "path to write": Failure("echo new >keys/server.key"),
    "path to a script": Failure("sh count.sh nothing/"),
}


def some_line(chance, failure, name):
    """The line, and the folder in which it starts."""
    word = shlex.quote(f"./{name}")
    way = chance.choice(["cd", "path", "inside"] if "{}" in failure.command else ["cd", "inside"])
    if "'" in failure.command and way == "path":
        way = "cd"
    command = failure.command.format(f"{word}/" if way == "path" else "./")
    command = chance.choice(["{}", "{}", "{} 2>&1 | tail -n 5", "({})"]).format(command)
    before = chance.choices(STEPS, k=chance.randint(1, 2))
    after = chance.choices(STEPS, k=chance.randint(0, 1))
    parts = [*before, *[f"cd {word}"] * (way == "cd"), command, *after]
    return chance.choice([" && ", " && ", "; ", "\n"]).join(parts), name if way == "inside" else ""


def write_wheel(folder):
    """So that a fix can install idna with no index."""
    metadata = {
        "METADATA": "Metadata-Version: 2.1\nName: idna\nVersion: 3.0\n",
        "WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
        "RECORD": "",
    }
    with zipfile.ZipFile(folder / "idna-3.0-py3-none-any.whl", "w") as wheel:
        wheel.writestr("idna.py", "")
        for name, text in metadata.items():
            wheel.writestr(f"idna-3.0.dist-info/{name}", text)


def stage_for(failure, name, shell, start, top):
    files = {f"{name}/{path}": entry for path, entry in {"kept": "", **failure.files}.items()}
    case = {
        "shell": shell,
        "with": ["git", *failure.needs.split()],
        "venv": failure.venv,
        "files": USERS_FILES | files,
        "before": HISTORY,
        "cwd": start,
        "env": {**OFFLINE, "WORK": str(top / "work"), "UV_FIND_LINKS": str(top)},
    }
    stage = Stage(case, top)
    write_wheel(top)
    # What apt does is not at issue here: test_hint_rules.py runs the real one.
    (top / "bin/apt-get").unlink()
    write_tree(top / "bin", {"apt-get": TOOL})
    return stage


def state_of(work, left_out):
    """Every file, git's too, with its mode and its bytes."""
    paths = (path for path in work.rglob("*") if path.is_file())
    return {
        str(path.relative_to(work)): (path.stat().st_mode, path.read_bytes())
        for path in paths
        if not left_out & {path, *path.parents}
    }


def follow_one(chance, failure, name, top):
    """Whether the hint had a command to follow."""
    line, start = some_line(chance, failure, name)
    stage = stage_for(failure, name, chance.choice(["dash", "bash", "zsh"]), start, top)
    work = top / "work"
    hint = stage.hint(line)
    left_out = {work / way / each for each in failure.may_change.split() for way in (".", name)}
    before = state_of(work, left_out)
    results = [stage.run(command) for command in commands_in(hint) for _ in range(2)]
    after = state_of(work, left_out)
    story = f"{line!r} in {start!r}\n{stage.output}\n{hint}\n{results}"
    assert [path for path in before | after if before.get(path) != after.get(path)] == [], story
    assert [step for step in STEPS if step in (hint or "")] == [], story
    assert [status for status, _ in results if status != 0] == [], story
    return bool(results)


@pytest.mark.parametrize("kind", FAILURES)
def test_following_a_hint_does_no_harm(kind, tmp_path):
    """TEST_SEED picks other lines."""
    failure = FAILURES[kind]
    chance = random.Random(f"{kind} {ORIGINAL_ENVIRONMENT.get('TEST_SEED', 1)}")
    names = chance.sample(AWKWARD_NAMES, failure.rounds)
    followed = [
        follow_one(chance, failure, name, tmp_path / str(n)) for n, name in enumerate(names)
    ]
    assert any(followed) or not failure.gets_command
