"""The `environment` plugin: the protocol, plus jaato's aspects and hints after commands."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from jaato_environment.jaato import commands, hints, host_aspects
from jaato_environment.jaato.permissions import CLI_TOOL
from jaato_environment.jaato.plugin import NativePlugin
from jaato_environment.jaato.session import current_session
from jaato_environment.jaato.setup import log
from jaato_environment.native import abi, callbacks
from jaato_environment.native.call import Aspect
from jaato_environment.native.library import Library


class EnvironmentPlugin(NativePlugin):
    def __init__(self, library: Library) -> None:
        spent = "tokens and cost spent"
        aspects = [Aspect("consumption", spent, host_aspects.consumption, abi.ASPECT_IN_ALL)]
        if host_aspects.has_runtime():
            confined = "confinement, and your commands' PATH and venv"
            aspects.append(Aspect("runtime", confined, self._runtime, abi.ASPECT_IN_ALL))
        super().__init__(library, aspects)

    @property
    def VALID_ASPECTS(self) -> list[str]:  # noqa: N802 (the built-in's name)
        return list(self._setup.instance.schema()["parameters"]["properties"]["aspect"]["enum"])

    def register_aspect(
        self, name: str, handler: Callable[[], object], description: str = ""
    ) -> None:
        """Add an aspect to the schema, outside `all`, or replace one that is outside it.

        Raises ValueError for the name of an aspect in `all`.
        """
        if not isinstance(name, str) or "\0" in name or not callable(handler):
            raise TypeError("register_aspect takes a name and a function")
        self._add_aspect(Aspect(name.strip(), description or "", lambda *_: handler()))

    def subscribes_to_tool_result_enrichment(self) -> bool:
        return bool(self.library.descriptor.hint)

    def enrich_tool_result(
        self, tool_name: str, result: str, tool_args: Mapping[str, Any] | None = None
    ) -> Any:
        """Append the library's hint to a `cli` result. Any fault leaves the result as it is."""
        from jaato_sdk.plugins.base import ToolResultEnrichmentResult

        try:
            if tool_name == CLI_TOOL and tool_args and (hint := self._hint(tool_args, result)):
                result += hint if result.endswith("\n") else f"\n{hint}"
        except Exception as error:
            if callbacks.is_interrupt(error):
                raise
            log.debug("No hint could be given", exc_info=True)
        return ToolResultEnrichmentResult(result=result)

    def _hint(self, arguments: Mapping[str, Any], view: str) -> str | None:
        session = current_session(self._thread.session)
        setup = self._setup.of_session(session)
        if not setup.config.get("hints_after_commands"):
            return None
        # cli ran this command, so its shell counts, whichever one the config names.
        call = commands.call_for(self._registry, session, self._workspace, with_shell=True)
        outcome = hints.outcome(arguments, view, has_time_limit=bool(call.time_limit))
        return setup.instance.hint(outcome, call) if outcome else None

    def _runtime(self, session: Any, detail: str, in_all: bool) -> object:
        return host_aspects.runtime(self._registry, session, self._workspace, in_all)
