"""Measures this plugin's answers beside the built-in's, and beside a shell's."""

import json
import os
import subprocess
from pathlib import Path

from timing import BASE_ASPECTS, answer_of, asking, page_faults, race, race_in_forks, real_jaato

CONVERSATION = ["all", "shell", "context", "context"]


def both_plugins():
    """The built-in and ours, neither yet called, with the same real session and `cli`."""
    from jaato_server.shared.plugins import environment as built_in

    import jaato_environment

    registry, session = real_jaato()
    plugins = [built_in.create_plugin(), jaato_environment.create_plugin()]
    for plugin in plugins:
        plugin.initialize({})
        plugin.set_workspace_path(os.getcwd())
        plugin.set_plugin_registry(registry)
        plugin.set_session(session)
    return plugins, session, registry


def conversation_with(plugin):
    calls = [asking(plugin, aspect) for aspect in CONVERSATION]
    return lambda: [call() for call in calls]


def schema_bytes(plugin):
    schema = plugin.get_tool_schemas()[0]
    return len(json.dumps([schema.description, schema.parameters], separators=(",", ":")))


def first_calls():
    from jaato_server.shared.plugins.environment import runtime

    plugins, session, registry = both_plugins()

    def reports_of_jaato():
        session.get_consumption("summary")
        runtime.runtime_summary(runtime.runtime_report(registry, session, os.getcwd()))
        return [session.get_context_usage() for _ in range(3)]

    figures = {name: race_in_forks(*(asking(p, name) for p in plugins)) for name in BASE_ASPECTS}
    figures["conversation"] = race_in_forks(*map(conversation_with, plugins), reports_of_jaato)
    figures["page faults"] = race_in_forks(*(asking(p, "cwd") for p in plugins), meter=page_faults)
    return figures


def repeated_calls():
    plugins, _, _ = both_plugins()
    figures = {name: race(*(asking(p, name) for p in plugins)) for name in BASE_ASPECTS}
    figures["all bytes"] = [len(asking(p, "all")().encode()) for p in plugins]
    figures["schema bytes"] = list(map(schema_bytes, plugins))
    return figures


def brief_and_workspace():
    """A first look at a project: two calls, or one shell line. Both start in a new fork."""
    import jaato_environment

    files = {".nvmrc": "20\n", ".python-version": "3.11\n", "uv.lock": "", "package.json": "{}"}
    for name, text in files.items():
        Path(name).write_text(text)
    subprocess.run(["git", "init", "-q"], check=True)
    line = """
        cat /etc/os-release; uname -m; id -u; readlink -f /bin/sh; ldd --version
        which python python3 pip git curl wget jq rg make unzip timeout bash sudo file ps pkill \\
            hexdump netstat apt uv node
        for tool in sed awk grep find tar date stat ps; do $tool --version; done
        python3 --version; node --version; ls /usr/lib/python3*/EXTERNALLY-MANAGED
        git rev-parse --show-toplevel; git branch --show-current; ls -a . .git
        cat .nvmrc .python-version package.json
    """
    plugin = jaato_environment.create_plugin()
    calls = [asking(plugin, "brief"), asking(plugin, "workspace")]
    functions = (
        lambda: subprocess.run(line, shell=True, capture_output=True, stdin=subprocess.DEVNULL),
        lambda: [call() for call in calls],
    )
    figures = {"first": race_in_forks(*functions), "repeated": race(*functions)}
    assert answer_of(plugin, "workspace")["pins"]["node"] == "20"
    return figures
