"""Reading a large table a page at a time, so that neither the memory nor one statement's time grows with it."""

from collections.abc import Iterator
from typing import Any

from controller.storage.database import Sql

_PAGE = 500


def pages_of(sql: Sql, table: str, key: str) -> Iterator[str]:
    """Conditions on a column of unique numbers, each of which takes in a page of that table."""
    query = f"SELECT {key} FROM {table} WHERE {key} > ? ORDER BY {key} LIMIT {_PAGE}"
    after = -(2**62)
    while rows := sql.execute(query, [after]).fetchall():
        after = int(rows[-1][0])
        yield f"BETWEEN {int(rows[0][0])} AND {after}"


def rows_in_pages(sql: Sql, table: str, columns: str, key: str = "id") -> Iterator[Any]:
    """Those columns of every row of a table."""
    for page in pages_of(sql, table, key):
        yield from sql.execute(f"SELECT {columns} FROM {table} WHERE {key} {page}").fetchall()
