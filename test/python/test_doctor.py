"""test_install.py runs the doctor after each way to install."""

import json
import os
import re
import sys
import textwrap

import pytest

from helpers import LIBRARY, PROJECT, SHADOW, command_line, plugin_with, run, write_tree
from real_jaato import ECHO_USAGE, result_in_daemon


@pytest.mark.parametrize(
    ("env", "advice"),
    [
        (SHADOW, None),
        ({}, "JAATO_PLUGIN_ALLOW_SHADOW=environment "),
        ({"JAATO_PLUGIN_ALLOW_SHADOW": "todo"}, "JAATO_PLUGIN_ALLOW_SHADOW=todo,environment "),
        ({**SHADOW, "JAATO_PLUGIN_ENTRY_POINT_ALLOWLIST": "x"}, "ALLOWLIST=x,jaato-environment "),
    ],
)
def test_beside_jaato(env, advice):
    done = run(*command_line("doctor"), env=env, check=False)
    assert plugin_with().library.path in done.stdout
    assert (advice or "will use it") in done.stdout
    assert (done.returncode, done.stderr) == (1 if advice else 0, "")


OLD_JAATO = {"jaato_server-0.9.dist-info/METADATA": "Name: jaato-server\nVersion: 0.9\n"}


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({}, [str(LIBRARY), "runs outside jaato's environment"]),
        ({"environment.so": "text"}, ["not loaded", "rebuild it", "outside jaato's environment"]),
        (OLD_JAATO, ["jaato-server 0.9 is too old", "1.0.0 or later"]),
    ],
)
def test_without_jaato_it_gives_no_verdict(tree, files, expected):
    folder = tree(files)
    variables = {"PYTHONPATH": f"{PROJECT}/abi/python:{folder}", **SHADOW}
    variables["JAATO_NATIVE_PLUGIN_PATH"] = f"{folder}:{LIBRARY.parent}"
    command = [sys.executable, "-S", "-m", "jaato_environment", "doctor"]
    done = run(*command, env=variables, check=False)
    assert (done.returncode, done.stderr) == (1, "")
    assert [text for text in expected if text not in done.stdout] == []
    assert "use it" not in done.stdout


# jaato's echo provider drops the system prompt. This makes it write down what it was given.
RECORDER = """
    import os
    from jaato_server.shared.plugins.model_provider.echo.provider import EchoProvider

    def complete(self, messages, system_instruction=None, *others, _real=EchoProvider.complete,
                 _path=os.path.dirname(__file__) + "/prompt", **options):
        with open(_path, "w") as file:
            file.write(system_instruction or "")
        return _real(self, messages, system_instruction, *others, **options)

    EchoProvider.complete = complete
"""


@pytest.mark.slow
def test_the_printed_profile_turns_on_the_brief_and_the_hints(tmp_path):
    from jaato_sdk.conformance.daemon import ConformanceDaemon

    printed = run(*command_line("doctor"), env=SHADOW).stdout.partition("\n\n")[2]
    call = {"name": "cli_based_tool", "args": {"command": "nasm -v | cat"}}
    model = f"  echo: { ({'tool_call': call, 'response': 'done', 'usage': ECHO_USAGE}) }\n"
    model += "  permission: {policy: {defaultPolicy: allow}}\nmodel: echo\nprovider: echo\n"
    files = {
        ".jaato/profiles/on.yaml": printed + model,
        ".jaato/profiles/off.yaml": printed.replace("true", "false") + model,
        "site/sitecustomize.py": textwrap.dedent(RECORDER),
    }
    write_tree(tmp_path, files)
    os.environ.update(SHADOW, HOME=str(tmp_path), JAATO_NATIVE_PLUGIN_PATH=str(LIBRARY.parent))
    os.environ["PYTHONPATH"] = f"{tmp_path}/site"
    with ConformanceDaemon(tmp_path) as daemon:
        for name in ("on", "off"):
            result = str(result_in_daemon(daemon, name))
            assert "nasm: not found" in result
            assert ("Commands run in" in (tmp_path / "site/prompt").read_text()) == (name == "on")
            assert ("[environment]" in result) == (name == "on")


def test_a_misspelled_key_of_a_profile(tmp_path, caplog):
    config = {"hints_after_command": True, "workspace_root": "/", "brief_in_system_prompt": True}
    profile = {"description": "a", "plugins": [], "plugin_configs": {"environment": config}}
    write_tree(tmp_path, {".jaato/profiles/mine.json": json.dumps(profile)})
    said = run(*command_line("doctor"), env=SHADOW | {"HOME": str(tmp_path)}).stdout
    plugin_with(**config)
    for text in (said, caplog.text):
        assert re.findall(r"did you mean '(\w+)'", text) == ["hints_after_commands"]
    assert "in the profile mine, the key 'hints_after_command'" in said
