"""Options that several commands share."""

import re
from pathlib import Path
from typing import Annotated, Any

import typer

from controller.game.money import MAX_AWARD

Config = Annotated[Path, typer.Option("--config", metavar="FILE", help="The settings file.")]
Data = Annotated[Path, typer.Option("--data", metavar="DIR", help="The table's data folder.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
RulesName = Annotated[str, typer.Option("--rules", metavar="NAME_OR_FILE", help="A shipped rule set, or a rule file.")]


def minor_units(text: str) -> int:
    """A decimal point or a separator is refused: 50.00 may mean fifty of either unit."""
    if not re.fullmatch(r"[+-]?[0-9]{1,18}", str(text).strip()):
        raise typer.BadParameter(
            f"{text!r:.24} is not minor units. Write digits only: 5000 is 50.00 in dollars or euros."
        )
    return int(text)


def money_option(help_text: str, least: int = 0, most: int = MAX_AWARD) -> Any:
    def parse(text: str) -> int:
        if not least <= (amount := minor_units(text)) <= most:
            raise typer.BadParameter(f"{amount} is not from {least} to {most}.")
        return amount

    return typer.Option(parser=parse, metavar="N", help=help_text)
