"""A store in PostgreSQL, for several instances at once."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any

from controller.problem import Problem
from controller.storage.database import Sql, Store, StoreFailure, refuse_newer

# An instance that freezes while it holds the lock must not stop the others.
_SESSION = "SET synchronous_commit = on; SET lock_timeout = '10s'; SET idle_in_transaction_session_timeout = '5s'"
# Of several hosts it takes the primary, and it notices within seconds one that the network has lost.
CONNECTING: dict[str, Any] = {
    "target_session_attrs": "read-write",
    "connect_timeout": 2,
    "tcp_user_timeout": 5000,
    "keepalives_idle": 2,
    "keepalives_interval": 1,
}
# For one statement. A stalled backend's kernel still answers, so only the client's own clock ends that wait.
PROMPT_SECONDS, PATIENT_SECONDS = 12, 1800
_FORMATS = "CREATE TABLE IF NOT EXISTS formats (store TEXT PRIMARY KEY, version INTEGER NOT NULL)"
_NOT_INSTALLED = "psycopg is not installed. Install the postgres extra."
_MIGRATING = 0x555448


def append_only(table: str) -> str:
    return f"""
        CREATE OR REPLACE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql
            AS $$ BEGIN RAISE EXCEPTION '% is append-only', TG_TABLE_NAME; END $$;
        CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON {table} EXECUTE FUNCTION refuse_change();
    """


def parts_of(url: str) -> dict[str, str]:
    try:
        from psycopg import ProgrammingError
        from psycopg.conninfo import conninfo_to_dict
    except ImportError:
        raise Problem(_NOT_INSTALLED) from None
    try:
        return {key: str(value) for key, value in conninfo_to_dict(url).items()}
    except ProgrammingError:
        raise Problem("server.database is not a PostgreSQL address, such as postgresql://uth@db.example/uth.") from None


def files_named_in(url: str) -> dict[str, Path]:
    named = ("sslrootcert", "sslcert", "sslkey", "passfile")
    return {key: Path(value) for key, value in parts_of(url).items() if key in named and value != "system"}


class _Connection:
    """One connection, which opens when first needed, and again after any failure."""

    def __init__(self, url: str, store: Store, patience: float) -> None:
        self._url = url
        self._store = store
        self._patience = patience
        self._db: Any = None
        self._lock = threading.Lock()

    def execute(self, query: str, parameters: Sequence[Any] = (), /) -> Any:
        return self._db.execute(query.replace("?", "%s"), parameters or None)

    def close(self) -> None:
        if self._db:
            self._db.close()
        self._db = None

    @contextmanager
    def transaction(self, begin: str) -> Iterator[Sql]:
        try:
            import psycopg
        except ImportError:
            raise Problem(_NOT_INSTALLED) from None
        with self._lock:
            try:
                if not self._db:
                    self._open()
                self._db.execute(begin)
                yield self
                self._db.execute("COMMIT")
            except psycopg.Error as error:
                self.close()
                raise StoreFailure(f"PostgreSQL: {_first_line(error)}") from None
            except Problem:
                self._roll_back()
                raise
            except BaseException:
                self.close()
                raise

    def _roll_back(self) -> None:
        """Ends a transaction after a refusal, which is no fault of the connection."""
        from psycopg import Error

        try:
            if self._db:
                self._db.execute("ROLLBACK")
        except Error:
            self.close()

    def _open(self) -> None:
        from psycopg import connect

        self._db = connect(self._url, autocommit=True, **CONNECTING)
        try:
            self._wait_at_most(self._patience)
            self._migrate()
        except Problem:
            self.close()
            raise

    def _wait_at_most(self, seconds: float) -> None:
        self._db.wait = partial(type(self._db).wait, self._db, timeout=seconds)

    def _migrate(self) -> None:
        store = self._store
        self._db.execute(f"{_SESSION}; BEGIN; SELECT pg_advisory_xact_lock({_MIGRATING}); {_FORMATS}")
        (found,) = self.execute("SELECT version FROM formats WHERE store = ?", [store.filename]).fetchone() or (0,)
        refuse_newer(f"PostgreSQL's {store.filename}", found, store.version)
        for version in range(found, store.version):
            self._wait_at_most(PATIENT_SECONDS)
            self._db.execute(store.postgres_migrations[version])
            if convert := store.conversions.get(version + 1):
                convert(self)
            upsert = "INSERT INTO formats VALUES (?, ?) ON CONFLICT (store) DO UPDATE SET version = excluded.version"
            self.execute(upsert, [store.filename, version + 1])
        self._db.execute("COMMIT")
        self._wait_at_most(self._patience)


def _first_line(error: Exception) -> str:
    return next(iter(str(error).strip().splitlines()), "it has stopped answering.")


class PostgresDatabase:
    def __init__(self, store: Store, url: str, patience: float = PATIENT_SECONDS) -> None:
        self._store = store
        self._writer = _Connection(url, store, patience)
        self._reader = _Connection(url, store, patience)

    def __str__(self) -> str:
        return "The PostgreSQL database"

    def exists(self) -> bool:
        return True

    def close(self) -> None:
        self._writer.close()
        self._reader.close()

    @contextmanager
    def writing(self) -> Iterator[Sql]:
        begin = f"BEGIN ISOLATION LEVEL READ COMMITTED; SELECT pg_advisory_xact_lock({self._store.application_id})"
        with self._writer.transaction(begin) as sql:
            yield sql

    @contextmanager
    def reading(self) -> Iterator[Sql]:
        # A reader holds no lock that a writer waits for, and a long report works between its queries.
        patience = f"SET LOCAL idle_in_transaction_session_timeout = '{PATIENT_SECONDS}s'"
        with self._reader.transaction(f"BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY; {patience}") as sql:
            yield sql
