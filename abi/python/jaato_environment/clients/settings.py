"""A user's JSON settings file, which is changed whole or not at all."""

from __future__ import annotations

import json
import os
import re
import stat
import tempfile
from pathlib import Path
from typing import Any

MAX_BYTES = 8 * 2**20
_BOM = "\ufeff"
_STRING_OR_COMMENT = re.compile(r'"(?:[^"\\]|\\.)*"?|(//[^\n]*|/\*.*?(?:\*/|\Z))', re.S)


class SettingsError(Exception):
    """The file is left as it is. The message says why."""


class _Number(str):
    """A number as it was written: a float would round it, or turn 1e3 into 1000.0."""


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for key, value in pairs:
        if key in values:
            raise KeyError(key)
        values[key] = value
    return values


def _blank_comment(match: re.Match[str]) -> str:
    """Its line ends stay, so that an error names the right line."""
    return re.sub(r"[^\n]", " ", match[1]) if match[1] else match[0]


def _to_json(value: Any, unit: str, margin: str = "\n") -> str:
    inner = margin + unit
    if isinstance(value, dict) and value:
        parts = (f"{_to_json(k, unit)}: {_to_json(v, unit, inner)}" for k, v in value.items())
        return "{" + inner + f",{inner}".join(parts) + margin + "}"
    if isinstance(value, list) and value:
        return (
            "[" + inner + f",{inner}".join(_to_json(v, unit, inner) for v in value) + margin + "]"
        )
    return value if isinstance(value, _Number) else json.dumps(value, ensure_ascii=False)


class Settings:
    def __init__(self, path: Path) -> None:
        """A file that is absent or blank has no values. Raises SettingsError."""
        self.path = path
        self.text = self._read()
        bare = _STRING_OR_COMMENT.sub(_blank_comment, self.text)
        self.values = self._parse(bare.removeprefix(_BOM))
        pairs = enumerate(zip(self.text.split("\n"), bare.split("\n"), strict=True), 1)
        # The line of its first comment, if it has one. Writing the file would lose them all.
        self.comment_line = next((number for number, (a, b) in pairs if a != b), None)

    def _read(self) -> str:
        try:
            status = self.path.stat()
            if not stat.S_ISREG(status.st_mode) or status.st_size > MAX_BYTES:
                raise SettingsError(f"{self.path} is not a regular file of at most 8 MiB")
            data = self.path.read_bytes()
            return data.decode()
        except FileNotFoundError:
            return ""
        except OSError as error:
            raise SettingsError(f"cannot read {self.path}: {error.strerror}") from None
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise SettingsError(f"{self.path}, line {line}: it is not UTF-8") from None

    def _parse(self, text: str) -> dict[str, Any]:
        try:
            values = json.loads(
                text if text.strip() else "{}",
                object_pairs_hook=_without_repeats,
                parse_float=_Number,
                parse_int=_Number,
            )
        except json.JSONDecodeError as error:
            raise SettingsError(f"{self.path}, line {error.lineno}: {error.msg}") from None
        except KeyError as error:  # Writing the file would lose one of the two.
            key = json.dumps(error.args[0], ensure_ascii=False)
            lines = [str(n) for n, line in enumerate(text.split("\n"), 1) if key in line]
            where = " or ".join(lines[1:] or lines or ["1"])
            raise SettingsError(f"{self.path}, line {where}: {key} stands twice") from None
        except RecursionError:
            raise SettingsError(f"{self.path} is nested too deeply") from None
        if not isinstance(values, dict):
            raise SettingsError(f"{self.path}, line 1: it is not a JSON object")
        return values

    def as_json(self, value: Any) -> str:
        """With the file's own indentation."""
        indented = re.search(r"\n([ \t]+)[^\s*]", self.text)
        try:
            return _to_json(value, indented[1] if indented else "  ")
        except RecursionError:
            raise SettingsError(f"{self.path} is nested too deeply") from None

    def new_text(self) -> str:
        """The values, with the file's own indentation and line ends."""
        text = self.as_json(self.values) + "\n"
        text = text.replace("\n", "\r\n") if "\r\n" in self.text else text
        return _BOM + text if self.text.startswith(_BOM) else text

    def write(self) -> None:
        """Replaces the file that any link leads to, and keeps its mode and its owner."""
        target = Path(os.path.realpath(self.path))
        # Only a lone surrogate needs the escape, which is also JSON's.
        data = self.new_text().encode(errors="backslashreplace")
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            old = target.stat() if target.exists() else None
            if old and not os.access(target, os.W_OK):
                raise SettingsError(f"cannot write {self.path}: it is read-only")
            with tempfile.TemporaryDirectory(dir=target.parent, prefix=".jaato-env-") as folder:
                with open(Path(folder, target.name), "wb") as file:
                    file.write(data)
                    file.flush()
                    if old:
                        os.fchown(file.fileno(), old.st_uid, old.st_gid)
                        os.fchmod(file.fileno(), stat.S_IMODE(old.st_mode))
                    os.fsync(file.fileno())
                os.replace(file.name, target)
        except OSError as error:
            raise SettingsError(f"cannot write {self.path}: {error.strerror}") from None

    def delete(self) -> None:
        try:
            self.path.unlink()
        except OSError as error:
            raise SettingsError(f"cannot delete {self.path}: {error.strerror}") from None
