"""The operator's deny rules for `cli`, so that no advice leads past them.

jaato matches a rule against the whole line, so a final ; or a line joined with && can pass it.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

CLI_TOOL = "cli_based_tool"


def _policy(plugin: Any, session: Any) -> Any:
    """A subagent may have a policy of its own, which jaato finds by the session's scope."""
    return plugin._resolve_policy({"permission_scope": session._permission_scope})[0]


def _has_deny_rules(policy: Any) -> bool:
    return bool(
        policy.blacklist_patterns
        or policy.session_blacklist
        or policy.blacklist_arguments.get(CLI_TOOL)
    )


def _cannot_tell(_command: str) -> bool:
    raise LookupError("jaato's permission policy cannot be read")


def deny_rule(session: Any) -> Callable[[str], bool] | None:
    """Whether a command is denied in this session. None if there are no deny rules."""
    plugin = getattr(getattr(session, "_runtime", None), "permission_plugin", None)
    if plugin is None:
        return None
    try:
        policy = _policy(plugin, session)
        if policy is None or not _has_deny_rules(policy):
            return None
    except Exception:  # Another version of jaato, or another permission plugin.
        return _cannot_tell
    return lambda command: policy.blacklist_veto(CLI_TOOL, {"command": command}) is not None
