"""`uth odds`"""

import json
from importlib.metadata import version
from pathlib import Path
from typing import Annotated

import typer

from controller.cli.options import money_option
from controller.cli.progress import progress
from controller.game.money import MAX_STAKE
from controller.game.rules import Rules
from controller.game.terms import POOLS
from controller.house.currency import Currency
from controller.house.rule_file import load_rules
from controller.house.toml_file import read_toml
from controller.jackpot.pools import Pools
from controller.odds.figures import main_game
from controller.odds.sheet import OddsSheet
from controller.odds.side_wagers import jackpot_odds
from controller.server.settings import server_settings_from
from controller.table.fingerprints import rules_fingerprint
from controller.table.settings import settings_from

Stake = Annotated[int | None, money_option("Minor units. Default: the minimum.", 1, MAX_STAKE)]
Meter = Annotated[int | None, money_option("Minor units. Default: its seed.")]


def odds(
    rules: Annotated[
        str | None, typer.Option(metavar="NAME_OR_FILE", help="Default: the config's, or standard.")
    ] = None,
    config: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="A table's or a server's file, for its rules, pools and currency."),
    ] = None,
    ante: Stake = None,
    trips: Stake = None,
    mega: Meter = None,
    major: Meter = None,
    minor: Meter = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Work out the exact odds of a rule file. The stakes matter only where there is a cap or rounding."""
    own, pools, currency = _house(config) if config else (load_rules("standard"), Pools(), Currency())
    chosen = own if rules is None else load_rules(rules)
    meters = {pool: amount for pool, amount in zip(POOLS, (mega, major, minor), strict=True) if amount is not None}
    with progress("Counting every deal", 1) as advance:
        game = main_game(chosen, ante or chosen.limits.ante_min, trips or chosen.limits.trips_min, advance)
    jackpot = jackpot_odds(chosen, pools, meters)
    sheet = OddsSheet(chosen, rules_fingerprint(chosen), version("uth-table"), currency, pools, game, jackpot)
    print(json.dumps(sheet.as_json()) if as_json else "\n".join(sheet.lines()))


def _house(config: Path) -> tuple[Rules, Pools, Currency]:
    content = read_toml(config)
    settings = server_settings_from(content, config) if "server" in content else settings_from(content, config)
    return settings.rules, settings.file.pools, settings.file.currency
