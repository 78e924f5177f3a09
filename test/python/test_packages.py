"""The table of packages, against Debian's own lists of the files in each package."""

import re
from collections import defaultdict

from helpers import TOOLS, rows_of, unavailable

# update-alternatives makes these names, so a package lists only the file behind them.
ALTERNATIVES = {
    "aclocal": r"aclocal-[\d.]+",
    "automake": r"automake-[\d.]+",
    "cc": "gcc",
    "c++": r"g\+\+",
    "mvn": "maven/bin/mvn",
    "nc": "nc.openbsd",
    "vim": "vim.basic",
    "yacc": "bison.yacc",
}
# Each of these is only a part of the package that people install, which depends on it.
PARTS = {"python3-minimal": "python3"}


def files_by_package():
    listing = TOOLS / "debian-files"
    if not listing.exists():
        unavailable("Debian's list of files")
    files = defaultdict(list)
    for line in listing.read_text().splitlines():
        path, packages = line.rsplit(None, 1)
        for package in re.findall(r"/([^/,]+)(?:,|$)", packages):
            files[PARTS.get(package, package)].append(path)
    return files


def test_each_package_holds_its_program_header_or_library():
    files = files_by_package()
    rows = [
        (name, package or name) for names, package in rows_of("programs") for name in names.split()
    ]
    assert len(rows) == len(dict(rows)) >= 400

    def holds(package, name):
        module = name.partition("python3:")[2]
        pattern = f"{module}/__init__.py" if module else ALTERNATIVES.get(name, re.escape(name))
        return any(re.search(f"/{pattern}$", path) for path in files[package])

    assert {name: package for name, package in rows if not holds(package, name)} == {}
