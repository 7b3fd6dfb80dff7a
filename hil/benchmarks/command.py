"""`uth bench`"""

import json
import os
import platform
import tempfile
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from controller.cli.options import Json
from controller.cli.printing import progress
from controller.problem import Problem
from controller.storage.disk import free_bytes
from hil.benchmarks.table import STAGES, Effort, Figure, measure

_BYTES_A_ROUND = 32_000


def bench(
    rounds: Annotated[int, typer.Option(min=100, max=10**7, metavar="N", help="How long a history to try.")] = 100_000,
    scratch: Annotated[Path, typer.Option(metavar="DIR", help="A folder on the disk to measure.")] = Path("/var/tmp"),
    quick: Annotated[bool, typer.Option("--quick", help="Few samples and 100 rounds, to see that it runs.")] = False,
    as_json: Json = False,
) -> None:
    """Measure a simulated table on this machine, against its targets. It touches no real table or device."""
    effort = Effort(100, rounds=2, starts=1, idle_seconds=1, hands=2000) if quick else Effort(rounds)
    needed = effort.stored_rounds * _BYTES_A_ROUND
    if not (os.access(scratch, os.W_OK) and scratch.is_dir()) or free_bytes(scratch) < needed:
        raise Problem(
            f"{scratch} must be a folder with {needed / 1e9:.1f} GB free. Change --scratch, or lower --rounds."
        )
    tempfile.tempdir = str(scratch.absolute())
    if not as_json:
        print(f"{platform.machine()}, {os.cpu_count()} cores, Python {platform.python_version()}, data in {scratch}")
    figures = []
    with progress("Measuring", STAGES) as advance:
        for figure in measure(effort, lambda: advance(1)):
            figures.append(figure)
            print(json.dumps(asdict(figure) | {"is_met": figure.is_met}) if as_json else _line(figure), flush=True)
    if not as_json:
        if not any("treys" in figure.what for figure in figures):
            print("To compare the ranking with other evaluators, install the bench extra.")
        print(f"{sum(figure.is_met is False for figure in figures)} targets missed.")


def _line(figure: Figure) -> str:
    line = f"{figure.what:<58}{figure.value:>9.2f} {figure.unit:<10}"
    if figure.limit is None:
        return line.rstrip()
    bound = "at least" if figure.is_a_floor else "at most"
    return f"{line}{'met' if figure.is_met else 'MISSED':<7}({bound} {figure.limit:.3g})"
