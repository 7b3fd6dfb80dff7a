"""`uth jackpot`: the commands that change a ledger. Each asks for the supervisor's PIN."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer
from pydantic import ValidationError

from controller.cli.jackpot import HitNumber, app
from controller.cli.ledgers import AnyConfig, AnyData, Where, ask_pin
from controller.cli.options import Data
from controller.game.money import MAX_STAKE
from controller.game.terms import Award
from controller.jackpot import office
from controller.jackpot.books import LEDGER
from controller.jackpot.controller import open_books
from controller.jackpot.office import Office, Parcel, Signature
from controller.journal.epochs import begin_epoch
from controller.journal.reader import JournalReader
from controller.journal.schema import JOURNAL
from controller.problem import Problem
from controller.storage.lock import sole_writer
from controller.validation import Label, Model, checked, explain

__all__ = ["app"]

MAX_PARCEL_BYTES = 16 * 1024

By = Annotated[str, typer.Option(metavar="ID", help="The supervisor's staff id.")]
Reason = Annotated[str, typer.Option(metavar="TEXT", help="Goes on the record.")]
TableId = Annotated[str, typer.Argument(metavar="TABLE", help="The table's id, as in its file.")]


class PoolName(StrEnum):
    MEGA = "mega"
    MAJOR = "major"
    MINOR = "minor"


class _Named(Model):
    table: Label


@contextmanager
def _office(where: Where, by: str, reason: str) -> Iterator[Office]:
    signature = checked(Signature, {"by": where.roster.authenticate(by, ask_pin()), "reason": reason})
    with closing(where.database(LEDGER)) as database, open_books(database) as books:
        yield Office(books, signature)


@app.command("set")
def set_(
    pool: PoolName,
    by: By,
    reason: Reason,
    seed: Annotated[str | None, typer.Option(metavar="N", help="In minor units, from the next hit on.")] = None,
    contribution: Annotated[str | None, typer.Option(metavar="RATE", help="Such as 2.5%.")] = None,
    reserve: Annotated[str | None, typer.Option(metavar="RATE")] = None,
    cap: Annotated[str | None, typer.Option(metavar="N", help="In minor units, or none.")] = None,
    data: AnyData = None,
    config: AnyConfig = None,
) -> None:
    """Change a pool's seed, rates or cap."""
    asked = {"seed": seed, "contribution": contribution, "reserve": reserve, "cap": cap}
    with _office(Where(data, config), by, reason) as desk:
        desk.set_pool(Award(pool), {name: value for name, value in asked.items() if value is not None})
    print("Changed.")


@app.command()
def adjust(
    pool: PoolName,
    amount: Annotated[int, typer.Option(min=-MAX_STAKE, max=MAX_STAKE, metavar="N", help="In minor units.")],
    by: By,
    reason: Reason,
    data: AnyData = None,
    config: AnyConfig = None,
) -> None:
    """Add the house's money to a meter, or take a negative amount back."""
    with _office(Where(data, config), by, reason) as desk:
        desk.adjust(Award(pool), amount)
    print("Adjusted.")


@app.command()
def pay(hit: HitNumber, by: By, reason: Reason, data: AnyData = None, config: AnyConfig = None) -> None:
    """Record paying what a hit gained after its table paid it, or a hit whose table is gone."""
    with _office(Where(data, config), by, reason) as desk:
        paid, money = desk.pay_rest(hit), desk.books.head.currency
    print(f"{money.format(paid)} is recorded as paid." if paid else "Signed. A second supervisor must run this too.")


@app.command()
def reject(hit: HitNumber, by: By, reason: Reason, data: AnyData = None, config: AnyConfig = None) -> None:
    """Reject a hit whose table was restored or replaced before it was paid."""
    with _office(Where(data, config), by, reason) as desk:
        desk.reject(hit)
    print("Rejected.")


@app.command()
def export(data: Data, by: By, reason: Reason) -> None:
    """Empty a lone table's pools, and print them for `uth jackpot import`. Stop the table first."""
    with JOURNAL.reading(data) as db:
        journal = JournalReader(db)
        last_message = journal.last_message()
        if journal.unsent() or (last_message and last_message.change.round not in journal.closed_numbers()):
            raise Problem("The table has a jackpot wager in play. Start it, finish the round, and stop it again.")
    with sole_writer(data):
        with _office(Where(data, None), by, reason) as desk:
            parcel = desk.export_pools()
        begin_epoch(data, leaving=parcel.ledger)
    print(parcel.model_dump_json(indent=2))


@app.command("import")
def import_(file: Path, by: By, reason: Reason, data: AnyData = None, config: AnyConfig = None) -> None:
    """Add a lone table's exported pools to a link's. One file counts once."""
    try:
        with file.open(encoding="utf-8-sig", errors="replace") as source:
            parcel = Parcel.model_validate_json(source.read(MAX_PARCEL_BYTES))
    except OSError as error:
        raise Problem(f"{file}: {error.strerror}. Check the path.") from None
    except ValidationError as error:
        raise Problem(f"{file} is not what `uth jackpot export` prints: {explain(error)[0]}") from None
    with _office(Where(data, config), by, reason) as desk:
        desk.import_pools(parcel)
    print("Moved in.")


@app.command()
def key(table: TableId, data: AnyData = None, config: AnyConfig = None) -> None:
    """Print a new key for a table, for its link.key_file. Its old one stops working."""
    with open_books(Where(data, config).database(LEDGER)) as books:
        issued = office.issue_key(books, checked(_Named, {"table": table}).table)
    print(issued)


@app.command()
def revoke(table: TableId, data: AnyData = None, config: AnyConfig = None) -> None:
    """Stop a table's key working."""
    with open_books(Where(data, config).database(LEDGER)) as books:
        office.revoke_key(books, checked(_Named, {"table": table}).table)
    print("Revoked.")
