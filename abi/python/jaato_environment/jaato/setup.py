"""A config, with the instance that was made from it."""

from __future__ import annotations

import logging
import os
from collections.abc import Mapping, Sequence
from typing import Any

from jaato_environment.jaato.config_keys import misspelled_keys
from jaato_environment.native.call import Aspect
from jaato_environment.native.instance import Instance
from jaato_environment.native.library import Library

log = logging.getLogger("jaato_environment")

_MAX_VARIANTS = 64


def workspace_bytes(path: object) -> bytes | None:
    if path is None:
        return None
    if not isinstance(path, str | bytes | os.PathLike) or b"\0" in os.fsencode(path):
        raise ValueError("Invalid setup: workspace_path must be a path")
    return os.fsencode(path) if os.fsencode(path).strip() else None


class Setup:
    """A plugin replaces its setup whole, so a running call keeps the one that it began with."""

    def __init__(self, library: Library, config: object, aspects: Sequence[Aspect]) -> None:
        """Raises ValueError for a bad config."""
        if not isinstance(config, Mapping | None):
            raise ValueError("Invalid setup: the config must be a dict")
        self.config = dict(config or {})
        # The workspace goes with each call, as bytes: a path need not be UTF-8.
        self.workspace = workspace_bytes(self.config.pop("workspace_path", None))
        self.names_shell = bool(str(self.config.get("command_shell") or "").strip())
        self.instance = Instance(library, self.config, aspects)
        self._variants: dict[str, Setup] = {}
        for complaint in misspelled_keys(library, self.config):
            log.warning("In a config, %s", complaint)

    def of_session(self, session: Any) -> Setup:
        """This setup, with the keys that the session's own profile declares on top."""
        library = self.instance.library
        declared = getattr(session, "declared_plugin_config", None)
        block = declared(library.name) if declared else None
        if not isinstance(block, dict) or block.items() <= self.config.items():
            return self
        key = repr(block)
        variant = self._variants.get(key)
        if variant is None:
            try:
                variant = Setup(library, {**self.config, **block}, self.instance.aspects)
            except ValueError as error:
                log.warning("A session's config for '%s' is ignored: %s", library.name, error)
                variant = self
            if len(self._variants) >= _MAX_VARIANTS:
                self._variants.clear()
            self._variants[key] = variant
        return variant
