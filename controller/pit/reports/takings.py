"""Jackpot money by table: the chips that came in, and the awards that went out or are still owed.

Each is dated by its table, so that it falls on the same day as the chips. An award is given as it now stands.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain

from controller.game.money import MICRO
from controller.game.terms import spoken
from controller.house.calendar import Period
from controller.jackpot import days_alone, sums
from controller.jackpot.ledger_store import LedgerStore
from controller.pit.pools import Standing
from controller.pit.reports.sheet import ALL_TABLES, Cell, Kind, Sheet, SheetName, by_name, ratio

Takings = dict[str, Counter[str]]
"""By table, and then by the heading of each figure."""

_COUNTS = ("Wagers", "Refunds", "Awards")
_OF_STAKES = ("Wagers", "Stakes", "Refunds", "Refunded", "Collected", "To meters", "To reserves")
_OF_STAKE_SUMS = ("Wagers", "Refunds", "Stakes", "Refunded", "Reconciled", "To meters", "To reserves")
_OF_AWARDS = ("Awards", "Won", "Paid", "Recovered", "Still owed", "House funded")
_OF_HOLD = ("Collected", "Paid", "Recovered", "Still owed", "House funded", "Hold")
MONEY = ("Stakes", "Refunded", "Won", *_OF_HOLD)


def takings(ledger: LedgerStore, period: Period) -> Takings:
    found = _stakes(ledger, period)
    for table, _, figures in _awards(ledger, period):
        found[table].update(figures)
    for own in found.values():
        own["Collected"] = own["Stakes"] - own["Refunded"]
        own["Hold"] = own["Collected"] - own["Paid"] + own["Recovered"] - own["Still owed"]
    return dict(found)


def sheets(ledger: LedgerStore, period: Period, taken: Takings) -> list[Sheet]:
    tables = _with_a_total(taken)
    margin = _expected_hold(ledger)
    by_row = defaultdict[tuple[str, str], Counter[str]](Counter)
    for table, award, figures in _awards(ledger, period):
        for where in (table, ALL_TABLES) if ALL_TABLES in tables else (table,):
            by_row[where, spoken(award)].update(figures)
    stakes: list[list[Cell]] = [[table, *(own[name] for name in _OF_STAKES)] for table, own in tables.items()]
    awards: list[list[Cell]] = [
        [*key, *(by_row[key][name] for name in _OF_AWARDS)]
        for key in sorted(by_row, key=lambda key: (by_name(key[0]), key[1]))
    ]
    holds: list[list[Cell]] = [
        [table, *(own[name] for name in _OF_HOLD), ratio(own["Hold"], own["Collected"]), margin]
        for table, own in tables.items()
    ]
    rates: dict[str, Kind] = {"Hold rate": "percent", "Expected": "percent"}
    return [
        Sheet(SheetName.STAKES, "Jackpot stakes", _columns(_OF_STAKES), stakes),
        Sheet(SheetName.AWARDS, "Jackpot awards", _columns(_OF_AWARDS, Award="text"), awards),
        Sheet(SheetName.HOLD, "Jackpot hold", _columns(_OF_HOLD) | rates, holds),
    ]


def _columns(figures: tuple[str, ...], **first: Kind) -> dict[str, Kind]:
    return {"Table": "text", **first, **{name: "count" if name in _COUNTS else "money" for name in figures}}


def _with_a_total(tables: Takings) -> Takings:
    total = Counter[str]()
    for own in tables.values():
        total.update(own)
    in_order = {table: tables[table] for table in sorted(tables, key=by_name)}
    if len(tables) > 1:
        in_order[ALL_TABLES] = total
    return in_order


def _stakes(ledger: LedgerStore, period: Period) -> defaultdict[str, Counter[str]]:
    table_of = {epoch: member.id for member in ledger.members() for epoch in member.applied}
    booked = [(table_of[epoch], each) for epoch, each in sums.stakes.by_epoch(ledger.sql, *period.minutes)]
    totals = defaultdict[str, Counter[str]](Counter)
    for table, each in chain(booked, days_alone.stakes(ledger, period)):
        totals[table].update(dict(zip(_OF_STAKE_SUMS, each, strict=True)))
    found = defaultdict[str, Counter[str]](Counter)
    for table, own in totals.items():
        found[table].update({name: amount if name in _COUNTS else amount // MICRO for name, amount in own.items()})
    return found


def _awards(ledger: LedgerStore, period: Period) -> Iterator[tuple[str, str, dict[str, int]]]:
    booked = sums.awards.by_table(ledger.sql, *period.minutes)
    for table, award, each in chain(booked, days_alone.awards(ledger, period)):
        yield table, award, dict(zip(_OF_AWARDS, each, strict=True))


def _expected_hold(ledger: LedgerStore) -> float | None:
    """The house's margin, as `uth odds` gives it for the pools as they are now set."""
    return Standing.of(ledger).figures().margin
