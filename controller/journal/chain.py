"""Walking the hash chain."""

import sqlite3
from collections.abc import Iterator
from itertools import starmap
from typing import NamedTuple

from controller.journal.packing import unpack
from controller.journal.schema import chain
from controller.problem import Problem

_ROWS = "SELECT seq, kind, round, ref, typeof(body) = 'blob', CAST(body AS BLOB), hash FROM entries"
_LOOK_AHEAD = 10_000


class Tampered(Problem):
    def __init__(self, finding: str) -> None:
        super().__init__(f"{finding} Keep this journal as it is, and compare it with a backup.")


class Row(NamedTuple):
    seq: int
    kind: str
    round: int
    ref: str | None
    body: str
    hash: bytes

    def __str__(self) -> str:
        return f"Entry {self.seq} ({'the result' if self.kind == 'round' else self.kind} of round {self.round})"

    def follows(self, previous: bytes) -> bool:
        return self.hash == chain(previous, self.kind, self.round, self.ref, self.body)


def _row(seq: int, kind: str, number: int, ref: str | None, is_packed: bool, body: bytes, digest: bytes) -> Row:
    try:
        return Row(seq, kind, number, ref, unpack(body) if is_packed else body.decode(), digest)
    except ValueError:
        return Row(seq, kind, number, ref, "", digest)


def chained_rows(db: sqlite3.Connection) -> Iterator[Row]:
    """Raises Tampered at the first that is altered, missing or out of order."""
    last = Row(0, "", 1, None, "", b"")
    for row in starmap(_row, db.execute(f"{_ROWS} ORDER BY seq")):
        if row.seq != last.seq + 1:
            raise Tampered(f"Entry {last.seq + 1} is missing, from round {last.round} or the one after.")
        if not row.follows(last.hash):
            raise Tampered(_diagnosis(db, row, last.hash))
        yield (last := row)
    (known,) = db.execute("SELECT coalesce(max(seq), 0) FROM checkpoint").fetchone()
    if known > last.seq:
        raise Tampered(f"Entry {last.seq + 1} is missing: the journal ends in round {last.round}, and once went on.")


def _diagnosis(db: sqlite3.Connection, row: Row, previous: bytes) -> str:
    later = starmap(_row, db.execute(f"{_ROWS} WHERE seq > ? ORDER BY seq LIMIT ?", (row.seq, _LOOK_AHEAD)))
    if rightful := next((other for other in later if other.follows(previous)), None):
        return f"{row} is out of order: entry {rightful.seq} belongs in its place."
    return f"{row} was altered or damaged."


def check_chain(db: sqlite3.Connection) -> None:
    for _ in chained_rows(db):
        pass
