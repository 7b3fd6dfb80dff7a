"""Jackpot money by table: the chips that came in, and the awards that went out or are still owed.

Each is dated by its table, so that it falls on the same day as the chips. An award is given as it now stands.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator

from controller.game.money import MICRO
from controller.game.rules.progressive import ENVY
from controller.game.terms import spoken
from controller.house.calendar import Period
from controller.jackpot.accounts import STAKES
from controller.jackpot.hits import Hit
from controller.jackpot.ledger_store import LedgerStore
from controller.jackpot.schema import as_stored
from controller.pit.pools import Standing
from controller.pit.reports.sheet import ALL_TABLES, Cell, Kind, Sheet, SheetName, by_name, ratio

Takings = dict[str, Counter[str]]
"""By table, and then by the heading of each figure."""

_COUNTS = ("Wagers", "Refunds", "Awards")
_OF_STAKES = ("Wagers", "Stakes", "Refunds", "Refunded", "Collected", "To meters", "To reserves")
_OF_AWARDS = ("Awards", "Won", "Paid", "Recovered", "Still owed", "House funded")
_OF_HOLD = ("Collected", "Paid", "Recovered", "Still owed", "House funded", "Hold")
MONEY = ("Stakes", "Refunded", "Won", *_OF_HOLD)

_WAGERS = (
    "FROM chain JOIN postings ON id = chain.posting {} "
    "WHERE happened >= ? AND happened < ? AND kind IN ('wager', 'refund', 'reconciliation')"
)


def takings(ledger: LedgerStore, period: Period) -> Takings:
    found = _stakes(ledger, period)
    for table, _, figures in _awards(ledger, period):
        found[table].update(figures)
    for own in found.values():
        own["Collected"] = own["Stakes"] - own["Refunded"]
        own["Hold"] = own["Collected"] - own["Paid"] + own["Recovered"] - own["Still owed"]
    return dict(found)


def sheets(ledger: LedgerStore, period: Period, taken: Takings) -> list[Sheet]:
    tables, margin = _with_a_total(taken), _expected_hold(ledger)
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
    return {table: tables[table] for table in sorted(tables, key=by_name)} | (
        {ALL_TABLES: total} if len(tables) > 1 else {}
    )


def _stakes(ledger: LedgerStore, period: Period) -> defaultdict[str, Counter[str]]:
    span, sql = [as_stored(period.start), as_stored(period.end)], ledger.sql
    table_of = {epoch: member.id for member in ledger.members() for epoch in member.applied}
    micros = defaultdict[str, Counter[str]](Counter)
    moved = _WAGERS.format("JOIN transfers ON transfers.posting = id")
    query = f"SELECT epoch, kind, source, target, sum(micros) {moved} AND ? IN (source, target) GROUP BY 1, 2, 3, 4"
    for epoch, kind, source, target, amount in sql.execute(query, [*span, STAKES]).fetchall():
        own, (account, staked) = (
            micros[table_of[epoch]],
            (target, int(amount)) if source == STAKES else (source, -int(amount)),
        )
        own.update({"Refunded": -staked} if kind == "refund" else {"Stakes": staked})
        own["Reconciled"] += staked * (kind == "reconciliation")
        own[{"meter": "To meters", "reserve": "To reserves"}.get(account.partition(":")[0], "To the house")] += staked
    found = defaultdict[str, Counter[str]](Counter)
    for table, own in micros.items():
        found[table].update({name: amount // MICRO for name, amount in own.items()})
    for epoch, kind, count in sql.execute(f"SELECT epoch, kind, count(*) {_WAGERS.format('')} GROUP BY 1, 2", span):
        found[table_of[epoch]].update({"Wagers": count * (kind == "wager"), "Refunds": count * (kind == "refund")})
    return found


def _awards(ledger: LedgerStore, period: Period) -> Iterator[tuple[str, str, dict[str, int]]]:
    """A hit that was rejected unpaid is as if it had never been claimed."""
    for hit in ledger.hits_between(period.start, period.end):
        if hit.paid or hit.recovered or not hit.rejected:
            yield from ((hit.table, award, figures) for award, figures in _rows_of(hit))


def _rows_of(hit: Hit) -> Iterator[tuple[str, dict[str, int]]]:
    """Envy that is handed over with a box's own award has a row of its own, and counts as the last part to be paid."""
    won, paid = 0 if hit.rejected else hit.amount, hit.paid + hit.recovered
    whole = dict(
        zip(
            _OF_AWARDS,
            (int(not hit.rejected), won, paid, hit.recovered, hit.owed, hit.cost_to_the_house),
            strict=True,
        )
    )
    if hit.rejected or hit.award == ENVY or not hit.envy:
        yield hit.award, whole
        return
    owed = min(hit.envy, hit.owed)
    envy = {"Won": hit.envy, "Paid": hit.envy - owed, "Still owed": owed, "House funded": hit.envy}
    yield hit.award, {name: amount - envy.get(name, 0) for name, amount in whole.items()}
    yield ENVY, {"Awards": 1, **envy}


def _expected_hold(ledger: LedgerStore) -> float | None:
    """The house's margin, as `uth odds` gives it for the pools as they are now set."""
    return Standing.of(ledger).figures().margin
