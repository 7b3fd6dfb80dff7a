"""What a machine has stored since a backup was made, kept in that backup's `since` folder.

The folder has numbered files, each a series of gzip members. A member is one step: a line of JSON for each row that was
added or changed, and a last line that says from and to which reach it goes. A step is whole or it is ignored, and so is
all that follows one that is not.
"""

import fcntl
import json
import os
import sqlite3
import zlib
from base64 import b64decode, b64encode
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from pydantic_core import from_json, to_json

from controller.jackpot.rebuild import rebuild
from controller.jackpot.schema import LEDGER
from controller.journal.reader import JournalReader
from controller.journal.schema import JOURNAL
from controller.journal.writer import rebuild_checkpoint
from controller.pit.schema import ARCHIVE
from controller.staff.schema import STAFF
from controller.storage.checksum import checksum
from controller.storage.database import Store, refuse_newer, transaction
from controller.storage.disk import sync
from controller.storage.site import Site
from controller.upkeep.ownership import Owner, owner_of
from controller.upkeep.stores import stores_at
from controller.validation import MachineModel

FOLDER, FORMAT = "since", 1
# The last file is sent whole at each change, so it is kept small.
_FILE_BYTES = 64 * 1024
_GZIP = 31

# The tables whose new rows are found by their rowid. The first of each is the store's chain.
_GROWING = {
    ARCHIVE: ("filings", "dossiers", "exceptions", "acknowledgements", "table_logs", "alerts", "orders"),
    LEDGER: ("chain", "postings", "transfers"),
    JOURNAL: ("entries",),
    STAFF: ("changes",),
}
_OF_NEW_DOSSIERS = "IN (SELECT round_id FROM dossiers WHERE rowid > :dossiers)"
# The other rows that change along with those. The ledger's and the journal's are worked out again instead.
_CHANGING: dict[Store, dict[str, str]] = {
    ARCHIVE: {
        "rounds": f"id {_OF_NEW_DOSSIERS}",
        **dict.fromkeys(("side_wagers", "differences", "orders"), f"round_id {_OF_NEW_DOSSIERS}"),
        "alerts": "subject IN (SELECT subject FROM acknowledgements WHERE rowid > :acknowledgements)",
    }
}
_SENT_WHOLE = {STAFF: ("staff", "feed_keys", "cached_from_link", "proposals")}


class Reach(MachineModel):
    """How far a store has got: the last rowid of each growing table, and a hash of that row of its chain."""

    rows: dict[str, int]
    tip: str


Reaches = dict[str, Reach]
"""By the name of the store."""


class _Heading(MachineModel):
    format: int
    after: Reaches
    through: Reaches


@dataclass(frozen=True)
class _Step:
    """One step, as it was read. `rows` are lines of JSON, and `end` is where in its `file` the step ends."""

    through: Reaches
    rows: list[bytes]
    file: Path
    end: int


def stores_named(reaches: Reaches) -> list[Store]:
    return [store for store in _GROWING if store.name in reaches]


def holds(folder: Path, store: Store, reach: Reach) -> bool:
    """Whether a store has come that far, by the same history."""
    if not store.is_or_was_in(folder):
        return False
    with store.reading(folder, as_stored=True) as db:
        own = _last_rows(db, store)
        has_them_all = all(own.get(table, 0) >= row for table, row in reach.rows.items())
        return has_them_all and _reach_at(db, store, reach.rows) == reach


def _last_rows(db: sqlite3.Connection, store: Store) -> dict[str, int]:
    present = {name for (name,) in db.execute("SELECT name FROM sqlite_master")}
    tables = [table for table in _GROWING[store] if table in present]
    return {table: db.execute(f"SELECT coalesce(max(rowid), 0) FROM {table}").fetchone()[0] for table in tables}


def _reach_at(db: sqlite3.Connection, store: Store, rows: dict[str, int]) -> Reach:
    chain = _GROWING[store][0]
    tip = rows.get(chain) and db.execute(f"SELECT hash FROM {chain} WHERE rowid = ?", [rows[chain]]).fetchone()
    return Reach(rows=rows, tip=checksum(tip or None))


def _reaches_of(folder: Path) -> Reaches:
    reaches = {}
    for store in stores_at(Site(folder)):
        with store.reading(folder, as_stored=True) as db:
            reaches[store.name] = _reach_at(db, store, _last_rows(db, store))
    return reaches


def _formats_of(folder: Path) -> dict[str, int]:
    formats = {}
    for store in stores_at(Site(folder)):
        with store.reading(folder, as_stored=True) as db:
            formats[store.name] = db.execute("PRAGMA user_version").fetchone()[0]
    return formats


