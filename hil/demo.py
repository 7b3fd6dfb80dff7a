"""`uth demo`"""

import asyncio
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer

from controller.cli.history import print_records
from controller.cli.options import Json
from controller.game.terms import MAX_SEATS
from controller.house.currency import Currency
from controller.house.display import DisplaySection
from controller.house.rule_file import HouseMoney, load_rules
from controller.jackpot.pools import example_notice, without_settings
from controller.journal.history import closed_rounds
from controller.problem import Problem
from controller.table.service import configure_logs
from controller.validation import checked
from hil.felt import hosting
from hil.felt.files import DemoFiles

_DEAL_ORDERS: dict[str, dict[str, Any]] = {
    "after-hands": {"hands": "singly", "board": "after_hands", "burn_before": []},
    "board-first": {"hands": "packets", "board": "first", "burn_before": []},
    "by-street": {"hands": "singly", "board": "by_street", "burn_before": ["flop", "turn"]},
}
_LOCALES = {"en": "en_US", "fr": "fr_FR"}


def demo(
    practice: Annotated[bool, typer.Option("--practice", help="Train or test a dealer on showdowns.")] = False,
    rounds: Annotated[
        int | None,
        typer.Option(min=0, max=1_000_000, metavar="N", help="Let the robot deal N rounds, print them and exit."),
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="S", help="The same seed gives the same cards and wagers.")
    ] = None,
    rules: Annotated[str | None, typer.Option(metavar="NAME_OR_FILE", help="Default: standard.")] = None,
    language: Annotated[str | None, typer.Option(metavar="CODE", help="Of the screens: en or fr.")] = None,
    currency: Annotated[str | None, typer.Option(metavar="CODE", help="Default: USD.")] = None,
    data: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Keep the data and the settings here. Default: thrown away.")
    ] = None,
    as_json: Json = False,
    tables: Annotated[int | None, typer.Option(min=1, max=12, help="More than one makes a linked pit.")] = None,
    seats: Annotated[int | None, typer.Option(min=1, max=MAX_SEATS, help="Default: 6.")] = None,
    deal: Annotated[str | None, typer.Option(metavar="ORDER", help=f"One of {', '.join(_DEAL_ORDERS)}.")] = None,
    port: Annotated[int, typer.Option(min=0, max=65535, help="Default: any free one.")] = 0,
    host: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="This machine's, so that a phone can reach practice.")
    ] = None,
) -> None:
    """Run a table on simulated devices, with a virtual felt or a robot. With --data, each flag is remembered."""
    if deal and deal not in _DEAL_ORDERS:
        raise Problem(f"--deal: choose one of {', '.join(_DEAL_ORDERS)}.")
    if as_json and rounds is None:
        raise Problem("--json prints the robot's rounds, so it needs --rounds.")
    if host and not practice:
        raise Problem("--host is only for --practice. The demo's table stays on this machine.")
    configure_logs("error")
    display = checked(DisplaySection, {"language": language or "en"}, "--language")
    money = checked(
        Currency, {"code": currency or "USD", "locale": _LOCALES.get(display.language, "en_US")}, "--currency"
    )
    loaded = load_rules(rules or "standard", money=HouseMoney(money))
    if practice:
        if any(flag is not None for flag in (rounds, data, tables, seats, deal)):
            raise Problem(
                "--practice runs no table. It takes --rules, --language, --currency, --seed, --host and --port."
            )
        from hil.practice.serving import serve_practice

        serve_practice(loaded, money, display, seed, host or "127.0.0.1", port)
        return
    for pool in without_settings(loaded.jackpot, {}):
        print(example_notice(pool), file=sys.stderr)
    changes = {
        "table": _given(seats=seats, rules=rules),
        "deal": _DEAL_ORDERS[deal] if deal else {},
        "display": _given(language=language and display.language),
        "currency": _given(code=currency and money.code, locale=language and money.locale),
    }
    with TemporaryDirectory(prefix="uth-") as scratch:
        files = DemoFiles((data or Path(scratch)).absolute(), changes)
        timing = {} if rounds is None else {"dwell_ms": 0, "hold_off_ms": 0}
        plan = hosting.Plan(files, tables or files.tables_so_far, port, seed, timing)
        if rounds is None:
            asyncio.run(hosting.host_visitors(plan))
            return
        for folder, first in asyncio.run(hosting.deal_rounds(plan, rounds)).items():
            print_records(closed_rounds(folder, first), as_json)


def _given(**keys: object) -> dict[str, object]:
    return {key: value for key, value in keys.items() if value is not None}
