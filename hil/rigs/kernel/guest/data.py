"""What can be done to the table's data folder, which is a disk of its own."""

import errno
import os
import sqlite3
from contextlib import closing
from pathlib import Path

DATA = Path("/var/lib/uth-table")
BALLAST = DATA / "ballast"
_BLOCK = 4096


def connect(store: str) -> sqlite3.Connection:
    return sqlite3.connect(f"file:{DATA / store}?mode=rw", timeout=20, uri=True, isolation_level=None)


def fill(journal: str) -> None:
    # A write-ahead log is used over again after a checkpoint, and would need no new block.
    with closing(connect(journal)) as db:
        db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    os.sync()
    with BALLAST.open("ab") as ballast:
        size = 1 << 28
        while size >= _BLOCK:
            try:
                os.posix_fallocate(ballast.fileno(), BALLAST.stat().st_size, size)
            except OSError as error:
                if error.errno != errno.ENOSPC:
                    raise
                size //= 2


def make_room() -> None:
    BALLAST.unlink(missing_ok=True)
    os.sync()


def copy_of(store: str) -> bytes:
    with closing(connect(store)) as db:
        return db.serialize()
