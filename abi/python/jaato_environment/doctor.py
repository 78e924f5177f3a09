"""What `jaato-env doctor` reports: each client, and jaato."""

from __future__ import annotations

from typing import Any

from jaato_environment.clients.doctor import Report, examine
from jaato_environment.clients.hook import HookError
from jaato_environment.clients.table import Client, clients
from jaato_environment.jaato.doctor import PROFILE, diagnose


def _lines_of(client: Client, reports: list[Report]) -> list[str]:
    name, lines = client.name, []
    if not reports and client.user_folder().is_dir():  # So the user has this client.
        return [f"{name:8} not set up; for {client.title}, run jaato-env setup {name}"]
    for file in reports:
        if file["works"]:
            lines.append(f"{name:8} set up in {file['settings']}: the brief and hints arrive")
        else:
            lines.append(f"{name:8} will not work from {file['settings']}: {file['problem']}")
            lines.append(f"to do    {file['to_do']}")
    working = [file for file in reports if file["works"]]
    # The user's file is the last, and where both work it is the one that answers.
    lines += [f"brief    {line}" for file in working[-1:] for line in file["brief"].splitlines()]
    return lines + list(dict.fromkeys(f"note     {n}" for file in working for n in file["notes"]))


def _examine_clients(project: str | None) -> tuple[dict[str, list[Report]], list[str]]:
    try:
        known = clients()
    except HookError as error:
        return {}, [f"agents   not checked: {error}"]
    reports = {name: examine(client, project) for name, client in known.items()}
    lines = [line for name, client in known.items() for line in _lines_of(client, reports[name])]
    return reports, lines or [f"agents   none is set up; run jaato-env setup {'|'.join(known)}"]


def report(project: str | None) -> tuple[dict[str, Any], list[str]]:
    """The report as JSON, and as lines. It is healthy if all that is set up works, and some is."""
    reports, lines = _examine_clients(project)
    verdicts = [file["works"] for files in reports.values() for file in files]
    facts, jaato_lines = diagnose(project, has_clients=bool(verdicts))
    lines += jaato_lines
    if "works" in facts["jaato"]:  # Last, so that all after the blank line can be pasted.
        lines += PROFILE.splitlines()
        verdicts.append(facts["jaato"]["works"])
    healthy = "error" not in facts["library"] and bool(verdicts) and all(verdicts)
    return {"healthy": healthy, **facts, "clients": reports}, lines
