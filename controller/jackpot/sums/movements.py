"""What went in and out of each meter and reserve, summed by the minute, so that a reading is quick."""

from typing import NamedTuple

from controller.storage.database import Sql

POSTINGS_BETWEEN_SUMS = 256

_SUMMED_AFTER = """
    SELECT substr(at, 1, 16) AS minute, source, target, sum(micros) AS micros
    FROM postings JOIN transfers ON posting = id
    WHERE id > {} AND (substr(source, 1, 5) IN ('meter', 'reser') OR substr(target, 1, 5) IN ('meter', 'reser'))
    GROUP BY 1, 2, 3
"""
_NOT_YET_SUMMED = _SUMMED_AFTER.format("(SELECT posting FROM movements_through)")
_ALL = f"(SELECT * FROM movements UNION ALL {_NOT_YET_SUMMED}) AS every_movement"


class Movement(NamedTuple):
    """All that went from one account to another in one minute. That is in UTC, as in 2030-01-31T23:59."""

    minute: str
    source: str
    target: str
    micros: int


def sum_up(sql: Sql) -> None:
    """Adds to the sums the postings that are not in them yet."""
    sql.execute(
        f"INSERT INTO movements {_NOT_YET_SUMMED} "
        "ON CONFLICT (minute, source, target) DO UPDATE SET micros = movements.micros + excluded.micros"
    )
    sql.execute("UPDATE movements_through SET posting = (SELECT coalesce(max(id), 0) FROM postings)")


def between(sql: Sql, start: str, end: str) -> list[Movement]:
    rows = sql.execute(f"SELECT * FROM {_ALL} WHERE minute >= ? AND minute < ? ORDER BY minute", [start, end])
    return [Movement(minute, source, target, int(micros)) for minute, source, target, micros in rows]


def net(sql: Sql, accounts: list[str], start: str, end: str) -> list[int]:
    """What each of those accounts gained between two minutes."""
    gain = "coalesce(sum(CASE WHEN target = ? THEN micros WHEN source = ? THEN -micros END), 0)"
    query = f"SELECT {', '.join([gain] * len(accounts))} FROM {_ALL} WHERE minute >= ? AND minute < ?"
    twice = [account for account in accounts for _ in range(2)]
    return [int(micros) for micros in sql.execute(query, [*twice, start, end]).fetchone()]


def start_again(sql: Sql) -> None:
    """Works all the sums out afresh."""
    sql.execute("DELETE FROM movements")
    sql.execute("DELETE FROM movements_through")
    sql.execute("INSERT INTO movements_through VALUES (0)")
    sum_up(sql)


def are_sound(sql: Sql) -> bool:
    """Whether the sums are what the postings give."""
    kept = f"SELECT minute, source, target, sum(micros) FROM {_ALL} GROUP BY 1, 2, 3"
    given = _SUMMED_AFTER.format(0)
    return not any(sql.execute(f"{one} EXCEPT {other}").fetchone() for one, other in ((kept, given), (given, kept)))
