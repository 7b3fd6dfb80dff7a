"""The journal's hash chain, and reading entries against it.

Each entry's hash covers its kind, round, reference and body, and the hash before it. So one entry is checked from
itself and its neighbour's hash, which is how every read finds a flipped bit without walking the file. Walking the whole
chain also finds an entry that is missing or out of order. Neither finds a chain that was written again from end to end:
for that, `verify` compares each round's hash with the one that was lodged with the pit.
"""

import sqlite3
from collections.abc import Callable, Iterator
from itertools import starmap
from typing import NamedTuple, TypeVar

from controller.formats import journal as formats
from controller.game.state import State
from controller.journal.schema import JOURNAL, NO_ROUND, STATE, chain, checkpoint_hash, unpack
from controller.storage.database import Damaged
from controller.validation import ModelT

_ROWS = """
    SELECT seq, kind, round, ref, typeof(body) = 'blob', CAST(body AS BLOB), CAST(hash AS BLOB),
        (SELECT CAST(hash AS BLOB) FROM entries AS earlier WHERE earlier.seq = entries.seq - 1)
    FROM entries
"""
_LOOK_AHEAD = 10_000
BodyT = TypeVar("BodyT")


class Tampered(Damaged):
    """An entry is not what was written, through damage or by someone's hand."""

    def __init__(self, finding: str) -> None:
        super().__init__(f"{finding} Keep this journal as it is. {JOURNAL.restore_advice}")


class Row(NamedTuple):
    """One entry as it lies in the file, with the hash of the one before it."""

    seq: int
    kind: str
    round: int
    ref: str | None
    body: str
    hash: bytes
    previous: bytes

    def __str__(self) -> str:
        what = "the result" if self.kind == "round" else f"{self.kind!s:.12}"
        of_round = "" if self.round == NO_ROUND else f" of round {self.round!s:.12}"
        return f"Entry {self.seq} ({what}{of_round})"

    def follows(self, previous: bytes) -> bool:
        return self.hash == chain(previous, self.kind, self.round, self.ref, self.body)

    def checked(self) -> "Row":
        if not self.follows(self.previous):
            raise Tampered(f"{self} was altered or damaged.")
        return self

    def read(self, model: type[ModelT]) -> ModelT:
        """Checks the entry, and parses its body. Raises Tampered."""
        return self._parsed(model.model_validate_json)

    def read_state(self) -> State:
        """Checks a snapshot, and parses it. Raises Tampered."""
        return self._parsed(STATE.validate_json)

    def _parsed(self, parse: Callable[[str], BodyT]) -> BodyT:
        try:
            return formats.read(self.kind, self.checked().body, parse)
        except ValueError:
            raise Tampered(f"{self} cannot be read.") from None


def _row(
    seq: int, kind: str, number: int, ref: str | None, is_packed: bool, body: bytes, digest: bytes, previous: bytes
) -> Row:
    try:
        text = unpack(body) if is_packed else (body or b"").decode()
    except ValueError:
        text = ""
    return Row(seq, kind, number, ref, text, digest or b"", previous or b"")


def rows(db: sqlite3.Connection, clause: str, *parameters: object) -> Iterator[Row]:
    """The entries that an SQL clause selects. None is believed until it has been `read` or `checked`."""
    return starmap(_row, db.execute(f"{_ROWS} {clause}", parameters))


def first_row(db: sqlite3.Connection, clause: str, *parameters: object) -> Row | None:
    return next(iter(list(rows(db, f"{clause} LIMIT 1", *parameters))), None)


def chained_rows(db: sqlite3.Connection) -> Iterator[Row]:
    """Every entry in order. Raises Tampered at the first that is altered, missing or out of order."""
    last = Row(0, "", 1, None, "", b"", b"")
    number = 1
    for row in rows(db, "ORDER BY seq"):
        if row.seq != last.seq + 1:
            raise Tampered(f"Entry {last.seq + 1} is missing, from round {number} or the one after.")
        if not row.follows(last.hash):
            raise Tampered(_diagnosis(db, row, last.hash))
        last = row
        number = row.round or number
        yield row
    if checkpointed_entry(db) > last.seq and not _checkpoint_fits_an_entry(db):
        raise Tampered(f"Entry {last.seq + 1} is missing: the journal ends in round {number}, and once went on.")


def checkpointed_entry(db: sqlite3.Connection) -> int:
    """The number of the entry that the checkpoint claims to be made at, unchecked. 0 if there is none."""
    return int(db.execute("SELECT coalesce(max(CAST(seq AS INTEGER)), 0) FROM checkpoint").fetchone()[0])


def _checkpoint_fits_an_entry(db: sqlite3.Connection) -> bool:
    """Whether the checkpoint's hash fits a recent entry. Then only its number is wrong, and no entry is missing."""
    _, _, state, *digest = db.execute("SELECT * FROM checkpoint").fetchone()
    return any(
        digest == [checkpoint_hash(row.hash, state)] for row in rows(db, "ORDER BY seq DESC LIMIT ?", _LOOK_AHEAD)
    )


def _diagnosis(db: sqlite3.Connection, row: Row, previous: bytes) -> str:
    """Says why an entry does not follow the one before: it is out of order, or else it was altered."""
    later = rows(db, "WHERE seq > ? ORDER BY seq LIMIT ?", row.seq, _LOOK_AHEAD)
    if rightful := next((other for other in later if other.follows(previous)), None):
        return f"{row} is out of order: entry {rightful.seq} belongs in its place."
    return f"{row} was altered or damaged."


def check_chain(db: sqlite3.Connection) -> None:
    """Walks the whole chain. Raises Tampered."""
    for _ in chained_rows(db):
        pass
