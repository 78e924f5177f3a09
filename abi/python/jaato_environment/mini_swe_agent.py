"""The brief and the hints for mini-swe-agent, whose config names `Agent` as its `agent_class`."""

from __future__ import annotations

import os
from typing import Any

from minisweagent.agents.interactive import InteractiveAgent
from minisweagent.environments.local import LocalEnvironment

from jaato_environment.api import Environment
from jaato_environment.native import abi
from jaato_environment.native.instance import Call


class _Machine(Environment):
    """This machine, as the commands of a LocalEnvironment find it."""

    def __init__(self, local: LocalEnvironment) -> None:
        # It runs them with subprocess's shell=True, though it tells the model of bash.
        shell = os.environ.get("COMSPEC", "cmd.exe") if os.name == "nt" else "/bin/sh"
        config = local.config
        super().__init__(shell=shell, workspace=config.cwd or None, time_limit=config.timeout)
        self._variables: dict[str, str] = config.env

    def _call(self) -> Call:
        variables = {**os.environ, **self._variables}
        call = super()._call()
        return call._replace(environment=variables, command_flags=abi.COMMANDS_START_AFRESH)


class _WithHints:
    """Stands in for a LocalEnvironment, and ends a command's output with its hint."""

    def __init__(self, local: LocalEnvironment) -> None:
        self._local = local
        self.machine = _Machine(local)

    def __getattr__(self, name: str) -> Any:
        return getattr(self._local, name)

    def execute(self, action: dict[str, Any]) -> dict[str, Any]:
        result: dict[str, Any] = self._local.execute(action)
        error = result.get("extra", {}).get("exception_type")
        if error not in (None, "TimeoutExpired"):  # The command never started.
            return result
        command = action.get("command")
        if not isinstance(command, str):  # A model may send a list, which mini runs too.
            return result
        hint = self.machine.hint(
            command,
            output=result["output"],
            status=None if error else result["returncode"],
            timed_out=bool(error),
        )
        return {**result, "output": f"{result['output']}\n{hint}"} if hint else result


class Agent(InteractiveAgent):  # type: ignore[misc]
    """mini's usual agent. It adds nothing unless the commands run on this machine."""

    def __init__(self, model: Any, env: Any, **config: Any) -> None:
        super().__init__(model, env, **config)
        # Any other class, a subclass too, may run them in a container that we cannot see into.
        if type(env) is LocalEnvironment:
            self.env = _WithHints(env)
            self.config.system_template += "\n\n{{ environment_brief }}"
        else:
            self.logger.warning(
                "jaato-environment gives no brief and no hints: the commands of %s may not run on "
                "this machine",
                type(env).__name__,
            )

    def run(self, task: str = "", **variables: Any) -> Any:
        if isinstance(self.env, _WithHints):
            variables["environment_brief"] = self.env.machine.get("brief")
        return super().run(task, **variables)
