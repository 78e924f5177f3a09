"""Builds the library and jaato-env-hook into the wheel.

JAATO_WHEEL_LIBRARY names a library to pack as it is, and JAATO_WHEEL_PLATFORM its platform tag.
"""

import os
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class LibraryHook(BuildHookInterface):  # type: ignore[type-arg]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self.scratch = tempfile.mkdtemp(prefix="jaato-environment-")
        library = os.environ.get("JAATO_WHEEL_LIBRARY") or self.make_library()
        platform = os.environ.get("JAATO_WHEEL_PLATFORM") or sysconfig.get_platform()
        build_data["pure_python"] = False
        build_data["tag"] = "py3-none-" + platform.replace("-", "_").replace(".", "_")
        build_data["force_include"][library] = f"jaato_environment/plugins/{Path(library).name}"
        hook = Path(library).with_name("jaato-env-hook")
        if hook.exists():  # Windows has none.
            build_data["shared_scripts"][str(hook)] = hook.name
        # The licences of jansson and libffi, if they are linked in.
        licenses = Path(library).with_name("THIRD-PARTY-LICENSES")
        if licenses.exists():
            build_data["force_include"][str(licenses)] = f"jaato_environment/{licenses.name}"

    def make_library(self) -> str:
        make = shutil.which("gmake") or shutil.which("make")
        if make is None:
            raise SystemExit(self.advice())
        # A make that started pip must not hand its flags and job server on.
        environment = {k: v for k, v in os.environ.items() if not k.startswith(("MAKE", "MFLAGS"))}
        command = [make, f"-j{min(os.cpu_count() or 1, 8)}", f"BUILD={self.scratch}", "all"]
        if subprocess.run(command, cwd=self.root, env=environment, check=False).returncode:
            raise SystemExit("jaato-environment's library did not build; the reason is above")
        return str(next(Path(self.scratch).glob("environment.*")))

    def advice(self) -> str:
        """What to install on this system. The Makefile gives the same when a header is missing."""
        if shutil.which("sh") is None:
            return "Building jaato-environment needs make and a C compiler: use a wheel instead."
        command = ["sh", "pkgconfig/dependencies.sh", "--advise"]
        return subprocess.check_output(command, cwd=self.root, text=True)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self.scratch)
