"""The library's own aspects, and the tool's schema for a host that has no session."""

from __future__ import annotations

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from jaato_environment.native import LibraryError
from jaato_environment.native.library import Library


class Row(NamedTuple):
    text: str
    in_all: bool
    needs_session: bool
    takes: str | None  # The argument that goes with the aspect: "names" or "command".


def rows(library: Library) -> dict[str, Row]:
    """Each aspect, `all` included."""
    if not library.descriptor.aspects:
        raise LibraryError(f"{library.path} is older than this package; update or remove it")
    listed = json.loads(library.descriptor.aspects)
    return {name: Row(*(row[field] for field in Row._fields)) for name, row in listed.items()}


def without_session(schema: dict[str, Any], aspects: Mapping[str, Row]) -> dict[str, Any]:
    """The schema for a host that has no session, and so lacks these aspects."""
    properties = dict(schema["parameters"]["properties"])
    properties.pop("detail", None)  # Only a host's own aspects read it.
    description = properties["aspect"]["description"]
    for name, row in aspects.items():
        description = description.replace(f" {name}: {row.text}.", "")
    properties["aspect"] = {
        **properties["aspect"],
        "enum": [name for name in properties["aspect"]["enum"] if name not in aspects],
        "description": description,
    }
    return {
        "name": schema["name"],
        "description": schema["description"].replace(" and your session", ""),
        "parameters": {**schema["parameters"], "properties": properties},
    }
