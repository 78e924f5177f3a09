"""Measures `check` beside ShellCheck, and how its time grows."""

import json
import subprocess
from functools import partial
from pathlib import Path

from timing import asking, race

CASES = Path(__file__).resolve().parents[1] / "cases/commands"
SHAPES = {
    "heredoc": lambda scale: "python3 - <<'E'\nimport json\n" + "print(1)\n" * 80 * scale + "E",
    "pipeline": lambda scale: "cat f" + " | grep -v x | sort -u" * 3 * scale,
}


def plugin_under_dash():
    import jaato_environment

    plugin = jaato_environment.create_plugin()
    plugin.initialize({"command_shell": "/bin/dash"})
    return plugin


def beside_shellcheck():
    """Microseconds for a line. Each tool is started or called once for each, as an agent would."""
    rows = [row for file in sorted(CASES.glob("*.jsonl")) for row in file.read_text().splitlines()]
    lines = [json.loads(row)["command"] for row in rows[:: len(rows) // 60]]
    plugin = plugin_under_dash()
    calls = [asking(plugin, "check", command=line) for line in lines]
    shellcheck = partial(subprocess.run, ["shellcheck", "-s", "dash", "-"], capture_output=True)
    times = race(
        lambda: [shellcheck(input=line.encode()) for line in lines],
        lambda: [call() for call in calls],
        rounds=5,
    )
    return [time / len(lines) for time in times]


def time_by_size():
    plugin = plugin_under_dash()
    return {
        name: race(*(asking(plugin, "check", command=shape(scale)) for scale in (1, 10)))
        for name, shape in SHAPES.items()
    }
