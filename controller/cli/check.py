"""`uth check`"""

from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Annotated

import typer

from controller.game.terms import Wager
from controller.house.rule_file import SHIPPED, load_rules, rule_warnings
from controller.house.sections import is_loopback
from controller.house.toml_file import read_toml
from controller.jackpot.pools import Pools
from controller.odds.figures import percent, worries
from controller.odds.side_wagers import JackpotOdds, jackpot_odds, trips_edge
from controller.server.settings import server_settings_from
from controller.table.settings import Settings, load_settings
from controller.table.wiring import unwired


def check(
    file: Annotated[str, typer.Argument(help="A table, server or rule file, or a shipped rule set's name.")],
) -> None:
    """Check a table or rule file, give its quick odds, and warn of what looks like a misprint."""
    content = {} if file in SHIPPED else read_toml(Path(file))
    pools: Pools | None
    if "server" in content:
        server = server_settings_from(content, Path(file))
        summary, rules, pools, warnings = f"a {server.terms.mode} jackpot server", server.rules, server.file.pools, []
    elif content.keys() & {"table", "reader", "inputs"}:
        settings = load_settings(Path(file))
        rules, table, pools = settings.rules, settings.file.table, None if settings.file.link else settings.file.pools
        summary = f"a {table.mode} table of {table.seats} seats, under the {rules.name} rules"
        warnings = [*rule_warnings(rules), *_table_warnings(settings)]
    else:
        rules, pools = load_rules(file), Pools()
        summary, warnings = f"the {rules.name} rules", rule_warnings(rules)
    trips, jackpot = trips_edge(rules, rules.limits.trips_min), jackpot_odds(rules, pools, {}) if pools else None
    warnings += worries({"Trips": trips}, jackpot)
    print(*_figures(trips, jackpot), sep="\n")
    for warning in warnings:
        print(f"Warning: {warning}")
    print(f"{file} is valid: {summary}.")


def _figures(trips: Fraction | None, jackpot: JackpotOdds | None) -> Iterator[str]:
    if trips is not None:
        yield f"By its paytable, Trips gives the house {percent(trips)}."
    if jackpot:
        yield (
            f"The jackpot's fixed awards return {percent(jackpot.fixed_return, 2)}, "
            f"and after the pools and their seeds the house keeps {percent(jackpot.margin, 2)}."
        )
    yield "`uth odds` works out the main game."


def _table_warnings(settings: Settings) -> Iterator[str]:
    file = settings.file
    side_wagers = (Wager.TRIPS, Wager.JACKPOT) if settings.rules.jackpot.offered else (Wager.TRIPS,)
    if missing := unwired(file.inputs, file.table.seats, *side_wagers):
        yield f"inputs: no pin for {', '.join(map(str, missing))}. The dealer must set those spots by key."
    if file.reader.port.startswith(("/dev/ttyUSB", "/dev/ttyACM")):
        yield "reader.port: that name can change at a replug. Use the one in /dev/serial/by-id."
    if not is_loopback(file.web.host):
        yield "web.host: the display is served beyond this machine without encryption, and PINs travel with it."
    if file.procedures.show_board:
        yield "procedures.show_board: one NEXT too many will show board cards early."
