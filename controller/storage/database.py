"""SQLite stores. Each says what it is and in which format, and a newer one is refused untouched."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from controller.problem import Problem


class StoreFailure(Problem):
    pass


def refuse_newer(what: object, found: int, known: int) -> None:
    if found > known:
        raise Problem(
            f"{what} is in format {found}, and this release reads up to {known}. "
            "It was left untouched. Install the newer release again."
        )


@dataclass(frozen=True)
class Store:
    """`migrations[n]` takes format n to n + 1, so the first is the schema. A released one is never edited.

    Only a writer migrates, so whatever reads a store must cope with each of its formats.
    """

    filename: str
    application_id: int
    migrations: tuple[str, ...]
    postgres_migrations: tuple[str, ...] = ()
    journal_mode: str = "WAL"
    busy_seconds: float = 0.1

    @property
    def version(self) -> int:
        return len(self.migrations)

    def exists_in(self, folder: Path) -> bool:
        with self.explained(folder):
            return (folder / self.filename).exists()

    def open(self, folder: Path) -> sqlite3.Connection:
        path = folder / self.filename
        with self.explained(folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            # SQLite gives its side files the mode of the database, and a journal holds face-down cards.
            if not path.exists():
                path.touch(mode=0o600)
            db = self._connect(path, "rw")
            found = self._format_of(db, path)
            db.execute(f"PRAGMA journal_mode = {self.journal_mode}")
            db.execute("PRAGMA synchronous = FULL")
            for version in range(found, self.version):
                db.executescript(
                    f"BEGIN IMMEDIATE; {self.migrations[version]}; PRAGMA application_id = {self.application_id};"
                    f"PRAGMA user_version = {version + 1}; COMMIT"
                )
            return db

    @contextmanager
    def reading(self, folder: Path) -> Iterator[sqlite3.Connection]:
        """One read-only snapshot, which is safe beside a running writer."""
        path = folder / self.filename
        if not self.exists_in(folder):
            raise Problem(f"{folder} has no {self.filename}. Check the path.")
        with self.explained(folder), closing(self._connect(path, "ro")) as db:
            db.execute("BEGIN")
            if self._format_of(db, path) < 1:
                raise Problem(f"{path} is empty. Start the table once.")
            yield db

    def _connect(self, path: Path, mode: str) -> sqlite3.Connection:
        uri, patience = f"{path.absolute().as_uri()}?mode={mode}", 5 if mode == "ro" else self.busy_seconds
        return sqlite3.connect(uri, timeout=patience, uri=True, isolation_level=None, check_same_thread=False)

    def _format_of(self, db: sqlite3.Connection, path: Path) -> int:
        version: int = db.execute("PRAGMA user_version").fetchone()[0]
        is_empty = not db.execute("SELECT 1 FROM sqlite_master").fetchone()
        if not is_empty and db.execute("PRAGMA application_id").fetchone()[0] != self.application_id:
            raise Problem(f"{path} is some other program's database. Give the table a data folder of its own.")
        refuse_newer(path, version, self.version)
        return version

    @contextmanager
    def explained(self, folder: Path) -> Iterator[None]:
        try:
            yield
        except BrokenPipeError:
            raise
        except (OSError, sqlite3.Error) as error:
            cause = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else error
            raise StoreFailure(
                f"{folder / self.filename}: {cause}. Check the folder, its owner and the disk, or restore a backup."
            ) from None


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


def append_only(table: str) -> str:
    return "".join(
        f"CREATE TRIGGER {table}_no_{verb} BEFORE {verb} ON {table} "
        f"BEGIN SELECT RAISE(ABORT, '{table} is append-only'); END;"
        for verb in ("update", "delete")
    )
