"""What went in and out of each meter and reserve, by the minute, the hour, the day and the month.

A period is named by the start of its times in UTC, as in 2030-01 or 2030-01-31T23. All that came before some minute is
then the earlier months, the earlier days of its month, the earlier hours of its day and the minutes since.
"""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from controller.jackpot.sums.queries import NOT_YET_SUMMED, SUMMED, have_the_same_rows
from controller.storage.database import Sql

_MONTH, _DAY, _HOUR, MINUTE = map(len, ("2030-01", "2030-01-31", "2030-01-31T23", "2030-01-31T23:59"))
_LONGER = (_MONTH, _DAY, _HOUR)

Moved = Counter[tuple[str, str]]
"""In millionths, by the account that it left and the one that it went to."""


class Movement(NamedTuple):
    """All that went from one account to another in one minute."""

    minute: str
    source: str
    target: str
    micros: int


class Movements:
    """The movements as of one transaction."""

    def __init__(self, sql: Sql) -> None:
        self._sql = sql
        self._unsummed = _movements(sql, _summed(MINUTE, NOT_YET_SUMMED))

    def between(self, start: str, end: str) -> list[Movement]:
        summed = _movements(self._sql, "SELECT * FROM movements WHERE minute >= ? AND minute < ?", start, end)
        return sorted([*summed, *(each for each in self._unsummed if start <= each.minute < end)])

    def before(self, minute: str) -> Moved:
        moved = Moved()
        query = (
            "SELECT source, target, sum(micros) FROM longer_movements "
            "WHERE length = ? AND period >= ? AND period < ? GROUP BY 1, 2"
        )
        for longer, length in pairwise((0, *_LONGER)):
            for source, target, micros in self._sql.execute(query, [length, minute[:longer], minute[:length]]):
                moved[source, target] += int(micros)
        unsummed = [each for each in self._unsummed if each.minute < minute[:_HOUR]]
        for _, source, target, micros in [*unsummed, *self.between(minute[:_HOUR], minute)]:
            moved[source, target] += micros
        return moved

    def ever(self) -> Moved:
        return self.before("9999-12-31T23:59")


def net(moved: Moved, account: str) -> int:
    """What one account gained."""
    came_in = sum(micros for (_, target), micros in moved.items() if target == account)
    went_out = sum(micros for (source, _), micros in moved.items() if source == account)
    return came_in - went_out


def add(sql: Sql, postings: str) -> None:
    """Adds the postings that meet that condition."""
    sql.execute(
        f"INSERT INTO movements {_summed(MINUTE, postings)} "
        "ON CONFLICT (minute, source, target) DO UPDATE SET micros = movements.micros + excluded.micros"
    )
    for length in _LONGER:
        sql.execute(
            f"INSERT INTO longer_movements SELECT {length}, * FROM ({_summed(length, postings)}) AS new WHERE 1 = 1 "
            "ON CONFLICT (length, period, source, target) "
            "DO UPDATE SET micros = longer_movements.micros + excluded.micros"
        )


def are_sound(sql: Sql) -> bool:
    longer = " UNION ALL ".join(
        f"SELECT {length}, substr(minute, 1, {length}) AS period, source, target, sum(micros) "
        "FROM movements GROUP BY 2, 3, 4"
        for length in _LONGER
    )
    return have_the_same_rows(sql, "SELECT * FROM movements", _summed(MINUTE, SUMMED)) and have_the_same_rows(
        sql, "SELECT * FROM longer_movements", f"SELECT * FROM ({longer}) AS longer"
    )


def _summed(length: int, postings: str) -> str:
    return f"""
        SELECT substr(at, 1, {length}) AS period, source, target, sum(micros) AS micros
        FROM postings JOIN transfers ON posting = id
        WHERE {postings} AND (substr(source, 1, 5) IN ('meter', 'reser') OR substr(target, 1, 5) IN ('meter', 'reser'))
        GROUP BY 1, 2, 3
    """


def _movements(sql: Sql, query: str, *parameters: str) -> list[Movement]:
    rows = sql.execute(query, parameters).fetchall()
    return [Movement(minute, source, target, int(micros)) for minute, source, target, micros in rows]
