"""An answer, laid out for a person."""

from __future__ import annotations

import json
import textwrap
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from jaato_environment.terminal import printable

_BOLD, _RED, _GREEN, _YELLOW = "1", "1;31", "32", "33"
_ROW_COLORS = {"error": _RED, "broken": _RED, "missing": _YELLOW, "notes": _YELLOW, "fix": _GREEN}
_MIN_WIDTH = 20


def _cell(key: str, value: object) -> str:
    if isinstance(value, list):
        return ", ".join(_cell(key, item) for item in value) or "-"
    if value in (None, {}, ""):
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int) and key.endswith("_bytes"):
        return f"{value / 2**30:.1f} GiB" if value >= 2**30 else f"{value / 2**20:.1f} MiB"
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _rows(key: str, value: object) -> Iterator[tuple[str, str, bool]]:
    """A key, its text, and whether that may be wrapped. A path or a command stays on one line."""
    if isinstance(value, dict) and value:
        for name, part in value.items():
            yield from _rows(f"{key}.{name}" if key else name, part)
    elif isinstance(value, list) and key == "notes":
        yield from ((key, str(note), True) for note in value)
    else:
        yield key, _cell(key, value), isinstance(value, list) or key in ("why", "hint")


class Layout(NamedTuple):
    width: int
    color: bool

    def render(self, aspect: str, answer: Any) -> str:
        if aspect == "all":
            return "\n\n".join(self._group(name, part) for name, part in answer.items())
        if aspect == "check":
            return "\n\n".join(self._verdict(answer))
        if aspect == "brief":
            return "\n".join(self._wrap(printable(answer), 0))
        if aspect == "workspace" and not answer:
            return "No repository or project was found in this folder."
        return self._table(answer)

    def _paint(self, text: str, color: str | None) -> str:
        return f"\x1b[{color}m{text}\x1b[0m" if self.color and color else text

    def _wrap(self, text: str, margin: int) -> list[str]:
        room = max(self.width - margin, _MIN_WIDTH)
        return textwrap.wrap(text, room, break_long_words=False, break_on_hyphens=False)

    def _table(self, answer: object, indent: str = "") -> str:
        rows = [(printable(key), printable(text), wraps) for key, text, wraps in _rows("", answer)]
        column = max(len(key) + 2 if key else 0 for key, _, _ in rows)
        margin = len(indent) + column
        lines = []
        for key, text, wraps in rows:
            label = self._paint(key, _ROW_COLORS.get(key.partition(".")[0]))
            cell = ("\n" + " " * margin).join(self._wrap(text, margin)) if wraps else text
            lines.append(indent + label + " " * (column - len(key)) + cell)
        return "\n".join(lines)

    def _group(self, name: str, answer: object) -> str:
        return f"{self._paint(printable(name), _BOLD)}\n{self._table(answer, '  ')}"

    def _verdict(self, verdict: Mapping[str, Any]) -> Iterator[str]:
        for problem in verdict["problems"]:
            kind = problem["kind"] + (", fails silently" if problem.get("silent") else "")
            title = f"{self._paint(printable(problem.get('word', '')), _RED)} ({kind})"
            details = {key: problem[key] for key in ("why", "fix") if key in problem}
            yield f"{title.lstrip()}\n{self._table(details, '  ')}"
        if not verdict["problems"]:
            yield self._paint("No problems found.", _GREEN)
        if "rewrite" in verdict:
            # Not indented, so that a heredoc in it can be copied.
            line = printable(verdict["rewrite"], keep="\n\t")
            yield f"{self._paint('Corrected line:', _BOLD)}\n{line}"
        if not verdict.get("complete", True):
            yield self._paint("A part of the line could not be judged.", _YELLOW)
        if "notes" in verdict:
            yield self._table({"notes": verdict["notes"]})
