"""The table of packages, against Debian's own lists of the files in each package."""

import re
from collections import defaultdict

from helpers import PROJECT, TOOLS, unavailable
from test_installer import linux

# update-alternatives makes these names, so a package lists only the file behind them.
ALTERNATIVES = {
    "automake": r"automake-[\d.]+",
    "cc": "gcc",
    "c++": r"g\+\+",
    "mvn": "maven/bin/mvn",
    "nc": "nc.openbsd",
    "vim": "vim.basic",
}
# This package is only a part of the one that people install.
PARTS = {"python3-minimal": "python3"}


def programs_in_the_table():
    source = (PROJECT / "env_probe/detect/install/install_packages.c").read_text()
    rows = re.findall(r'^    \{((?:"[^"]*"\s*)+),', source, re.M)
    return [name for row in rows for name in row.replace('"', " ").split()]


def test_each_package_holds_its_program():
    listing = TOOLS / "debian-programs"
    if not listing.exists():
        unavailable("Debian's list of programs")
    files = defaultdict(list)
    for line in listing.read_text().splitlines():
        path, packages = line.rsplit(None, 1)
        for package in re.findall(r"/([^/,]+)(?:,|$)", packages):
            files[PARTS.get(package, package)].append(path)

    def holds(package, name):
        pattern = ALTERNATIVES.get(name, re.escape(name))
        return any(re.search(f"/{pattern}$", path) for path in files[package])

    programs = programs_in_the_table()
    assert len(programs) == len(set(programs)) >= 80
    advised = {}
    for name in programs:
        problems = linux("check", command=name)["problems"]
        if "fix" in problems[0]:
            advised[name] = problems[0]["fix"].removeprefix("apt-get install -y ")
    assert set(programs) - set(advised) == {"timeout", "which"}  # Debian always has them.
    assert {name: package for name, package in advised.items() if not holds(package, name)} == {}
