"""Guards against a break of the released ABI. A header in test/frozen never changes."""

import ctypes
import json
import re

import pytest

from helpers import LIBRARY, PROJECT, run
from jaato_environment.native import abi

HEADER = PROJECT / "abi/jaato_plugin.h"
FROZEN = PROJECT / "test/frozen/jaato_plugin.h"
RELEASED = {"1.0": FROZEN} | {
    file.parent.name: file for file in sorted(FROZEN.parent.glob("*/*.h"))
}
STRICT = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]


def layout(header, tmp_path):
    """The value of each constant, the size of each struct, and each field's offset and size."""
    text = re.sub(r"/\*.*?\*/", "", header.read_text(), flags=re.S)
    facts = {name: name for name in re.findall(r"#define (JAATO_\w+) \d", text)}
    for body, struct in re.findall(r"typedef struct \w+ \{(.*?)\} (\w+);", text, re.S):
        facts[struct] = f"sizeof({struct})"
        for declaration in body.split(";")[:-1]:
            field = (re.findall(r"\(\*(\w+)\)", declaration) or re.findall(r"\w+", declaration))[-1]
            facts[f"{struct}.{field}"] = f"offsetof({struct}, {field})"
            facts[f"{struct}.{field} size"] = f"sizeof((({struct} *)0)->{field})"
    prints = "".join(f'printf("%d\\n", (int){value});' for value in facts.values())
    source = (
        f'#include <stddef.h>\n#include <stdio.h>\n#include "{header}"\nint main() {{{prints}}}'
    )
    (tmp_path / "layout.c").write_text(source)
    run("cc", "layout.c", "-o", "layout")
    return dict(zip(facts, map(int, run("./layout").stdout.split()), strict=True))


@pytest.mark.parametrize("compiler", ["cc -x c -std=c99", "c++ -x c++ -std=c++11"])
def test_the_header_stands_alone(compiler):
    assert run(*compiler.split(), *STRICT, "-fsyntax-only", HEADER).stderr == ""


def test_the_mirror_matches_the_header(tmp_path):
    header = layout(HEADER, tmp_path)
    mirror = {}
    for name, value in vars(abi).items():
        if name.isupper() and isinstance(value, int):
            assert header[f"JAATO_{name}"] == value
        elif isinstance(value, type) and value.__base__ is abi.Sized:
            struct = f"jaato_{name.lower()}"
            mirror[struct] = ctypes.sizeof(value)
            for field, _ in value._fields_:
                mirror[f"{struct}.{field}"] = getattr(value, field).offset
                mirror[f"{struct}.{field} size"] = getattr(value, field).size
    assert mirror == {name: value for name, value in header.items() if name.islower()}


def test_the_header_has_not_grown_without_a_new_version(tmp_path):
    """A new version's header is copied into test/frozen when it is released."""
    now = layout(HEADER, tmp_path)
    version = f"{now['JAATO_ABI_MAJOR']}.{now['JAATO_ABI_MINOR']}"
    assert now == layout(RELEASED[version], tmp_path)


@pytest.mark.parametrize("version", RELEASED)
def test_nothing_released_has_moved(version, tmp_path):
    now = layout(HEADER, tmp_path)
    for name, value in layout(RELEASED[version], tmp_path).items():
        may_grow = name == "JAATO_ABI_MINOR" or (name.islower() and "." not in name)
        assert now[name] >= value if may_grow else now[name] == value, name


@pytest.mark.parametrize("version", RELEASED)
def test_no_released_declaration_has_changed(version):
    """Offsets do not show a field's type, or the order of a function's parameters."""

    def declarations(header):
        text = re.sub(r"/\*.*?\*/|^#[^\n]*", "", header.read_text(), flags=re.S | re.M)
        structs = re.findall(r"typedef struct (\w+) \{(.*?)\}", text, re.S)
        return {
            (scope, *declaration.split())
            for scope, body in [*structs, ("", re.sub(r"\{[^{}]*\}", "", text))]
            for declaration in body.split(";")
        }

    assert declarations(RELEASED[version]) - declarations(HEADER) == set()


def test_a_host_built_on_the_frozen_header(tmp_path):
    (tmp_path / "abi").symlink_to(FROZEN.parent)
    run("cc", *STRICT, "-I.", f"-I{PROJECT}", PROJECT / "test/cross/host.c", "-o", "host", "-ldl")
    context, system = map(json.loads, run("./host", LIBRARY, "context", "os").stdout.splitlines())
    assert (context["tokens_until_gc"], system["type"]) == (2030000000, "linux")


@pytest.mark.slow
def test_one_export():
    assert run("nm", "-D", "--defined-only", "--format=just-symbols", LIBRARY).stdout.split() == [
        "jaato_plugin_init"
    ]
