"""A store that several processes share, in SQL that SQLite and PostgreSQL both speak."""

import fcntl
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Protocol

from controller.storage.database import Sql, Store, transaction
from controller.storage.disk import make_own


class Database(Protocol):
    """A store, wherever it is kept. Both blocks raise StoreFailure, and may be entered from any thread."""

    def writing(self) -> AbstractContextManager[Sql]:
        """One transaction, with no other writer anywhere. It is durable when the block ends."""
        ...

    def reading(self) -> AbstractContextManager[Sql]:
        """One snapshot."""
        ...

    def exists(self) -> bool: ...

    def close(self) -> None: ...


class SqliteDatabase:
    def __init__(self, store: Store, folder: Path) -> None:
        self._store = store
        self._folder = folder
        self._db: sqlite3.Connection | None = None
        self._in_this_process = threading.Lock()

    def __str__(self) -> str:
        return str(self._folder)

    def exists(self) -> bool:
        return self._store.exists_in(self._folder)

    def close(self) -> None:
        with self._in_this_process:
            if self._db:
                self._db.close()
            self._db = None

    @contextmanager
    def writing(self) -> Iterator[Sql]:
        """One transaction, in its turn.

        Before 3.51.3, SQLite can corrupt a database whose writers overlap a checkpoint.
        """
        with self._in_this_process, self._store.explained(self._folder):
            make_own(self._folder)
            with (self._folder / self._store.filename).with_suffix(".lock").open("a") as turn:
                fcntl.flock(turn, fcntl.LOCK_EX)
                self._db = self._db or self._store.open(self._folder)
                with transaction(self._db):
                    yield self._db

    def reading(self) -> AbstractContextManager[Sql]:
        return self._store.reading(self._folder)
