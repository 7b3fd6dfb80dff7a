"""Where a set of stores is kept."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from controller.storage.database import Sql, Store
from controller.storage.postgres import PATIENT_SECONDS, PostgresDatabase
from controller.storage.sql import Database, SqliteDatabase


@dataclass(frozen=True)
class Site:
    """A folder of SQLite files, or a PostgreSQL address and how many seconds one statement may take there."""

    location: Path | str
    patience: float = PATIENT_SECONDS

    @property
    def folder(self) -> Path | None:
        return self.location if isinstance(self.location, Path) else None

    def may_have(self, store: Store) -> bool:
        """Whether that store's file is or was in the folder, or it is one of those that PostgreSQL keeps."""
        return store.is_or_was_in(self.folder) if self.folder else bool(store.postgres_migrations)

    def database(self, store: Store) -> Database:
        if isinstance(self.location, Path):
            return SqliteDatabase(store, self.location)
        return PostgresDatabase(store, self.location, self.patience)

    @contextmanager
    def reading(self, store: Store) -> Iterator[Sql]:
        with closing(self.database(store)) as database, database.reading() as sql:
            yield sql

    @contextmanager
    def writing(self, store: Store) -> Iterator[Sql]:
        with closing(self.database(store)) as database, database.writing() as sql:
            yield sql
