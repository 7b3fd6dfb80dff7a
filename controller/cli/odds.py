"""`uth odds`"""

import json
from pathlib import Path
from typing import Annotated

import typer

from controller.cli.options import amounts_by_name, money_of, money_option
from controller.cli.printing import progress
from controller.game.money import MAX_STAKE
from controller.game.rules import TRIPS, Rules
from controller.game.rules.jackpot import STANDARD_POOLS
from controller.game.terms import Wager
from controller.house.currency import Currency
from controller.house.fingerprints import release_version, rules_fingerprint
from controller.house.rule_file import HouseMoney, load_rules
from controller.jackpot import rule_sets
from controller.jackpot.ledger_store import reading_ledger
from controller.jackpot.pools import Pools, with_examples, without_settings
from controller.jackpot.schema import LEDGER
from controller.odds.figures import main_game
from controller.odds.progressive import jackpot_odds
from controller.odds.sheet import OddsSheet
from controller.ops.settings_files import settings_in

Stake = Annotated[str | None, money_option("Default: the minimum.")]
Meter = Annotated[str | None, money_option("Default: its seed.")]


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
    side: Annotated[list[str] | None, typer.Option(metavar="NAME=N", help="Any side wager's stake.")] = None,
    meter: Annotated[list[str] | None, typer.Option(metavar="POOL=N", help="Any pool's meter.")] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print one JSON object.")] = False,
) -> None:
    """Work out the exact odds of a rule file. The stakes matter only where there is a cap or rounding."""
    own, given, currency = _house(config) if config else (load_rules("standard"), {}, Currency())
    chosen = own if rules is None else load_rules(rules, money=HouseMoney(currency))
    given = {name: pool for name, pool in given.items() if name in chosen.jackpot.pools}
    pools = with_examples(chosen.jackpot, given)
    flagged = [
        f"{pool}={amount}"
        for pool, amount in zip(STANDARD_POOLS, (mega, major, minor), strict=True)
        if amount is not None
    ]
    meters = amounts_by_name("--meter", [*flagged, *(meter or ())], pools, currency)
    written = {str(name): text for name, text in ((Wager.ANTE, ante), (TRIPS, trips)) if text is not None}
    stakes = {name: money_of(f"--{name}", text, currency, 1, MAX_STAKE) for name, text in written.items()}
    stakes |= amounts_by_name("--side", side, chosen.side_names, currency, least=1)
    with progress("Counting every deal", 1) as advance:
        game = main_game(chosen, stakes, advance)
    jackpot = jackpot_odds(chosen, pools, meters)
    examples = without_settings(chosen.jackpot, given)
    sheet = OddsSheet(chosen, rules_fingerprint(chosen), release_version(), currency, pools, game, jackpot, examples)
    print(json.dumps(sheet.as_json()) if as_json else "\n".join(sheet.lines()))


def _house(config: Path) -> tuple[Rules, Pools, Currency]:
    """A house's rules, pools and currency: as its ledger has them now, or else as its file gives them."""
    settings = settings_in(config)
    if not (settings.pools and settings.site.may_have(LEDGER)):
        return settings.rules, settings.pools, settings.file.currency
    with reading_ledger(settings.site) as ledger:
        approved = rule_sets.in_force(ledger, settings.rules.name)
        return approved.rules if approved else settings.rules, ledger.head.pools, settings.file.currency
