"""What a table took and paid while it dealt alone, carried from its own ledger into its link's.

The figures move no money, since the pools come over as one sum. They are there for the reports. The entries of its
boxes' accounts come too, or the pit would be asked to settle its amendments again.
"""

from collections.abc import Iterator
from datetime import date, timedelta

from controller.game.terms import MAX_SEATS
from controller.house.calendar import Period
from controller.jackpot import sums
from controller.jackpot.box_accounts import Entry, account_of, entries_of
from controller.jackpot.ledger_store import DAY_ALONE, LedgerStore
from controller.protocol.joining import DayAlone, DaysAlone, EntryAlone
from controller.protocol.takings import AwardSums, StakeSums
from controller.validation import MachineModel, checked


class _Brought(MachineModel):
    table: str
    ledger: str
    figures: DayAlone


def days_of(lone: LedgerStore) -> Iterator[DayAlone]:
    """Each day on which a lone table's ledger has jackpot money."""
    query = "SELECT DISTINCT substr(happened, 1, 10) FROM chain WHERE message IS NOT NULL ORDER BY 1"
    for (named,) in lone.sql.execute(query).fetchall():
        span = named, str(date.fromisoformat(named) + timedelta(days=1))
        awarded = [
            (row.happened[: sums.movements.MINUTE], row.award, row.sums) for row in sums.awards.between(lone.sql, *span)
        ]
        yield DayAlone(day=named, stakes=list(sums.stakes.by_quarter(lone.sql, *span)), awards=awarded)


def box_entries_of(lone: LedgerStore) -> Iterator[EntryAlone]:
    """The entries of a lone table's boxes that stand, without their jackpot money, whose hits stay behind."""
    prefix = account_of("")
    query = "SELECT DISTINCT about FROM postings WHERE epoch IS NULL AND substr(about, 1, ?) = ?"
    for (about,) in lone.sql.execute(query, [len(prefix), prefix]).fetchall():
        key = about.removeprefix(prefix)
        for each in (each for seat in range(1, MAX_SEATS + 1) for each in entries_of(lone, key, seat)):
            if each.stands and (entry := each.entry).version:
                kept = entry.model_dump(include={"seat", "version", "is_all", "stakes"})
                on_the_felt = kept | {"amount": entry.amount - entry.award}
                words = f"On {each.at:%Y-%m-%d}, before its table joined the link: {each.words}"
                yield EntryAlone(number=each.number, round_key=key, words=words[:2000], entry=on_the_felt)


def take_in(ledger: LedgerStore, table: str, page: DaysAlone) -> None:
    for day in page.days:
        if all(each.ledger != page.ledger for each in _brought_for(ledger, day.day)):
            brought = _Brought(table=table, ledger=page.ledger, figures=day)
            ledger.post_order(DAY_ALONE, f"Table {table} dealt alone on {day.day}.", _about(day.day), brought)
    for each in page.entries:
        entry = checked(Entry, each.entry | {"id": f"{page.ledger}/{each.number}", "award": 0, "reverses": None})
        if all(known.entry.id != entry.id for known in entries_of(ledger, each.round_key, entry.seat)):
            ledger.post_order("moved", each.words, account_of(each.round_key), entry)


def stakes(ledger: LedgerStore, period: Period) -> Iterator[tuple[str, StakeSums]]:
    """The stakes that were taken alone in that period, by table."""
    start, end = period.minutes
    for brought in _brought_in(ledger, period):
        yield from ((brought.table, each) for minute, each in brought.figures.stakes if start <= minute < end)


def awards(ledger: LedgerStore, period: Period) -> Iterator[tuple[str, str, AwardSums]]:
    """The awards that were won alone in that period, by table and by award."""
    start, end = period.minutes
    for brought in _brought_in(ledger, period):
        for minute, award, each in brought.figures.awards:
            if start <= minute < end:
                yield brought.table, award, each


def _brought_in(ledger: LedgerStore, period: Period) -> Iterator[_Brought]:
    first = period.start.date()
    for count in range((period.end.date() - first).days + 1):
        yield from _brought_for(ledger, first + timedelta(days=count))


def _brought_for(ledger: LedgerStore, day: date) -> list[_Brought]:
    return ledger.entries(DAY_ALONE, _about(day), _Brought)


def _about(day: date) -> str:
    return f"alone/{day}"
