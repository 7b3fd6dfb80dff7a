"""Closing a gaming day: the count of its jackpot chips, its sign-off, and whatever has changed since."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, datetime
from fractions import Fraction

from pydantic import Field

from controller.game.terms import Person, spoken
from controller.house.calendar import Period
from controller.jackpot import recovery
from controller.jackpot.ledger_store import LedgerStore
from controller.pit import payouts
from controller.pit.pit import Pit
from controller.pit.reports import meters
from controller.pit.reports.sheet import Cell, Kind, Sheet, SheetName, by_name
from controller.pit.reports.takings import MONEY, Takings, takings
from controller.problem import Problem
from controller.storage.checksum import checksum
from controller.validation import Model

_COUNT, _SIGN_OFF = "count", "sign_off"

Figures = dict[str, dict[str, int]]
"""By table, and then by heading. Those that are nothing are left out."""


class ChipCount(Model):
    """A count of jackpot chips: by table, how many there were and what they are worth."""

    chips: dict[str, int]
    worth: dict[str, int]


class SignOff(Model):
    by: Person
    at: datetime
    figures: Figures
    meters: Figures = Field(default_factory=dict)
    """What had moved each meter, by pool. It is kept only for a day that had not ended, since no other's can change."""


@dataclass(frozen=True)
class DayStanding:
    """How far a day has been closed.

    `fingerprint` names the figures, so that nobody signs for others than those that they saw.
    """

    chips: dict[str, int | None]
    fingerprint: str
    signed_by: str | None
    signed_at: str | None


def standing(pit: Pit, ledger: LedgerStore, day: date, taken: Takings) -> DayStanding:
    figures = _figures(ledger, day, taken)
    signed = _sign_off_of(ledger, day)
    counted = {table: chips for table, (chips, _) in _counts(ledger, day).items()}
    # A table may have collected chips that never reached the ledger.
    in_use = {member.id for member in ledger.members() if member.key_hash or pit.is_lone}
    chips = {table: counted.get(table) for table in sorted({*in_use, *figures, *counted}, key=by_name)}
    by, at = (str(signed.by), pit.local(signed.at)) if signed else (None, None)
    return DayStanding(chips, checksum(figures), by, at)


def record_count(pit: Pit, day: date, chips: dict[str, int], by: Person, remark: str) -> None:
    """Records a count of a day's chips.

    A later count of a table takes the place of the earlier. Both stay on the record.
    """
    with payouts.signed(pit, by, remark) as admin:
        _require_begun(pit, admin.ledger, day)
        if stray := chips.keys() - {member.id for member in admin.ledger.members()}:
            raise Problem(f"There is no table {min(stray)}.")
        taken = takings(admin.ledger, pit.calendar.period(day))
        worth = {table: round(number * _stake_at(taken.get(table), admin.ledger)) for table, number in chips.items()}
        count = ChipCount(chips=chips, worth=worth)
        what = ", ".join(f"{number:,} at table {table}" for table, number in chips.items())
        admin.record(_COUNT, f"The jackpot chips of {day} were counted as {what}", _about(day), count)


def sign_off(pit: Pit, day: date, fingerprint: str, by: Person, remark: str) -> None:
    with payouts.signed(pit, by, remark) as admin:
        _require_begun(pit, ledger := admin.ledger, day)
        if suspension := ledger.history.suspension:
            raise Problem(recovery.describe(suspension))
        if earlier := _sign_off_of(ledger, day):
            raise Problem(f"{earlier.by} has signed that day off already.")
        figures = _figures(ledger, day, takings(ledger, pit.calendar.period(day)))
        if checksum(figures) != fingerprint:
            raise Problem("The figures have changed since they were shown. Cancel, look at them again, and then sign.")
        period = pit.calendar.period(day)
        moved = meters.moved_in(ledger, period) if ledger.at < period.end else {}
        signed = SignOff(by=by, at=ledger.at, figures=figures, meters=moved)
        admin.record(_SIGN_OFF, f"Gaming day {day} was signed off", _about(day), signed)


