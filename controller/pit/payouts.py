"""A hit's slip, and paying what its table no longer can."""

from contextlib import closing

from controller.game.terms import Person
from controller.jackpot.books import LEDGER, Books
from controller.jackpot.controller import open_books
from controller.jackpot.office import Office, Signature
from controller.jackpot.slip import slip
from controller.pit.archive import reading
from controller.pit.pit import Pit


def slip_of(pit: Pit, hit: int) -> str:
    with reading(pit.site, LEDGER) as sql:
        books = Books(sql)
        return "\n".join(slip(books.hit(hit), books.head, pit.calendar.zone))


def pay_rest(pit: Pit, hit: int, by: Person, reason: str) -> int:
    with closing(pit.site.database(LEDGER)) as ledger, open_books(ledger) as books:
        return Office(books, Signature(by=by, reason=reason)).pay_rest(hit)
