"""SQLite stores. Each says what it is and in which format, and a newer or a damaged one is refused untouched."""

import os
import sqlite3
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from controller.problem import Problem
from controller.storage.disk import sync

REBUILD = "A technician stops the program and runs `uth rebuild`."

# A damaged schema shows as a plain error, such as "no such column".
_DAMAGE = (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_MISMATCH)
_UNWRITABLE = (sqlite3.SQLITE_CANTOPEN, sqlite3.SQLITE_READONLY)


class StoreFailure(Problem):
    pass


class Damaged(StoreFailure):
    """What was stored has changed, so trying again will not help."""


class Sql(Protocol):
    def execute(self, query: str, parameters: Sequence[Any] = (), /) -> Any:
        """Runs one statement, whose parameters are written `?`. Returns a DB-API cursor."""
        ...


def joined(sql: Sql, column: str) -> str:
    """The aggregate that runs a column's texts together, in that database's dialect."""
    return f"{'group_concat' if isinstance(sql, sqlite3.Connection) else 'string_agg'}({column}, '')"


def refuse_newer(what: object, found: int, known: int) -> None:
    if found > known:
        raise Problem(
            f"{what} is in format {found}, and this release reads up to {known}. "
            "It was left untouched. Install the newer release again."
        )


@dataclass(frozen=True)
class Store:
    """One kind of database, and its formats.

    `migrations[n]` takes format n to n + 1, so the first is the schema. A released one is never edited. `conversions`
    has, by the format that they reach, the parts of a migration that SQL cannot do. Only a writer migrates the file.
    Until then a reader gets a migrated copy, unless the store `reads_any_format`.
    """

    name: str
    filename: str
    application_id: int
    migrations: tuple[str, ...]
    postgres_migrations: tuple[str, ...] = ()
    conversions: Mapping[int, Callable[[Sql], None]] = field(default_factory=dict, compare=False)
    reads_any_format: bool = False
    journal_mode: str = "WAL"
    busy_seconds: float = 0.1

    @property
    def version(self) -> int:
        return len(self.migrations)

    @property
    def restore_advice(self) -> str:
        return f"A technician stops the program and runs `uth restore` with `--only {self.name}`."

    def exists_in(self, folder: Path) -> bool:
        with self.explained(folder):
            return (folder / self.filename).exists()

    def is_or_was_in(self, folder: Path) -> bool:
        """Whether that folder has this store, or a write-ahead log that has lost it."""
        return self.exists_in(folder) or _log_of(folder / self.filename).exists()

    def open(self, folder: Path) -> sqlite3.Connection:
        path = folder / self.filename
        with self.explained(folder), ExitStack() as on_failure:
            self._refuse_if_emptied(path)
            if not path.exists():
                self._create(path)
            db = on_failure.enter_context(closing(self._connect(path, "mode=rw")))
            found = self._format_of(db, path)
            db.execute(f"PRAGMA journal_mode = {self.journal_mode}")
            db.execute("PRAGMA synchronous = FULL")
            self._migrate(db, found)
            on_failure.pop_all()
            return db

    @contextmanager
    def reading(self, folder: Path, as_stored: bool = False) -> Iterator[sqlite3.Connection]:
        """One read-only snapshot, which is safe beside a running writer."""
        path = folder / self.filename
        if not self.is_or_was_in(folder):
            raise Problem(f"{folder} has no {self.filename}. Check the path.")
        with self.explained(folder), closing(self._snapshot(path)) as db:
            if (found := self._format_of(db, path)) < 1:
                raise Problem(f"{path} is empty. Start the table once.")
            if found == self.version or as_stored or self.reads_any_format:
                yield db
                return
            with closing(sqlite3.connect("", isolation_level=None)) as copy:
                db.backup(copy)
                self._migrate(copy, found)
                yield copy

    @contextmanager
    def explained(self, folder: Path) -> Iterator[None]:
        path = folder / self.filename
        try:
            yield
        except BrokenPipeError:
            raise
        except (OSError, sqlite3.Error, UnicodeDecodeError) as error:
            if _is_damage(error):
                raise Damaged(f"{path} is damaged ({error!s:.80}). {self.restore_advice}") from None
            cause = os.strerror(error.errno) if isinstance(error, OSError) and error.errno else error
            raise StoreFailure(
                f"{path}: {cause}. Check the folder, its owner and the disk, or restore a backup."
            ) from None

    def altered_definitions(self, sql: Sql) -> list[str]:
        """The tables, indexes and triggers that are not as the migrations made them. SQLite keeps each as text."""
        (version,) = sql.execute("PRAGMA user_version").fetchone()
        with closing(sqlite3.connect(":memory:")) as sound:
            sound.executescript(";".join(self.migrations[:version]))
            expected = _definitions(sound)
        return [name for name, words in _definitions(sql).items() if expected.get(name, words) != words]

    def _refuse_if_emptied(self, path: Path) -> None:
        """Raises Damaged for a file that is empty or gone.

        SQLite would start afresh, and delete a log that holds the last rounds.
        """
        is_gone = not path.exists()
        if _log_of(path).exists() if is_gone else not path.stat().st_size:
            raise Damaged(f"{path} is damaged (it is {'missing' if is_gone else 'empty'}). {self.restore_advice}")

    def _create(self, path: Path) -> None:
        """Makes a new store.

        It gets its name once it has its schema, so an empty file under that name is always damage.
        """
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        (draft := path.with_name(f".new-{path.name}")).unlink(missing_ok=True)
        # SQLite gives its side files the mode of the database, and a journal holds face-down cards.
        draft.touch(mode=0o600)
        with closing(self._connect(draft, "mode=rw")) as db:
            db.execute("PRAGMA journal_mode = MEMORY")
            self._migrate(db, 0)
        draft.rename(path)
        sync(path.parent)

    def _migrate(self, db: sqlite3.Connection, found: int) -> None:
        for version in range(found + 1, self.version + 1):
            with db:
                db.executescript(
                    f"BEGIN IMMEDIATE; {self.migrations[version - 1]};"
                    f"PRAGMA application_id = {self.application_id}; PRAGMA user_version = {version}"
                )
                if convert := self.conversions.get(version):
                    convert(db)

    def _snapshot(self, path: Path) -> sqlite3.Connection:
        self._refuse_if_emptied(path)
        try:
            return self._begin_reading(path, "mode=ro")
        except sqlite3.OperationalError as error:
            if _code_of(error) not in _UNWRITABLE or os.access(path.parent, os.W_OK):
                raise
        # A card that has gone read-only has no writer, and no room for the index of the write-ahead log.
        if _log_of(path).exists():
            return self._begin_reading(path, "mode=ro&vfs=unix-none", "PRAGMA locking_mode = EXCLUSIVE;")
        return self._begin_reading(path, "immutable=1")

    def _begin_reading(self, path: Path, options: str, first: str = "") -> sqlite3.Connection:
        with ExitStack() as on_failure:
            db = on_failure.enter_context(closing(self._connect(path, options)))
            db.executescript(f"{first} BEGIN; PRAGMA user_version")
            on_failure.pop_all()
            return db

    def _connect(self, path: Path, options: str) -> sqlite3.Connection:
        uri = f"{path.absolute().as_uri()}?{options}"
        patience = self.busy_seconds if options == "mode=rw" else 5
        db = sqlite3.connect(uri, timeout=patience, uri=True, isolation_level=None, check_same_thread=False)
        # Damaged text then fails its hash, and is never quoted in an error.
        db.text_factory = lambda text: text.decode(errors="replace")
        return db

    def _format_of(self, db: sqlite3.Connection, path: Path) -> int:
        version: int = db.execute("PRAGMA user_version").fetchone()[0]
        first = db.execute("SELECT name FROM sqlite_master").fetchone()
        if first and db.execute("PRAGMA application_id").fetchone()[0] != self.application_id:
            if f"CREATE TABLE {first[0]} (" in self.migrations[0]:
                raise Damaged(f"{path} is damaged (its header has changed). {self.restore_advice}")
            raise Problem(f"{path} is some other program's database. Give the table a data folder of its own.")
        refuse_newer(path, version, self.version)
        return version


def _definitions(sql: Sql) -> dict[str, list[str]]:
    return {name: str(text).split() for name, text in sql.execute("SELECT name, sql FROM sqlite_master")}


def _log_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-wal")


def _code_of(error: Exception) -> int:
    return getattr(error, "sqlite_errorcode", sqlite3.SQLITE_ERROR) & 0xFF


def _is_damage(error: Exception) -> bool:
    return not isinstance(error, OSError | sqlite3.ProgrammingError) and _code_of(error) in _DAMAGE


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
