"""The real mini-swe-agent, started as its page says, against a scripted model."""

import json
import os
import re
import shlex
import subprocess
import sys

import pytest

from helpers import BUILD, PROJECT, SCRIPT, link, program, write_tree
from real_programs import installed

pytestmark = pytest.mark.slow
PAGE = (PROJECT / "docs/mini-swe-agent.md").read_text()


def turn(top, commands, *settings):
    """The system message, the output of each command as the model read it, and mini's own log."""
    mini = installed("mini-swe-agent/bin/mini")
    words = shlex.split(re.search(r"^mini (.*)", PAGE, re.M)[1])
    words += [word for setting in settings for word in ("-c", setting)]
    alone = [program("unshare"), "--net", "--pid", "--fork", "--mount-proc"]
    alone += [] if os.getuid() == 0 else ["--map-root-user"]
    alone += ["/bin/sh", "-c", f'{program("ip")} link set lo up && exec "$@"', "sh"]
    done = subprocess.run(
        [*alone, sys.executable, "-I", PROJECT / "test/clients/mini_swe_turn.py", mini, *words],
        env={
            "PATH": "/usr/bin:/bin",
            "HOME": str(write_tree(top / "home", {})),
            "COLUMNS": "500",
            "PYTHONPATH": str(PROJECT / "abi/python"),
            "JAATO_NATIVE_PLUGIN_PATH": str(BUILD),
            "OPENAI_API_KEY": "made-up",
            "LITELLM_LOCAL_MODEL_COST_MAP": "True",
            "MSWEA_CONFIGURED": "true",
            "MSWEA_COST_TRACKING": "ignore_errors",
        },
        input=json.dumps(commands),
        capture_output=True,
        text=True,
        timeout=300,
    )
    assert done.returncode == 0, done.stderr[-3000:]
    system, _task, *results = json.loads(done.stdout)
    return system, [json.loads(result) for result in results], done.stderr


def hint_in(result):
    return result.get("output", result.get("output_tail")).partition("[environment]")[2]


def test_the_model_gets_the_brief_and_the_hints(tmp_path):
    """The commands have a folder, a PATH and a time limit that are not mini's own."""
    workspace = write_tree(
        tmp_path / "my work", {"Makefile": "all:\n\t@sleep 4 && echo built >mark\ntest:\n"}
    )
    programs = {name: link(program(name)) for name in ("python3", "make", "sleep", "seq", "cat")}
    path = write_tree(tmp_path / "bin", {**programs, "apt-get": SCRIPT})
    commands = ["echo fine", "seq 5000; python -V", "source ./a", "make", "exit 3", ["true"]]
    background = ">/tmp/job.log 2>&1 &"
    commands += [f"make {background}", "sleep 2", "sleep 2", "sleep 2; cat mark"]
    system, (fine, long, bashism, killed, failed, *_, waited), _ = turn(
        tmp_path,
        commands,
        f"environment.cwd={workspace}",
        f"environment.env.PATH={path}",
        "environment.timeout=3",
    )
    assert system.startswith("You are a helpful assistant")
    assert "dash" in system
    assert "make test" in system
    assert re.search(r"Missing:.*\bgit\b", system)
    assert fine == {"returncode": 0, "output": "fine\n"}
    assert failed == {"returncode": 3, "output": ""}
    assert "python3" in hint_in(long)
    assert "dash" in hint_in(bashism)
    assert "timed out after 3 seconds" in killed["exception_info"]
    assert "time limit of 3 s" in hint_in(killed)
    assert hint_in(killed).rstrip().endswith(f"in the background, with {background}")
    assert waited == {"returncode": 0, "output": "built\n"}


def test_this_machine_is_not_described_to_commands_that_run_elsewhere(tmp_path):
    bubblewrap = ["environment.environment_class=bubblewrap"]
    bubblewrap += [f"environment.executable={program('bwrap')}"]
    system, (result,), log = turn(tmp_path, ["python -V"], *bubblewrap)
    assert system == "You are a helpful assistant that can interact with a computer."
    assert (result["returncode"], hint_in(result)) == (127, "")
    assert "no brief and no hints" in log
