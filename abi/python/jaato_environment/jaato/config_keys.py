"""Finds the keys of a config that were meant to be the plugin's."""

from __future__ import annotations

import difflib
import json
from collections.abc import Mapping

from jaato_environment.native.library import Library


def misspelled_keys(library: Library, config: object) -> list[str]:
    """A sentence for each. jaato adds keys of its own to a config, so only near misses count."""
    known = json.loads(library.descriptor.config_schema or "{}").get("properties", {})
    return [
        f"the key {key!r} of '{library.name}' is ignored; did you mean {meant!r}?"
        for key in (config if isinstance(config, Mapping) else ())
        if key not in known
        for meant in difflib.get_close_matches(str(key).lower(), known, 1, 0.85)
    ]
