"""Slips, and what the console enters in the ledger."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from controller.game.results.record import Record
from controller.game.terms import Person
from controller.jackpot.admin import LedgerAdmin
from controller.jackpot.ledger_store import LedgerStore, reading_ledger, writing_ledger
from controller.jackpot.signed_orders import Signature
from controller.pit.accounts import Account, accounts_of
from controller.pit.filed_rounds import filed_round
from controller.pit.pit import Pit
from controller.pit.schema import ARCHIVE
from controller.problem import Problem
from controller.slips.hits import slip
from controller.slips.large_wins import WinSlips
from controller.slips.paper import marks_of
from controller.staff.roster import Roster
from controller.staff.schema import STAFF


@contextmanager
def signed(pit: Pit, by: Person, reason: str) -> Iterator[LedgerAdmin]:
    with writing_ledger(pit.site, pit.clock.now()) as ledger, closing(pit.site.database(STAFF)) as staff:
        yield LedgerAdmin(ledger, Signature(by=by, reason=reason), Roster(staff).may_sign)


def slip_of(pit: Pit, hit: int) -> str:
    with reading_ledger(pit.site) as ledger:
        return slip(ledger, hit, pit.calendar.zone)


def print_slip(pit: Pit, hit: int, by: Person) -> str:
    with writing_ledger(pit.site) as ledger:
        return slip(ledger, hit, pit.calendar.zone, str(by))


def print_win_slip(pit: Pit, round_id: int, seat: int, by: Person) -> str:
    with pit.site.reading(ARCHIVE) as sql:
        record = (filed := filed_round(sql, round_id)).versions[-1].record
    if not (win := next((win for win in record.large_wins if win.seat == seat), None)):
        raise Problem(f"Seat {seat} has no large win in that round as it now stands.")
    with writing_ledger(pit.site) as ledger:
        name = f"table {record.table}, round {record.number}, seat {seat}"
        marks = marks_of(ledger, f"slip/{filed.key}/{seat}/{sum(win.gains.values())}", 0, str(by), name)
        return win_slips(pit, record, ledger, accounts_of(filed, ledger)).by_seat(marks)[seat]


def win_slips(pit: Pit, record: Record, ledger: LedgerStore, accounts: list[Account]) -> WinSlips:
    to_move = {each.seat: each.to_move for each in accounts if each.is_open}
    return WinSlips(record, ledger.head.currency, ledger.head.tax, ledger.head.language, pit.calendar.zone, to_move)


def pay_rest(pit: Pit, hit: int, by: Person, reason: str, shown: int | None = None, entry: str | None = None) -> int:
    with signed(pit, by, reason) as admin:
        return admin.boxes.pay_rest(hit, shown, entry)


def confirm(pit: Pit, hit: int, paid: int, by: Person, reason: str, entry: str | None = None) -> str:
    with signed(pit, by, reason) as admin:
        return admin.boxes.confirm(hit, paid, entry)


def recover(pit: Pit, hit: int, amount: int, is_all: bool, by: Person, reason: str, entry: str | None = None) -> str:
    with signed(pit, by, reason) as admin:
        return admin.boxes.recover(hit, amount, is_all, entry)


def write_off(pit: Pit, table: str, by: Person, reason: str) -> bool:
    with signed(pit, by, reason) as admin:
        return admin.write_off(table)
