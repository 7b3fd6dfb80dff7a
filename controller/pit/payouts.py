"""Slips, and what the console enters in the ledger."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from controller.game.refusal import Refused
from controller.game.terms import Person
from controller.jackpot.admin import LedgerAdmin, Signature
from controller.jackpot.ledger_store import reading_ledger, writing_ledger
from controller.pit import differences
from controller.pit.filed_rounds import filed_round
from controller.pit.pit import Pit
from controller.pit.schema import ARCHIVE
from controller.problem import Problem
from controller.protocol.pit import Amendment
from controller.slips.hits import slip
from controller.slips.large_wins import win_slips
from controller.slips.paper import marks_of


@contextmanager
def signed(pit: Pit, by: Person, reason: str) -> Iterator[LedgerAdmin]:
    with writing_ledger(pit.site) as ledger:
        yield LedgerAdmin(ledger, Signature(by=by, reason=reason))


def slip_of(pit: Pit, hit: int) -> str:
    with reading_ledger(pit.site) as ledger:
        return slip(ledger, hit, pit.calendar.zone)


def print_slip(pit: Pit, hit: int, by: Person) -> str:
    with writing_ledger(pit.site) as ledger:
        return slip(ledger, hit, pit.calendar.zone, str(by))


def print_win_slip(pit: Pit, round_id: int, seat: int, by: Person) -> str:
    with pit.site.reading(ARCHIVE) as sql:
        record = (filed := filed_round(sql, round_id)).versions[-1].record
    if seat not in [win.seat for win in record.large_wins]:
        raise Problem(f"Seat {seat} has no large win in that round as it now stands.")
    with writing_ledger(pit.site) as ledger:
        name = f"table {record.table}, round {record.number}, seat {seat}"
        marks = marks_of(ledger, f"slip/{filed.key}/{seat}/{record.version}", 0, str(by), name)
        return win_slips(record, ledger.head.currency, pit.calendar.zone, marks)[seat]


def pay_rest(pit: Pit, hit: int, by: Person, reason: str, shown: int | None = None) -> int:
    with signed(pit, by, reason) as admin:
        return admin.pay_rest(hit, shown)


def confirm(pit: Pit, hit: int, paid: int, by: Person, reason: str) -> str:
    with signed(pit, by, reason) as admin:
        return admin.confirm(hit, paid)


def recover(pit: Pit, hit: int, amount: int, is_all: bool, by: Person, reason: str) -> str:
    with signed(pit, by, reason) as admin:
        return admin.recover(hit, amount, is_all)


def write_off(pit: Pit, table: str, by: Person, reason: str) -> bool:
    with signed(pit, by, reason) as admin:
        return admin.write_off(table)


def preview(pit: Pit, round_id: int, amendment: Amendment, by: Person) -> differences.Preview:
    with pit.site.reading(ARCHIVE) as archive, reading_ledger(pit.site) as ledger:
        return differences.preview(filed_round(archive, round_id), amendment, by, ledger)


def needs_a_second(pit: Pit, round_id: int, amendment: Amendment, by: Person) -> bool:
    """One that cannot be previewed still goes to its table, whose refusal is the answer that programs expect."""
    with suppress(Refused):
        return preview(pit, round_id, amendment, by).needs_a_second
    return False


def record_move(pit: Pit, round_id: int, move: differences.Move, by: Person, reason: str) -> None:
    with pit.site.writing(ARCHIVE) as sql:
        with signed(pit, by, reason) as admin:
            is_any_left = differences.record_move(filed_round(sql, round_id), move, admin)
        if not is_any_left:
            sql.execute("DELETE FROM differences WHERE round_id = ?", [round_id])