@dataclass
class LaterEntries:
    """The `since` folder of one backup."""

    backup: Path
    is_cut_short: bool = field(default=False, init=False)
    """Whether the last reading came to a step that was not whole."""
    _reaches: Reaches = field(default_factory=dict, init=False)
    _sizes: dict[str, int] | None = field(default=None, init=False)

    @cached_property
    def owner(self) -> Owner | None:
        return owner_of(self.backup)

    @property
    def exist(self) -> bool:
        return bool(self._files)

    def can_follow(self, data: Path) -> bool:
        """Whether the stores in that folder go on from this backup and all that it has been given since."""
        with self._own_turn():
            reaches = self._reaches
            is_alike = _formats_of(data) == _formats_of(self.backup)
            return is_alike and all(holds(data, store, reaches[store.name]) for store in stores_named(reaches))

    def add_from(self, data: Path) -> Reaches:
        """Adds whatever those stores have gained, but for any card that may be face down. Returns the new reach."""
        with self._own_turn():
            packer = zlib.compressobj(wbits=_GZIP)
            packed = bytearray()
            through = dict(self._reaches)
            for store in stores_named(self._reaches):
                with store.reading(data) as db:
                    after = self._reaches[store.name]
                    if (rows := _sendable_rows(db, store, after)) != after.rows:
                        through[store.name] = _reach_at(db, store, rows)
                        for line in _lines_between(db, store, after.rows, rows):
                            packed += packer.compress(line)
            if through != self._reaches:
                heading = _Heading(format=FORMAT, after=self._reaches, through=through)
                self._append(bytes(packed + packer.compress(to_json(heading)) + packer.flush()))
                self._reaches = through
            return through

    def put_into(self, draft: Path, store: Store) -> bool:
        """Adds the rows to a copy of one of the backup's stores. Returns whether there were any."""
        found = False
        with store.explained(draft), closing(store.open(draft)) as db, transaction(db):
            for step in self._steps():
                if rows := [row for row in map(from_json, step.rows) if row[0] == store.name]:
                    found = True
                    for table in _SENT_WHOLE.get(store, ()):
                        db.execute(f"DELETE FROM {table}")
                    for _, table, row in rows:
                        _insert(db, table, row)
            if found:
                _work_out_the_rest(db, store)
        if found and store is JOURNAL:
            rebuild_checkpoint(draft)
        return found

    @property
    def _files(self) -> list[Path]:
        return sorted((self.backup / FOLDER).glob("[0-9]*.gz"))

    def _steps(self) -> Iterator[_Step]:
        reaches = _reaches_of(self.backup)
        self.is_cut_short = False
        for file in self._files:
            rest = content = file.read_bytes()
            while rest:
                unpacker = zlib.decompressobj(_GZIP)
                try:
                    *rows, last = unpacker.decompress(rest).split(b"\n")
                    refuse_newer(file, json.loads(last)["format"] if unpacker.eof else 0, FORMAT)
                    heading = _Heading.model_validate_json(last)
                except (zlib.error, ValueError):
                    heading = None
                if not (heading and unpacker.eof and heading.after == reaches):
                    self.is_cut_short = True
                    return
                reaches = heading.through
                rest = unpacker.unused_data
                yield _Step(reaches, rows, file, len(content) - len(rest))

    @contextmanager
    def _own_turn(self) -> Iterator[None]:
        """Holds the backup's lock, since `uth backup` and a running table may both add to it."""
        descriptor = os.open(self.backup, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX)
            if self._sizes != self._sizes_now():
                self._find_the_end()
            yield
        finally:
            os.close(descriptor)

    def _sizes_now(self) -> dict[str, int]:
        return {file.name: file.stat().st_size for file in self._files}

    def _find_the_end(self) -> None:
        """Reads every step, and cuts off whatever follows the last whole one."""
        self._reaches = _reaches_of(self.backup)
        ends = {}
        for step in self._steps():
            self._reaches = step.through
            ends[step.file] = step.end
        for file in self._files:
            if file not in ends:
                file.unlink()
            elif ends[file] < file.stat().st_size:
                os.truncate(file, ends[file])
        self._sizes = self._sizes_now()

    def _append(self, step: bytes) -> None:
        (folder := self.backup / FOLDER).mkdir(mode=0o700, exist_ok=True)
        files = self._files
        has_room = files and files[-1].stat().st_size < _FILE_BYTES
        (path := files[-1] if has_room else folder / f"{len(files) + 1:06}.gz").touch(mode=0o600)
        with path.open("ab") as file:
            file.write(step)
        sync(path)
        self._sizes = self._sizes_now()


def _sendable_rows(db: sqlite3.Connection, store: Store, after: Reach) -> dict[str, int]:
    rows = _last_rows(db, store)
    if store is JOURNAL and rows != after.rows:
        return {"entries": max(after.rows["entries"], JournalReader(db).last_entry_with_no_card_down())}
    return rows


def _lines_between(
    db: sqlite3.Connection, store: Store, after: dict[str, int], through: dict[str, int]
) -> Iterator[bytes]:
    growing = [(table, f"rowid > :{table} AND rowid <= {through[table]}") for table in _GROWING[store]]
    whole = [(table, "true") for table in _SENT_WHOLE.get(store, ())]
    for table, condition in [*growing, *_CHANGING.get(store, {}).items(), *whole]:
        rows = db.execute(f"SELECT rowid AS rowid, * FROM {table} WHERE {condition}", after)
        columns = [name for name, *_ in rows.description]
        for values in rows:
            written = [[b64encode(value)] if isinstance(value, bytes) else value for value in values]
            yield to_json([store.name, table, dict(zip(columns, written, strict=True))]) + b"\n"


def _insert(db: sqlite3.Connection, table: str, row: dict[str, Any]) -> None:
    """Puts one row into a store. Bytes were written as a list of their base64."""
    values = [b64decode(each[0]) if isinstance(each, list) else each for each in row.values()]
    db.execute(f"REPLACE INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))})", values)


def _work_out_the_rest(db: sqlite3.Connection, store: Store) -> None:
    if store is LEDGER:
        rebuild(db)
    elif store is ARCHIVE:
        db.execute("UPDATE differences SET settled_by = NULL")
    elif store is STAFF:
        db.execute("DELETE FROM sessions")
