"""Runs the `commands` that `workspace` gives for a project, as they are given."""

import os
import subprocess

from helpers import INDEX_VARIABLES, link, write_tree
from jaato_environment import Environment


class Project:
    """It takes over this process's variables. `programs` are put before the system's on PATH."""

    def __init__(self, folder, top, programs=()):
        self.folder = folder
        first = write_tree(top / "bin", {path.name: link(path) for path in programs})
        os.environ.update(INDEX_VARIABLES, PATH=f"{first}:/usr/bin:/bin", LANG="C.UTF-8")
        os.environ["HOME"] = str(write_tree(top / "home", {}))

    def answer(self):
        return Environment(shell="/bin/dash", workspace=self.folder).get("workspace")

    def commands(self):
        return self.answer().get("commands", {})

    def run(self, line):
        return subprocess.run(
            ["/bin/dash", "-c", line],
            cwd=self.folder,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            timeout=600,
        )

    def must_work(self, line):
        done = self.run(line)
        assert done.returncode == 0, f"{line}\n{done.stdout[-3000:]}"

    def prove(self, source, right, wrong):
        """The lines work, and test this checkout: with `wrong` for `right`, `test` fails."""
        first = self.commands()
        assert "test" in first, self.answer()
        for step in ("setup", "build", "test"):
            if step in first:
                self.must_work(first[step])
        second = self.commands()
        assert "setup" not in second
        if second["test"] != first["test"]:
            self.must_work(second["test"])

        file = self.folder / source
        assert right.encode() in file.read_bytes()
        file.write_bytes(file.read_bytes().replace(right.encode(), wrong.encode()))
        assert self.run(second["test"]).returncode != 0
        return first
