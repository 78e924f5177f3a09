"""Measures the brief on large repositories: beside `git status`, and as they grow."""

import json
import subprocess
import sys
from functools import partial
from pathlib import Path

from timing import race

PROJECTS = 200
FILES_IN_A_PROJECT = 10
LOCKED_PACKAGES = 150
MANIFESTS = [
    ("pyproject.toml", '[project]\nname = "{}"\nversion = "1"\ndependencies = ["pytest"]\n'),
    ("package.json", '{{"name": "{}", "scripts": {{"test": "node --test"}}}}'),
    ("Cargo.toml", '[package]\nname = "{}"\nversion = "1.0.0"\n'),
    ("go.mod", "module example.org/{}\n\ngo 1.19\n"),
]


def repository(name, files):
    folder = Path(name).absolute()
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text)
    identity = ["-c", "user.name=b", "-c", "user.email=b@example.org"]
    for words in (["init", "-q"], ["add", "."], [*identity, "commit", "-qm", "all"]):
        subprocess.run(["git", *words], cwd=folder, check=True)
    return folder


def monorepo(count):
    """Projects of four kinds in turn, two folders down."""
    files = {}
    for number in range(count):
        name, (manifest, text) = f"part{number}", MANIFESTS[number % len(MANIFESTS)]
        folder = f"{['services', 'packages', 'tools'][number % 3]}/{name}"
        files[f"{folder}/{manifest}"] = text.format(name)
        files |= {f"{folder}/src/file{each}": name for each in range(FILES_IN_A_PROJECT - 1)}
    return repository(f"monorepo{count}", files)


def npm_project(count):
    """Installed as its lock file says, so that each package is compared."""
    entry = {"version": "1.0.0", "resolved": f"https://example.org/{'a' * 40}.tgz"}
    entry |= {"integrity": f"sha512-{'A' * 88}", "license": "MIT"}
    packages = {f"node_modules/package{number}": entry for number in range(count)}
    manifest = {"name": "a", "scripts": {"test": "true"}, "dependencies": {"package0": "1.0.0"}}

    def lock(packages):
        return json.dumps({"name": "a", "lockfileVersion": 3, "packages": packages}, indent=2)

    files = {"package.json": json.dumps(manifest)}
    files["package-lock.json"] = lock({"": manifest, **packages})
    files |= {f"{folder}/package.json": json.dumps(entry) for folder in packages}
    files["node_modules/.package-lock.json"] = lock(packages)
    folder = repository(f"npm{count}", files)
    (folder / "package-lock.json").touch()  # One that is older than the install is not read.
    return folder


def uv_project(count):
    """The same for uv. Each package needs the next."""
    wheel = f'{{ url = "https://example.org/{"a" * 100}.whl", hash = "sha256:{"0" * 64}" }}'
    lock = 'version = 1\nrequires-python = ">=3.10"\n\n[[package]]\nname = "a"\nversion = "1"\n'
    lock += 'source = { virtual = "." }\n'
    files = {
        "pyproject.toml": '[project]\nname = "a"\nversion = "1"\ndependencies = ["package0"]\n'
    }
    site = f".venv/lib/python3.{sys.version_info.minor}/site-packages"
    for number in range(count):
        lock += f'dependencies = [\n    {{ name = "package{number}" }},\n]\n\n'
        lock += f'[[package]]\nname = "package{number}"\nversion = "1.0"\n'
        lock += 'source = { registry = "https://example.org/simple" }\n'
        lock += "wheels = [\n" + f"    {wheel},\n" * 4 + "]\n"
        files[f"{site}/package{number}-1.0.dist-info/METADATA"] = f"Name: package{number}\n"
    folder = repository(f"uv{count}", {**files, "uv.lock": lock})
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", folder / ".venv"], check=True)
    return folder


def brief_in(folder, word):
    """The word shows that the brief has really looked at the projects."""
    from jaato_environment import Environment

    brief = partial(Environment(shell="bash", workspace=folder).get, "brief")
    assert word in brief(), brief()
    return brief


def beside_git():
    folder = monorepo(PROJECTS)
    status = partial(subprocess.run, ["git", "status"], cwd=folder, stdout=subprocess.DEVNULL)
    return race(status, brief_in(folder, "part"))


def growth():
    shapes = {
        "projects": (monorepo, PROJECTS // 10, "part"),
        "package-lock.json": (npm_project, LOCKED_PACKAGES, "npm"),
        "uv.lock": (uv_project, LOCKED_PACKAGES, "uv"),
    }
    return {
        name: race(*(brief_in(make(count * scale), word) for scale in (1, 10)))
        for name, (make, count, word) in shapes.items()
    }
