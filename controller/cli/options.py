"""Options that several commands share."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any

import typer

from controller.game.money import MAX_AWARD
from controller.house.currency import Currency
from controller.house.written_money import minor_units
from controller.problem import Problem

TABLE_FILE = Path("/etc/uth-table/table.toml")
SERVER_FILE = Path("/etc/uth-table/jackpot.toml")

Config = Annotated[Path, typer.Option("--config", metavar="FILE", help="The settings file.")]
Data = Annotated[Path, typer.Option("--data", metavar="DIR", help="The table's data folder.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
RulesName = Annotated[str, typer.Option("--rules", metavar="NAME_OR_FILE", help="A shipped rule set, or a rule file.")]


def money_of(option: str, text: str, currency: Currency, least: int = 0, most: int = MAX_AWARD) -> int:
    try:
        amount = minor_units(text, currency)
    except ValueError as error:
        raise Problem(f"{option}: {error}") from None
    if not least <= amount <= most:
        raise Problem(
            f"{option}: {currency.format(amount)} is not from {currency.format(least)} to {currency.format(most)}."
        )
    return amount


def by_name(option: str, given: list[str] | None, names: Collection[str]) -> dict[str, str]:
    """Reads an option that is repeated as NAME=VALUE."""
    pairs = [(name.strip().lower(), value.strip()) for name, _, value in (text.partition("=") for text in given or ())]
    for name, value in pairs:
        if name not in names or not value or sum(other == name for other, _ in pairs) > 1:
            raise Problem(f"{option}: write NAME=VALUE, once for any of {', '.join(names) or 'none'}.")
    return dict(pairs)


def amounts_by_name(
    option: str, given: list[str] | None, names: Collection[str], currency: Currency, least: int = 0
) -> dict[str, int]:
    return {name: money_of(option, text, currency, least) for name, text in by_name(option, given, names).items()}


def money_option(help_text: str) -> Any:
    """An option that takes an amount. Its text is read with `money_of`, once the currency is known."""
    return typer.Option(metavar="AMOUNT", help=f"{help_text} Write 5.00, or 500 in minor units.")
