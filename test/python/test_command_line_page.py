"""Runs what docs/command-line.md shows, as it is written there."""

import os
import re
import sys
from pathlib import Path

import pytest

from helpers import PROJECT, link, run


def blocks(language):
    page = (PROJECT / "docs/command-line.md").read_text()
    return re.findall(rf"```{language}\n(.*?)```", page, re.S)


@pytest.mark.parametrize("example", blocks("console"))
def test_the_command_line_s_examples(tree, example):
    folder = tree({"jaato-env": link(Path(sys.executable).with_name("jaato-env"))})
    os.environ["PATH"] += f":{folder}"
    command, _, shown = example.removeprefix("$ ").partition("\n")
    assert run("sh", "-c", f"{command} --text", env=os.environ, check=False).stdout == shown


def test_the_api_s_example():
    (example,) = blocks("python")
    assert "dash" in run(sys.executable, "-c", example, env=os.environ).stdout
