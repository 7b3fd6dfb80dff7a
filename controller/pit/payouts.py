"""A hit's slip, and the ledger's orders that the console gives."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from controller.game.terms import Person
from controller.jackpot.admin import LedgerAdmin, Signature
from controller.jackpot.ledger_store import LedgerStore, open_ledger
from controller.jackpot.schema import LEDGER
from controller.jackpot.slip import slip
from controller.pit.archive import reading
from controller.pit.pit import Pit


def slip_of(pit: Pit, hit: int) -> str:
    with reading(pit.site, LEDGER) as sql:
        ledger = LedgerStore(sql)
        return "\n".join(slip(ledger.hit(hit), ledger.head, pit.calendar.zone))


@contextmanager
def _admin(pit: Pit, by: Person, reason: str) -> Iterator[LedgerAdmin]:
    with closing(pit.site.database(LEDGER)) as database, open_ledger(database) as ledger:
        yield LedgerAdmin(ledger, Signature(by=by, reason=reason))


def pay_rest(pit: Pit, hit: int, by: Person, reason: str, shown: int | None = None) -> int:
    with _admin(pit, by, reason) as admin:
        return admin.pay_rest(hit, shown)


def confirm(pit: Pit, hit: int, paid: int, by: Person, reason: str) -> str:
    with _admin(pit, by, reason) as admin:
        return admin.confirm(hit, paid)


def write_off(pit: Pit, table: str, by: Person, reason: str) -> bool:
    with _admin(pit, by, reason) as admin:
        return admin.write_off(table)
