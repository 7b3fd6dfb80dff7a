"""Reading the ledger's rows that have a hash of their own."""

from collections.abc import Iterator
from typing import TypeVar

from pydantic import TypeAdapter

from controller.jackpot.hits import Hit
from controller.jackpot.records import StoredHit
from controller.storage.checksum import checksum
from controller.storage.database import REBUILD, Damaged, Sql
from controller.storage.paging import pages_of

HIT = TypeAdapter[Hit](StoredHit)
RowT = TypeVar("RowT")


def select(sql: Sql, kind: TypeAdapter[RowT], table: str, columns: str, clause: str, *parameters: object) -> list[RowT]:
    """The bodies of those rows, which are their last column. Raises Damaged if one has changed."""
    rows = sql.execute(f"SELECT {columns}, hash FROM {table} {clause}", parameters).fetchall()
    if any(checksum(*values) != digest for *values, digest in rows):
        raise Damaged(f"The ledger's list of {table} is damaged. {REBUILD}")
    return [kind.validate_json(row[-2]) for row in rows]


def select_hits(sql: Sql, condition: str, *parameters: object) -> list[Hit]:
    """The hits that meet that condition, oldest first."""
    columns = "id, about, award, is_open, posting, body"
    return select(sql, HIT, "hits", columns, f"WHERE {condition} ORDER BY posting", *parameters)


def every_hit(sql: Sql) -> Iterator[Hit]:
    """All the hits, read a page at a time."""
    for page in pages_of(sql, "hits", "id"):
        yield from select_hits(sql, f"id {page}")
