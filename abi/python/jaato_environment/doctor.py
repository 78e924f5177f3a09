"""What `jaato-env doctor` reports: jaato, and each client."""

from __future__ import annotations

from typing import Any

from jaato_environment.clients.doctor import examine
from jaato_environment.clients.table import clients as known
from jaato_environment.jaato.doctor import PROFILE, diagnose


def report(project: str | None) -> tuple[dict[str, Any], list[str]]:
    """The report as JSON, and as lines. It is healthy if all that is set up works, and some is."""
    clients = {name: examine(client, project) for name, client in known().items()}
    files = [file for reports in clients.values() for file in reports]
    facts, lines = diagnose(has_clients=bool(files))
    for name, reports in clients.items():
        if not reports:
            lines.append(
                f"{name:8} not set up; for {known()[name].title}, run jaato-env setup {name}"
            )
        for file in reports:
            if file["works"]:
                lines.append(f"{name:8} set up in {file['settings']}, and the hook runs")
            else:
                lines += [
                    f"{name:8} will not work from {file['settings']}: {file['problem']}",
                    f"to do    {file['to_do']}",
                ]
        if sum(file["works"] for file in reports) > 1:
            lines.append(
                f"note     both files give hints; run jaato-env setup {name} --project --remove"
            )
    if clients["codex"]:
        lines.append(f"note     {known()['codex'].settings.last_step}")
    if "works" in facts["jaato"]:  # Last, so that all after the blank line can be pasted.
        lines += PROFILE.splitlines()
    verdicts = [file["works"] for file in files]
    verdicts += [facts["jaato"]["works"]] if "works" in facts["jaato"] else []
    healthy = "error" not in facts["library"] and bool(verdicts) and all(verdicts)
    return {"healthy": healthy, **facts, "clients": clients}, lines
