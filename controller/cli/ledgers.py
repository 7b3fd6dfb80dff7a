"""Finding the ledger and the staff list that a command means."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import typer

from controller.jackpot.admin import LedgerAdmin
from controller.jackpot.ledger_store import writing_ledger
from controller.jackpot.signed_orders import Signature
from controller.ops.settings_files import data_folder, settings_in
from controller.problem import Problem
from controller.staff.roster import Roster
from controller.staff.schema import STAFF
from controller.storage.site import Site
from controller.validation import checked

SIGNED = "Signed. A second supervisor must run this too, within a day."

AnyData = Annotated[Path | None, typer.Option("--data", metavar="DIR", help="A table's or a server's data folder.")]
AnyConfig = Annotated[Path | None, typer.Option("--config", metavar="FILE", help="Or a table's or a server's file.")]
AnyTable = Annotated[str | None, typer.Option("--table", metavar="ID", help="On a server, which table.")]
By = Annotated[str, typer.Option(metavar="ID", help="The supervisor's staff id.")]
Reason = Annotated[str, typer.Option(metavar="TEXT", help="Goes on the record.")]


@dataclass(frozen=True)
class Where:
    data: Path | None
    config: Path | None

    @property
    def site(self) -> Site:
        if self.data and not self.config:
            return Site(data_folder(self.data))
        if self.config and not self.data:
            return settings_in(self.config).site
        raise Problem("Give either --data or --config.")

    @property
    def roster(self) -> Roster:
        return Roster(self.site.database(STAFF))


def ask_pin(twice: bool = False) -> str:
    """Asks for a PIN. It is never an option, which would show in the process list and the shell's history."""
    if sys.stdin.isatty():
        return str(typer.prompt("PIN, or swipe the badge", hide_input=True, confirmation_prompt=twice, err=True))
    return sys.stdin.buffer.readline(200).decode(errors="replace").strip()


@contextmanager
def as_supervisor(where: Where, by: str, reason: str) -> Iterator[LedgerAdmin]:
    signature = checked(Signature, {"by": where.roster.authenticate(by, ask_pin()), "reason": reason})
    with writing_ledger(where.site) as ledger:
        yield LedgerAdmin(ledger, signature, where.roster.may_sign)
