"""`uth doctor`"""

import typer

from controller.cli.options import Config
from controller.ops.settings_files import settings_in
from controller.problem import Problem


def doctor(config: Config) -> None:
    """Check a table's or a server's disk, clock, backups, certificates and devices, and list what is attached."""
    from controller.ops.doctor import Finding, attached, examine

    try:
        findings = list(examine(settings_in(config)))
    except Problem as problem:
        findings = [Finding("FAIL", "Table file", str(problem))]
    for verdict, subject, text in findings:
        print(f"{verdict:<6}{subject + ':':<16} {text}")
    print("\nAttached:", *(list(attached()) or ["nothing"]), sep="\n  ")
    if any(finding.verdict == "FAIL" for finding in findings):
        raise typer.Exit(1)
