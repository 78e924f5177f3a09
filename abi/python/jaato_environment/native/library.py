"""A loaded plugin library."""

from __future__ import annotations

import ctypes
import os
import re
import struct
from ctypes import byref, c_uint32, c_void_p
from typing import TypeVar

from jaato_environment.native import LibraryError, abi, directories

_Struct = TypeVar("_Struct", bound=abi.Sized)


def _copy(kind: type[_Struct], address: int) -> _Struct:
    """Read a struct that may be shorter or longer than ours."""
    ours = kind()
    size = min(c_uint32.from_address(address).value, ctypes.sizeof(kind))
    ctypes.memmove(byref(ours), address, size)
    return ours


def _check_whole(path: str) -> None:
    """Loading a half-copied ELF file dies of SIGBUS, so check that its last table is there."""
    with open(path, "rb") as file:
        header = file.read(64)
        if len(header) == 64 and header.startswith(b"\x7fELF"):
            layout = "=40xQ10xHH" if header[4] == 2 else "=32xI10xHH"
            table, entry_size, entries = struct.unpack_from(layout, header)
            if table + entry_size * entries > file.seek(0, os.SEEK_END):
                raise LibraryError(f"{path} is cut short; copy it again")


class Library:
    def __init__(self, path: str) -> None:
        self.path = path
        try:
            directories.check_trusted(path)
            _check_whole(path)
            entry = ctypes.CDLL(path).jaato_plugin_init
        except OSError as error:
            needed = re.search(r"lib(jansson|ffi)\b", str(error).replace(path, ""))
            remedy = f"install the system's package of {needed[0]}" if needed else "rebuild it"
            raise LibraryError(f"{path} cannot be loaded ({error}); {remedy}") from None
        except AttributeError:
            raise LibraryError(f"{path} does not export jaato_plugin_init; remove it") from None
        entry.restype = c_void_p
        address = entry(abi.ABI_MAJOR)
        self.descriptor = plugin = _copy(abi.Plugin, address) if address else abi.Plugin()
        if plugin.abi_major != abi.ABI_MAJOR:
            raise LibraryError(f"{path} does not speak ABI version {abi.ABI_MAJOR}; rebuild it")
        rows = plugin.tools[: plugin.tool_count] if plugin.tools else []
        self.tools = [_copy(abi.Tool, row) if row else abi.Tool() for row in rows]
        required = [plugin.name, plugin.create, plugin.destroy, plugin.release, self.tools]
        required += [tool.name and tool.schema and tool.execute for tool in self.tools]
        if not all(required):
            raise LibraryError(f"{path} has an incomplete descriptor; rebuild it")
        self.name: str = plugin.name.decode(errors="replace")
        self.version: str = (plugin.version or b"unknown").decode(errors="replace")
        self.release = abi.Procedure(plugin.release)

    @classmethod
    def named(cls, name: str) -> Library:
        path = directories.libraries().get(name)
        if path is None:
            raise LibraryError(
                f"{name}{directories.SUFFIX} is in none of the plugins directories "
                f"({', '.join(directories.DIRECTORIES)}); reinstall jaato-environment"
            )
        library = cls(path)
        if library.name != name:
            raise LibraryError(f"{path} calls itself {library.name!r}; rename the file to match")
        return library
