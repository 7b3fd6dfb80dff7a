"""Each hit's figures as it now stands, in rows that the database can add up.

A box's hits are all dated by its first, so that an amendment moves no payment to another day. A hit that has changed
has no rows, and waits in `unsummed_hits`.
"""

from collections.abc import Iterator
from typing import NamedTuple

from controller.game.rules.progressive import ENVY
from controller.jackpot.checked_rows import select_hits
from controller.jackpot.hits import Hit
from controller.protocol.takings import AwardSums
from controller.storage.database import Sql
from controller.storage.paging import pages_of

_FIGURES = AwardSums._fields
_UNSUMMED = "id IN (SELECT hit FROM unsummed_hits)"


class Row(NamedTuple):
    hit: int
    award: str
    happened: str
    table: str
    sums: AwardSums


def note_a_change(sql: Sql, hit: int) -> None:
    if sql.execute("INSERT INTO unsummed_hits VALUES (?) ON CONFLICT DO NOTHING", [hit]).rowcount:
        sql.execute("DELETE FROM award_sums WHERE hit = ?", [hit])


def by_table(sql: Sql, start: str, end: str) -> Iterator[tuple[str, str, AwardSums]]:
    """The sums from one minute up to another, by table and by award. A pair may come more than once."""
    sums = ", ".join(f"sum({name})" for name in _FIGURES)
    query = f"SELECT table_id, award, {sums} FROM award_sums WHERE happened >= ? AND happened < ? GROUP BY 1, 2"
    for table, award, *figures in sql.execute(query, [start, end]).fetchall():
        yield table, award, AwardSums(*map(int, figures))
    yield from ((row.table, row.award, row.sums) for row in _unsummed(sql, start, end))


def between(sql: Sql, start: str, end: str) -> list[Row]:
    return _stored(sql, "happened >= ? AND happened < ?", start, end) + _unsummed(sql, start, end)


def sum_up(sql: Sql) -> None:
    for page in pages_of(sql, "unsummed_hits", "hit"):
        for row in _rows(sql, f"id IN (SELECT hit FROM unsummed_hits WHERE hit {page})"):
            values = [*row[:-1], *row.sums]
            sql.execute(f"INSERT INTO award_sums VALUES ({', '.join('?' * len(values))})", values)
    sql.execute("DELETE FROM unsummed_hits")


def are_sound(sql: Sql) -> bool:
    is_stray = sql.execute("SELECT 1 FROM award_sums WHERE NOT EXISTS (SELECT 1 FROM hits WHERE id = hit)").fetchone()
    return not is_stray and all(
        sorted(_stored(sql, f"hit {page}")) == sorted(_rows(sql, f"id {page} AND NOT {_UNSUMMED}"))
        for page in pages_of(sql, "hits", "id")
    )


def _unsummed(sql: Sql, start: str, end: str) -> list[Row]:
    return [row for row in _rows(sql, _UNSUMMED) if start <= row.happened < end]


def _stored(sql: Sql, condition: str, *parameters: str) -> list[Row]:
    rows = sql.execute(f"SELECT * FROM award_sums WHERE {condition}", parameters).fetchall()
    return [Row(hit, award, happened, table, AwardSums(*figures)) for hit, award, happened, table, *figures in rows]


def _rows(sql: Sql, condition: str) -> list[Row]:
    first = "SELECT min(posting) FROM hits AS own WHERE own.about = hits.about"
    query = f"SELECT id, (SELECT happened FROM chain WHERE chain.posting = ({first})) FROM hits WHERE {condition}"
    dates = dict(sql.execute(query).fetchall())
    hits = select_hits(sql, condition) if dates else []
    return [Row(hit.id, award, dates[hit.id] or "", hit.table, sums) for hit in hits for award, sums in _sums_of(hit)]


def _sums_of(hit: Hit) -> list[tuple[str, AwardSums]]:
    """A hit's figures by award. One that was rejected unpaid is as if it had never been claimed.

    Envy that is handed over with a box's own award has a row of its own, and counts as the last part to be paid.
    """
    if hit.rejected and not (hit.paid or hit.recovered):
        return []
    count, won = (0, 0) if hit.rejected else (1, hit.amount)
    whole = AwardSums(count, won, hit.paid + hit.recovered, hit.recovered, hit.owed, hit.cost_to_the_house)
    if hit.rejected or hit.award == ENVY or not hit.envy:
        return [(hit.award, whole)]
    owed = min(hit.envy, hit.owed)
    envy = AwardSums(0, hit.envy, hit.envy - owed, 0, owed, hit.envy)
    own = AwardSums(*(all_of_it - of_envy for all_of_it, of_envy in zip(whole, envy, strict=True)))
    return [(hit.award, own), (ENVY, envy._replace(awards=1))]
