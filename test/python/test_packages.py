"""The table of packages, against Debian's own lists of the files in each package."""

import platform
import re
from collections import defaultdict

from helpers import TOOLS, rows_of, run, unavailable

# update-alternatives makes these names, so a package lists only the file behind them.
ALTERNATIVES = {
    "aclocal": r"aclocal-[\d.]+",
    "automake": r"automake-[\d.]+",
    "cc": "gcc",
    "c++": r"g\+\+",
    "convert": r"convert-im\d\.q16",
    "identify": r"identify-im\d\.q16",
    "mvn": "maven/bin/mvn",
    "nc": "nc.openbsd",
    "telnet": "inetutils-telnet",
    "traceroute": "traceroute.db",
    "vim": "vim.basic",
    "yacc": "bison.yacc",
}


def files_by_package():
    listing = TOOLS / "debian-files"
    if not listing.exists():
        unavailable("Debian's list of files")
    files = defaultdict(list)
    for line in listing.read_text().splitlines():
        path, packages = line.rsplit(None, 1)
        for package in re.findall(r"/([^/,]+)(?:,|$)", packages):
            files[package].append(path)
    return files


def dependencies():
    text = (TOOLS / "debian-depends").read_text()
    pairs = re.findall(r"^Package: (.*)((?:\n\S*Depends: .*)+)", text, re.M)
    return {package: re.findall(r"[:,] ([^ ,:\n]+)", names) for package, names in pairs}


def test_each_package_holds_its_program_header_or_library():
    files, needs = files_by_package(), dependencies()
    rows = [
        (name, package or name) for names, package in rows_of("programs") for name in names.split()
    ]
    assert len(rows) == len(dict(rows)) >= 350

    def holds(package, name, depth=2):
        """Some packages, such as postgresql-client, only depend on the current version's."""
        module = name.partition("python3:")[2]
        pattern = f"{module}/__init__.py" if module else ALTERNATIVES.get(name, re.escape(name))
        return any(re.search(f"/{pattern}$", path) for path in files[package]) or (
            depth and any(holds(part, name, depth - 1) for part in needs.get(package, []))
        )

    assert {name: package for name, package in rows if not holds(package, name)} == {}


def test_the_versions_that_this_debian_ships():
    system = platform.freedesktop_os_release()
    release = f"{system['ID']} {system.get('VERSION_ID')}"
    rows = [row[1:] for row in rows_of("shipped") if row[0] == release]
    if not rows or system["ID"] != "debian":
        unavailable("Debian 12 or 13")
    packages = {name: package for names, package in rows_of("programs") for name in names.split()}
    for programs, version in rows:
        # Debian 12's cargo has numbers of its own, and the JDK's package calls Java 17 "1.17".
        name = "rustc" if "rustc" in programs else programs.split()[0]
        offers = run("apt-cache", "madison", packages[name] or name).stdout
        assert re.search(rf"\| +(\d:)?(1\.)?{re.escape(version)}\b.*debian", offers), offers