def sheets(pit: Pit, ledger: LedgerStore, period: Period, taken: Takings) -> list[Sheet]:
    """The sheets of counts and of adjustments, which go by the whole day. `taken` is for the whole period."""
    counts = list[list[Cell]]()
    adjustments = list[list[Cell]]()
    signatures = list[str]()
    for day in [] if period.shift else period.days:
        counted = _counts(ledger, day)
        signed = _sign_off_of(ledger, day)
        if not (counted or signed):
            continue
        that_day = pit.calendar.period(day)
        figures = _figures(ledger, day, taken if that_day == period else takings(ledger, that_day))
        for table in sorted(counted, key=by_name):
            own = [figures.get(table, {}).get(name, 0) for name in ("Collected", "Counted", "Variance")]
            counts.append([str(day), table, counted[table][0], *own])
        if signed:
            signatures.append(f"{day} was signed off by {signed.by}, at {pit.local(signed.at)[:16].replace('T', ' ')}.")
            adjustments += ([str(day), *row] for row in _adjustments(signed.figures, figures))
        if signed and signed.meters:
            moved = meters.moved_in(ledger, that_day)
            adjustments += ([str(day), *row] for row in _meter_adjustments(signed.meters, moved))
    where: dict[str, Kind] = {"Day": "text", "Table": "text"}
    of_count: dict[str, Kind] = {"Chips": "count", "Collected": "money", "Counted": "money", "Variance": "money"}
    of_change: dict[str, Kind] = {"Figure": "text", "As signed": "money", "Now": "money", "Adjustment": "money"}
    return [
        Sheet(SheetName.COUNT, "Count of jackpot chips", where | of_count, counts),
        Sheet(
            SheetName.ADJUSTMENTS, "Adjustments since sign-off", where | of_change, adjustments, " ".join(signatures)
        ),
    ]


def _stake_at(taken: Counter[str] | None, ledger: LedgerStore) -> Fraction:
    """What one counted chip is worth.

    The stake may have changed since that day or during it, so it is the table's average.
    """
    if taken and (wagers := taken["Wagers"] - taken["Refunds"]) > 0:
        return Fraction(taken["Collected"] - taken["Reconciled"], wagers)
    return Fraction(ledger.head.terms.stake or 0)


def _about(day: date) -> str:
    return f"day/{day}"


def has_begun(pit: Pit, ledger: LedgerStore, day: date) -> bool:
    period = pit.calendar.period(day)
    return period.start <= ledger.at or bool(takings(ledger, period))


def _require_begun(pit: Pit, ledger: LedgerStore, day: date) -> None:
    if not has_begun(pit, ledger, day):
        raise Problem(f"Gaming day {day} has not begun.")


def _sign_off_of(ledger: LedgerStore, day: date) -> SignOff | None:
    return next(iter(ledger.entries(_SIGN_OFF, _about(day), SignOff)), None)


def _counts(ledger: LedgerStore, day: date) -> dict[str, tuple[int, int]]:
    """A day's latest count for each table: the chips, and what they are worth."""
    counts = ledger.entries(_COUNT, _about(day), ChipCount)
    return {table: (chips, count.worth[table]) for count in counts for table, chips in count.chips.items()}


def _figures(ledger: LedgerStore, day: date, taken: Takings) -> Figures:
    figures = {table: {name: own[name] for name in MONEY} for table, own in taken.items()}
    for table, (_, worth) in _counts(ledger, day).items():
        own = figures.setdefault(table, {})
        own |= {"Counted": worth, "Variance": worth - own.get("Collected", 0)}
    return {table: {name: amount for name, amount in figures[table].items() if amount} for table in sorted(figures)}


def _adjustments(signed: Figures, now: Figures) -> Iterator[list[Cell]]:
    for table in sorted(signed.keys() | now.keys(), key=by_name):
        for name in (*MONEY, "Counted", "Variance"):
            before, after = (figures.get(table, {}).get(name, 0) for figures in (signed, now))
            if before != after:
                yield [table, name, before, after, after - before]


def _meter_adjustments(signed: Figures, now: Figures) -> Iterator[list[Cell]]:
    for pool, moved in now.items():
        for cause, after in moved.items():
            if (before := signed.get(pool, {}).get(cause, 0)) != after:
                yield [None, f"{spoken(pool)} meter: {cause.lower()}", before, after, after - before]
