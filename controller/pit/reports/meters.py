"""The meter reading: what each meter opened at, what moved it, and what it closed at."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import groupby

from controller.formats import ledger as formats
from controller.game.money import MICRO
from controller.game.terms import spoken
from controller.house.calendar import Period, as_minute
from controller.jackpot import accounts
from controller.jackpot.hit_queries import pool_hits_between, rejected_pool_hits
from controller.jackpot.hits import Hit
from controller.jackpot.ledger_store import RECORD, LedgerStore, changes_in
from controller.jackpot.schema import as_stored
from controller.jackpot.sums.movements import Movements, net
from controller.pit.pit import Pit
from controller.pit.reports.sheet import Cell, Kind, Sheet, SheetName

_CAUSES = ("Contributions", "Hits", "Seeds", "Adjustments", "Over the cap")
_RESERVE_CAUSES = ("Contributions", "Seeds", "Adjustments")
_MOST_STEPS = 200
_MINUTE = timedelta(minutes=1)
_CAUSE_OF = {accounts.STAKES: "Contributions", accounts.CLAIMED: "Hits", accounts.ADVANCES: "Seeds"}


@dataclass(frozen=True)
class Point:
    at: str
    meters: dict[str, int]


@dataclass(frozen=True)
class Reading:
    sheets: list[Sheet]
    chart: list[Point]
    is_balanced: bool


def read(pit: Pit, ledger: LedgerStore, period: Period) -> Reading:
    """The meter reading of a period.

    The opening is added up from the ledger's first day, and the closing is worked back from today's balance.
    """
    pools = (*ledger.head.pools, *ledger.head.closed)
    movements = Movements(ledger.sql)
    names = [account(pool) for pool in pools for account in (accounts.meter, accounts.reserve)]
    by_the_start, by_the_end = map(movements.before, period.minutes)
    ever = movements.ever()
    openings = {name: net(by_the_start, name) for name in names}
    since = {name: net(ever - by_the_end, name) for name in names}
    gains = _gains_of(names, [*(by_the_end - by_the_start).items(), *_top_ups_undone(ledger, period)])
    shown = [
        pool
        for pool in pools
        if pool in ledger.head.pools or openings[accounts.meter(pool)] or gains[accounts.meter(pool)]
    ]
    closings = {name: ledger.balance(name) - since[name] for name in names}
    warnings = [
        f"The {spoken(pool)} meter does not balance. Run `uth jackpot audit`."
        for pool in shown
        if any(
            openings[name] + gains[name].total() != closings[name]
            for name in (accounts.meter(pool), accounts.reserve(pool))
        )
    ]
    if not (ledger.head.terms.stake or warnings or any(each[accounts.STAKES] for each in gains.values())):
        return Reading([], [], is_balanced=True)

    def row(pool: str, account: str, causes: tuple[str, ...]) -> list[Cell]:
        return _row(pool, openings[account], _by_cause(pool, gains[account], causes), closings[account])

    def columns(first: str, causes: tuple[str, ...]) -> dict[str, Kind]:
        return {first: "text", **dict.fromkeys(("Opening", *causes, "Rounding", "Closing"), "money")}

    rare = ("Over the cap", "Rounding")
    verdict = "" if warnings else "Every meter balances."
    of_meters = [row(pool, accounts.meter(pool), _CAUSES) for pool in shown]
    of_reserves = [
        [*row(pool, accounts.reserve(pool), _RESERVE_CAUSES), gains[accounts.meter(pool)][accounts.ADVANCES] // MICRO]
        for pool in shown
    ]
    hits = pool_hits_between(ledger, period.start, period.end)
    advanced = columns("Reserve", _RESERVE_CAUSES)
    advanced["Seeds the house advanced"] = "money"
    sheets = [
        Sheet(
            SheetName.METERS,
            "Meter reading",
            columns("Meter", _CAUSES),
            of_meters,
            verdict,
            warnings,
            rare_columns=rare,
        ),
        _hits(pit, hits),
        Sheet(SheetName.RESERVES, "Reserves", advanced, of_reserves, rare_columns=rare),
    ]
    chart = _chart_by_the_minute if period.last_day == period.day else _chart_in_steps
    return Reading(sheets, list(chart(pit, period, movements, shown, _peaks(ledger, hits))), not warnings)


def moved_in(ledger: LedgerStore, period: Period) -> dict[str, dict[str, int]]:
    """What moved each meter in a period, by pool and then by cause, as the meter reading gives it."""
    by_the_start, by_the_end = map(Movements(ledger.sql).before, period.minutes)
    meters = {pool: accounts.meter(pool) for pool in (*ledger.head.pools, *ledger.head.closed)}
    gains = _gains_of(meters.values(), [*(by_the_end - by_the_start).items(), *_top_ups_undone(ledger, period)])
    return {
        pool: {cause: micros // MICRO for cause, micros in _by_cause(pool, gains[meter], _CAUSES).items()}
        for pool, meter in meters.items()
    }


def _gains_of(names: Iterable[str], moves: Iterable[tuple[tuple[str, str], int]]) -> dict[str, Counter[str]]:
    """What each of those accounts gained from each other account."""
    gains = {name: Counter[str]() for name in names}
    for (source, target), micros in moves:
        if target in gains:
            gains[target][source] += micros
        if source in gains:
            gains[source][target] -= micros
    return gains


def _by_cause(pool: str, gains: Counter[str], causes: tuple[str, ...]) -> dict[str, int]:
    moved = dict.fromkeys(causes, 0)
    for other, micros in gains.items():
        moved[cause if (cause := _cause_of(other, pool)) in causes else "Adjustments"] += micros
    return moved


def _top_ups_undone(ledger: LedgerStore, period: Period) -> Iterator[tuple[tuple[str, str], int]]:
    """Sends through the meter any seed that a rejection handed straight back, so that it and its hit cancel out."""
    rejected = rejected_pool_hits(ledger)
    query = (
        "SELECT id FROM postings WHERE about = ? AND kind IN ('rejection', 'claim', 'refund') AND at >= ? AND at < ?"
    )
    for about in {RECORD, *(hit.about for hit in rejected)} if rejected else ():
        for (number,) in ledger.sql.execute(query, [about, as_stored(period.start), as_stored(period.end)]).fetchall():
            posting = ledger.posting(number)
            changed = [hit for hit in changes_in(posting).hits if hit.rejected]
            parts = [hit.part for hit in changed or rejected if hit.part and about in (RECORD, hit.about)]
            for source, target, micros in posting.transfers if parts else ():
                if formats.is_a_top_up_undone(source, target):
                    meter = accounts.meter(ledger.head.pool_now(parts[0].pool))
                    for ends in ((target, source), (source, meter), (meter, target)):
                        yield ends, micros


def _peaks(ledger: LedgerStore, hits: list[Hit]) -> dict[str, dict[str, int]]:
    """By the minute, what each pool stood at as it was hit."""
    peaks = defaultdict[str, dict[str, int]](dict)
    for hit in hits:
        if hit.part and hit.from_the_pool:
            own = peaks[ledger.posting(hit.posting).at[:16]]
            pool = ledger.head.pool_now(hit.part.pool)
            own[pool] = max(own.get(pool, 0), (hit.priced_on or hit.from_the_pool) * MICRO)
    return peaks


def _chart_by_the_minute(
    pit: Pit, period: Period, movements: Movements, pools: list[str], peaks: dict[str, dict[str, int]]
) -> Iterator[Point]:
    standing = _meters_at(period.start, movements, pools)
    pool_of = {accounts.meter(pool): pool for pool in pools}
    yield _point(pit, period.start, standing)
    for minute, its_moves in groupby(movements.between(*period.minutes), lambda each: each.minute):
        at = datetime.fromisoformat(minute).replace(tzinfo=UTC)
        if minute in peaks:
            yield _point(pit, at, standing | peaks[minute])
        for _, source, target, micros in its_moves:
            for account, gain in ((target, micros), (source, -micros)):
                if account in pool_of:
                    standing[pool_of[account]] += gain
        yield _point(pit, at, standing)


def _chart_in_steps(
    pit: Pit, period: Period, movements: Movements, pools: list[str], peaks: dict[str, dict[str, int]]
) -> Iterator[Point]:
    """The chart of more than a day. It has a point every so many hours, and two at each hit."""
    hour = timedelta(hours=1)
    end = min(period.end, max(period.start, pit.clock.now() + _MINUTE))
    step = hour * (1 + (period.end - period.start) // hour // _MOST_STEPS)
    steps = [period.start + step * count for count in range(1 + (end - period.start) // step)]
    hits = [datetime.fromisoformat(minute).replace(tzinfo=UTC) for minute in peaks]
    for at in sorted({*steps, *hits, end}):
        yield _point(pit, at, _meters_at(at, movements, pools) | peaks.get(as_minute(at), {}))
        if at in hits:
            yield _point(pit, at, _meters_at(at + _MINUTE, movements, pools))


def _meters_at(instant: datetime, movements: Movements, pools: list[str]) -> dict[str, int]:
    moved = movements.before(as_minute(instant))
    return {pool: net(moved, accounts.meter(pool)) for pool in pools}


def _cause_of(account: str, pool: str) -> str:
    own = {accounts.meter(pool): "Seeds", accounts.reserve(pool): "Seeds", accounts.overflow(pool): "Over the cap"}
    return (own | _CAUSE_OF).get(account, "Adjustments")


def _point(pit: Pit, at: datetime, standing: dict[str, int]) -> Point:
    return Point(pit.local(at), {pool: micros // MICRO for pool, micros in standing.items()})


def _row(pool: str, opening: int, moved: dict[str, int], closing: int) -> list[Cell]:
    """One meter's row.

    A meter keeps fractions of a minor unit, and shows none. Rounding is what they add up to: a unit or two.
    """
    whole = [micros // MICRO for micros in moved.values()]
    rounding = (opening + sum(moved.values())) // MICRO - opening // MICRO - sum(whole)
    return [spoken(pool), opening // MICRO, *whole, rounding, closing // MICRO]


def _hits(pit: Pit, hits: list[Hit]) -> Sheet:
    columns: dict[str, Kind] = {"Hit": "text", "Time": "time", "Table": "text", "Round": "text", "Seat": "text"}
    columns |= {"Award": "text", "Amount": "money", "House funded": "money", "Status": "text", "Checked by": "text"}
    rows: list[list[Cell]] = []
    for hit in hits:
        where = (hit.id, pit.local(hit.at), hit.table, hit.round, hit.seat)
        checked_by = "; ".join(map(str, hit.signers))
        rows.append([*where, spoken(hit.award), hit.amount, hit.cost_to_the_house, hit.status, checked_by])
    return Sheet(SheetName.HITS, "Pool hits", columns, rows)
