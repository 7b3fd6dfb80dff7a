"""`uth demo`"""

import asyncio
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer

from controller.cli.history import print_records
from controller.cli.options import Json, RulesName
from controller.game.terms import MAX_SEATS
from controller.house.rule_file import load_rules
from controller.jackpot.pools import example_notice, without_settings
from controller.journal.history import closed_rounds
from controller.problem import Problem
from controller.table.service import configure_logs
from hil.felt import hosting

_DEAL_ORDERS: dict[str, dict[str, Any]] = {
    "after-hands": {},
    "board-first": {"hands": "packets", "board": "first"},
    "by-street": {"board": "by_street", "burn_before": ["flop", "turn"]},
}


def demo(
    rounds: Annotated[
        int | None,
        typer.Option(min=0, max=1_000_000, metavar="N", help="Let the robot deal N rounds, print them and exit."),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="S", help="The same seed gives the same cards and wagers.")
    ] = None,
    rules: RulesName = "standard",
    data: Annotated[Path | None, typer.Option(metavar="DIR", help="Keep the data here. Default: thrown away.")] = None,
    as_json: Json = False,
    tables: Annotated[int, typer.Option(min=1, max=12, help="More than one makes a linked pit.")] = 1,
    seats: Annotated[int, typer.Option(min=1, max=MAX_SEATS)] = 6,
    deal: Annotated[str, typer.Option(metavar="ORDER", help=f"One of {', '.join(_DEAL_ORDERS)}.")] = "after-hands",
    port: Annotated[int, typer.Option(min=0, max=65535, help="Default: any free one.")] = 0,
) -> None:
    """Run a table on simulated devices, with a virtual felt or a robot."""
    if deal not in _DEAL_ORDERS:
        raise Problem(f"--deal: choose one of {', '.join(_DEAL_ORDERS)}.")
    if as_json and rounds is None:
        raise Problem("--json prints the robot's rounds, so it needs --rounds.")
    changes: dict[str, dict[str, Any]] = {
        "table": {"seats": seats, "rules": rules},
        "deal": _DEAL_ORDERS[deal],
        "timing": {} if rounds is None else {"dwell_ms": 0, "hold_off_ms": 0},
    }
    configure_logs("error")
    for pool in without_settings(load_rules(rules).jackpot, {}):
        print(example_notice(pool), file=sys.stderr)
    with TemporaryDirectory(prefix="uth-") as scratch:
        plan = hosting.Plan(Path(scratch), data or Path(scratch) / "data", tables, port, seed, changes)
        if rounds is None:
            asyncio.run(hosting.host_visitors(plan))
            return
        for folder, first in asyncio.run(hosting.deal_rounds(plan, rounds)).items():
            print_records(closed_rounds(folder, first), as_json)
