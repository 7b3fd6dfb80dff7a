"""A journal's closed rounds, for `uth history` and for recall at the table."""

from collections.abc import Iterator
from pathlib import Path

from controller.game.refusal import Refused
from controller.game.results.record import Record
from controller.game.view import Felt, recalled_view
from controller.game.wording import Refusal
from controller.journal.chain import Tampered, check_chain, rows
from controller.journal.reader import JournalReader
from controller.journal.schema import JOURNAL, ClosedRound
from controller.problem import Problem


def closed_rounds(folder: Path, first: int = 1) -> Iterator[Record]:
    """The version in force of each closed round, oldest first."""
    with JOURNAL.reading(folder) as db:
        journal = JournalReader(db)
        for number in journal.closed_numbers()[first - 1 :]:
            yield with_prices(_versions(journal, number)[-1].record, journal)


def closes_after(folder: Path, seq: int | None) -> tuple[list[Record], int]:
    """The records that were stored after that entry, and the entry of the last. With None, only that entry."""
    with JOURNAL.reading(folder) as db:
        journal = JournalReader(db)
        last = journal.last_close(before=2**62)
        found = [] if seq is None else list(rows(db, "WHERE seq > ? AND +kind = 'round' ORDER BY seq", seq))
        return [with_prices(row.read(ClosedRound).record, journal) for row in found], last


def versions_of(folder: Path, number: int) -> list[Record]:
    """Every version of one round, oldest first."""
    with JOURNAL.reading(folder) as db:
        journal = JournalReader(db)
        return [with_prices(closed.record, journal) for closed in _versions(journal, number)]


def recall(folder: Path, number: int) -> Felt:
    """A closed round as its showdown was shown: no burns, no mucked cards."""
    with JOURNAL.reading(folder) as db:
        journal = JournalReader(db)
        closed = _versions(journal, number)[-1]
        return recalled_view(closed.round, journal.prices(number, closed.record.version))


def table_of(folder: Path) -> str:
    """The id of the table whose journal is in that folder."""
    with JOURNAL.reading(folder) as db:
        if not (table := JournalReader(db).table()):
            raise Problem(f"The table in {folder} has never started.")
    return table


def verify(folder: Path) -> None:
    """Checks the hash chain and the checkpoint. Raises Damaged."""
    with JOURNAL.reading(folder) as db:
        check_chain(db)
        JournalReader(db).checkpoint()


def _versions(journal: JournalReader, number: int) -> list[ClosedRound]:
    if number not in journal.closed_numbers():
        raise Refused(Refusal.NOT_CLOSED(round=number) if number else Refusal.NONE_CLOSED())
    if not (versions := journal.versions(number)):
        raise Tampered(f"Round {number} is missing.")
    return versions


def with_prices(record: Record, journal: JournalReader) -> Record:
    """A record with the ledger's price for each pool, which may have come after the round closed."""
    if not record.awards:
        return record
    prices = journal.prices(record.number, record.version)
    awards = [
        each.model_copy(update={"amount": prices.get((each.seat, each.award), each.amount)}) for each in record.awards
    ]
    return record.model_copy(update={"awards": awards})
