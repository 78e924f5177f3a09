import functools
import itertools
import os
from unittest import mock

import pytest

from compiled import workspace_in_repository
from helpers import answer, plugin_with, write_tree


@pytest.fixture(autouse=True)
def bare_environment(tmp_path, monkeypatch):
    """Every test starts in an empty folder, with no variable but PATH."""
    monkeypatch.chdir(tmp_path)
    with mock.patch.dict(os.environ, {"PATH": "/usr/bin:/bin"}, clear=True):
        yield


@pytest.fixture
def tree(tmp_path):
    """Write files into a new folder."""
    numbers = itertools.count()
    return lambda entries: write_tree(tmp_path / f"tree{next(numbers)}", entries)


@pytest.fixture
def ask(tree):
    """Ask a new plugin. `files` is its sysroot, and `env` is added to the variables."""

    def asking(aspect, files=None, env=None, names=None, session=None, **config):
        if files is not None:
            config["sysroot"] = tree(files)
        plugin = plugin_with(**config)
        plugin.set_session(session)
        with mock.patch.dict(os.environ, env or {}):
            return answer(plugin, aspect, names=names)

    return asking


@pytest.fixture
def workspace_of(ask, tree):
    return functools.partial(workspace_in_repository, ask, tree)


@pytest.fixture(scope="session")
def built_in_class():
    from jaato_server.shared.plugins.environment import EnvironmentPlugin

    return EnvironmentPlugin
