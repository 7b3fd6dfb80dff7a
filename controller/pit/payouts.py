"""A hit's slip, and the ledger's orders that the console gives."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from controller.game.terms import Person
from controller.jackpot.books import Books, open_books
from controller.jackpot.office import Office, Signature
from controller.jackpot.schema import LEDGER
from controller.jackpot.slip import slip
from controller.pit.archive import reading
from controller.pit.pit import Pit


def slip_of(pit: Pit, hit: int) -> str:
    with reading(pit.site, LEDGER) as sql:
        books = Books(sql)
        return "\n".join(slip(books.hit(hit), books.head, pit.calendar.zone))


@contextmanager
def _office(pit: Pit, by: Person, reason: str) -> Iterator[Office]:
    with closing(pit.site.database(LEDGER)) as ledger, open_books(ledger) as books:
        yield Office(books, Signature(by=by, reason=reason))


def pay_rest(pit: Pit, hit: int, by: Person, reason: str, shown: int | None = None) -> int:
    with _office(pit, by, reason) as office:
        return office.pay_rest(hit, shown)


def confirm(pit: Pit, hit: int, paid: int, by: Person, reason: str) -> str:
    with _office(pit, by, reason) as office:
        return office.confirm(hit, paid)


def write_off(pit: Pit, table: str, by: Person, reason: str) -> bool:
    with _office(pit, by, reason) as office:
        return office.write_off(table)
