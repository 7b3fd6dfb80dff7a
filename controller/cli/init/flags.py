"""The flags of `uth init`. Each answers one of its questions."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer


def _flag(metavar: str, help_text: str, *names: str) -> Any:
    return typer.Option(*names, metavar=metavar, help=help_text, show_default=False)


@dataclass(frozen=True)
class Flags:
    """The answers that were given as flags. None, or an empty list, is a question that is still to be asked."""

    server: Annotated[bool, typer.Option("--server", help="Set up a jackpot server, and not a table.")] = False
    config: Annotated[Path | None, _flag("FILE", "The file to write. Default: the one in /etc/uth-table.")] = None
    data: Annotated[Path | None, _flag("DIR", "The data folder. Default: the one that the installer made.")] = None
    replace: Annotated[bool, typer.Option("--replace", help="Set aside a file that has been changed.")] = False
    yes: Annotated[bool, typer.Option("--yes", help="Take each default without asking.")] = False
    test: Annotated[bool, typer.Option("--test", help="For no real money. Screens say SIMULATED.")] = False

    rules: Annotated[str | None, _flag("NAME_OR_FILE", "A shipped rule set, or a rule file.")] = None
    currency: Annotated[str | None, _flag("CODE", "Such as USD.")] = None
    locale: Annotated[str | None, _flag("NAME", "How amounts are printed, such as en_US.")] = None
    language: Annotated[str | None, _flag("CODE", "Of the screens: en or fr.")] = None
    time_zone: Annotated[str | None, _flag("NAME", "Such as America/Los_Angeles.")] = None
    seed: Annotated[list[str] | None, _flag("POOL=AMOUNT", "What a pool starts at.")] = None
    contribution: Annotated[list[str] | None, _flag("POOL=RATE", "Its meter's share of each stake.")] = None
    reserve: Annotated[list[str] | None, _flag("POOL=RATE", "The share that is kept for its next seed.")] = None
    copy_to: Annotated[str | None, _flag("PLACE", "The second place for backups, or none.")] = None
    staff: Annotated[list[str] | None, _flag("'ID ROLE NAME'", "Or none. Each PIN is asked for.")] = None

    table: Annotated[str | None, _flag("ID", "A table's name on screens and records.")] = None
    seats: Annotated[str | None, _flag("N", "1 to 7.")] = None
    hands: Annotated[str | None, _flag("HOW", "singly or packets.")] = None
    board: Annotated[str | None, _flag("WHEN", "after_hands, first or by_street.")] = None
    burn_before: Annotated[str | None, _flag("LIST", "Any of hands, flop and turn, or none.")] = None
    spread: Annotated[str | None, _flag("PLACES", "Where each board card lands, as in 3,2,1,5,4.")] = None
    reader: Annotated[str | None, _flag("DEVICE", "As in 'keyboard vendor=0x1234 product=0x5678'.")] = None
    codes: Annotated[str | None, _flag("WHICH", "barcode, a code file, or learn.")] = None
    sensors: Annotated[list[str] | None, _flag("DEVICE", "Each board, as in 'modbus port=… pins=0-31'.")] = None
    lamps: Annotated[list[str] | None, _flag("DEVICE", "Each board, or none.")] = None
    button: Annotated[bool | None, typer.Option(help="Whether NEXT has a button.", show_default=False)] = None
    door: Annotated[bool | None, typer.Option(help="Whether the cabinet has a switch.", show_default=False)] = None
    wiring: Annotated[str | None, _flag("HOW", "learn, or in-order to take each board's pins in turn.")] = None
    patience: Annotated[float, typer.Option(min=1, max=3600, metavar="SECONDS", help="For each spot.")] = 30

    name: Annotated[str | None, _flag("NAMES", "A server's host names or addresses, as tables reach it.")] = None
    port: Annotated[int, typer.Option(min=1, max=65534, metavar="N", help="A server's. Its console has the next.")] = (
        8443
    )
    tablets: Annotated[bool | None, typer.Option(help="Serve the console to other machines.", show_default=False)] = (
        None
    )
