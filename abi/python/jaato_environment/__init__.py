"""Facts about this machine from a native library: for jaato, and for any Python program."""

from __future__ import annotations

from typing import TYPE_CHECKING

from jaato_environment.jaato import PLUGIN_KIND, PLUGIN_TIER
from jaato_environment.native import LibraryError

if TYPE_CHECKING:
    from jaato_environment.api import Environment
    from jaato_environment.jaato.environment import EnvironmentPlugin
else:

    def __getattr__(name: str) -> object:
        """Imports late, for the same reason as `create_plugin`."""
        if name != "Environment":
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        from jaato_environment.api import Environment

        return Environment


__all__ = [
    "PLUGIN_KIND",
    "PLUGIN_TIER",
    "Environment",
    "LibraryError",
    "__version__",
    "create_plugin",
]
__version__ = "1.3.0"


def create_plugin() -> EnvironmentPlugin:
    """Load the `environment` library from the plugins directories. Needs no jaato."""
    # Imported late: any program that lists entry points imports this package.
    from jaato_environment.jaato.environment import EnvironmentPlugin
    from jaato_environment.native.library import Library

    return EnvironmentPlugin(Library.named("environment"))
