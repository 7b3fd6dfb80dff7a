"""The rounds of a period, added up a week at a time, so that a year takes no more memory than a week."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import timedelta

from controller.house.calendar import Period
from controller.pit.archive import to_micros
from controller.pit.reports.hands import HandCounts
from controller.storage.database import Sql, joined

_WEEK = timedelta(weeks=1)
_FIGURES = ("rounds", "seconds", "seats", "boxes", "trips", "jackpots")
_IN_SPAN = "WHERE at >= ? AND at < ?"


def _counters() -> defaultdict[str, Counter[str]]:
    return defaultdict(Counter)


@dataclass
class Played:
    """The sums of a period's rounds.

    `tables` and `dealers` each have their figures by name. `side_wagers` has each wager's boxes by table.
    """

    tables: defaultdict[str, Counter[str]] = field(default_factory=_counters)
    dealers: defaultdict[str, Counter[str]] = field(default_factory=_counters)
    side_wagers: defaultdict[str, Counter[str]] = field(default_factory=_counters)
    hands: HandCounts = field(default_factory=HandCounts)

    def add(self, sql: Sql, span: list[int]) -> None:
        sums = ", ".join(f"sum({name})" for name in _FIGURES[1:])
        query = (
            f"SELECT table_id, dealer, boxes, is_sample, {joined(sql, 'hands')}, count(*), {sums} "
            f"FROM rounds {_IN_SPAN} GROUP BY 1, 2, 3, 4"
        )
        samples = []
        for table, dealer, boxes, is_sample, hands, *figures in sql.execute(query, span).fetchall():
            self.tables[table].update(named := dict(zip(_FIGURES, figures, strict=True)))
            self.dealers[dealer].update(named)
            if is_sample:
                samples.append((table, boxes, hands))
        self.hands.add(samples)
        query = "SELECT name, table_id, sum(side_wagers.boxes) FROM side_wagers JOIN rounds ON id = round_id"
        for name, table, boxes in sql.execute(f"{query} {_IN_SPAN} GROUP BY 1, 2", span).fetchall():
            self.side_wagers[name][table] += boxes


def weeks_of(period: Period) -> Iterator[list[int]]:
    """The start and the end of each week of a period, as the archive stores times."""
    start = period.start
    while start < period.end:
        yield [to_micros(start), to_micros(min(start + _WEEK, period.end))]
        start += _WEEK


def played_in(sql: Sql, period: Period, advance: Callable[[float], None]) -> Played:
    """Adds up a period's rounds. `advance` is told each share of the work as it is done."""
    played = Played()
    weeks = list(weeks_of(period))
    for week in weeks:
        played.add(sql, week)
        advance(1 / len(weeks))
    return played
