"""The pit's store, beside the ledger. `dossiers` has every version's report, and `rounds` the one in force.

`alerts` has calls and holds too. `differences` names the amended rounds whose money may have still to move.
"""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from typing import Any

import structlog

from controller.house.calendar import Calendar
from controller.problem import Problem
from controller.protocol.pit import Bookmark, Order, Status
from controller.protocol.round_report import RoundReport
from controller.storage import database, postgres
from controller.storage.checksum import checksum
from controller.storage.database import REBUILD, Damaged, Sql, Store, StoreFailure
from controller.storage.site import Site
from controller.storage.sql import Database

_TABLES = """
    CREATE TABLE filings (
        id BIGINT PRIMARY KEY,
        table_id TEXT NOT NULL,
        origin TEXT NOT NULL,
        epoch TEXT NOT NULL,
        seq BIGINT NOT NULL,
        at BIGINT NOT NULL,
        round BIGINT NOT NULL,
        seal TEXT,
        UNIQUE (origin, seq, at)
    );
    CREATE TABLE dossiers (id BIGINT PRIMARY KEY, round_id BIGINT NOT NULL, body {blob} NOT NULL);
    CREATE INDEX dossiers_by_round ON dossiers (round_id);
    CREATE TABLE rounds (
        id BIGINT PRIMARY KEY,
        table_id TEXT NOT NULL,
        origin TEXT NOT NULL,
        number BIGINT NOT NULL,
        locked_at BIGINT NOT NULL,
        at BIGINT NOT NULL,
        seconds DOUBLE PRECISION NOT NULL,
        seats INTEGER NOT NULL,
        dealer_id TEXT NOT NULL,
        dealer TEXT NOT NULL,
        version INTEGER NOT NULL,
        status TEXT NOT NULL,
        boxes INTEGER NOT NULL,
        trips INTEGER NOT NULL,
        jackpots INTEGER NOT NULL,
        hands TEXT NOT NULL,
        cards TEXT NOT NULL,
        is_sample INTEGER NOT NULL
    );
    CREATE INDEX rounds_by_time ON rounds (at);
    CREATE INDEX rounds_by_number ON rounds (number, origin);
    CREATE TABLE exceptions (
        round_id BIGINT NOT NULL,
        at BIGINT NOT NULL,
        kind TEXT NOT NULL,
        text TEXT NOT NULL,
        approved_by TEXT NOT NULL
    );
    CREATE INDEX exceptions_by_time ON exceptions (at);
    CREATE INDEX exceptions_by_round ON exceptions (round_id);
    CREATE TABLE tables (
        id TEXT PRIMARY KEY,
        origin TEXT NOT NULL,
        heard_at BIGINT NOT NULL,
        skew BIGINT NOT NULL,
        status TEXT NOT NULL
    );
    CREATE TABLE alerts (
        subject TEXT PRIMARY KEY,
        table_id TEXT NOT NULL,
        origin TEXT NOT NULL,
        round BIGINT NOT NULL,
        at BIGINT NOT NULL,
        text TEXT NOT NULL,
        is_open INTEGER NOT NULL
    );
    CREATE INDEX alerts_by_round ON alerts (round);
    CREATE INDEX open_alerts ON alerts (at) WHERE is_open = 1;
    CREATE TABLE acknowledgements (
        subject TEXT PRIMARY KEY,
        table_id TEXT NOT NULL,
        text TEXT NOT NULL,
        at BIGINT NOT NULL,
        person TEXT NOT NULL,
        remark TEXT NOT NULL
    );
    CREATE INDEX acknowledgements_by_time ON acknowledgements (at);
    CREATE TABLE orders (
        id TEXT PRIMARY KEY,
        table_id TEXT NOT NULL,
        origin TEXT NOT NULL,
        round_id BIGINT,
        at BIGINT NOT NULL,
        body TEXT NOT NULL,
        is_open INTEGER NOT NULL,
        refusal TEXT
    );
    CREATE INDEX open_orders ON orders (table_id) WHERE is_open = 1;
    CREATE INDEX orders_by_round ON orders (round_id);
    CREATE TABLE calendar (body TEXT NOT NULL);
    CREATE TABLE console_sessions (token_hash TEXT PRIMARY KEY, staff_id TEXT, mark TEXT, at BIGINT);
"""
_FORMAT_2 = """
    ALTER TABLE rounds ADD COLUMN uid TEXT NOT NULL DEFAULT '';
    CREATE INDEX rounds_by_uid ON rounds (uid);
    CREATE TABLE side_wagers (
        round_id BIGINT NOT NULL, name TEXT NOT NULL, boxes INTEGER NOT NULL, PRIMARY KEY (round_id, name)
    );
    ALTER TABLE alerts ADD COLUMN phrase TEXT;
    ALTER TABLE alerts ADD COLUMN kind TEXT NOT NULL DEFAULT 'alert';
    ALTER TABLE alerts ADD COLUMN person TEXT NOT NULL DEFAULT '';
    CREATE INDEX alerts_by_kind ON alerts (kind, at);
    CREATE TABLE differences (round_id BIGINT PRIMARY KEY);
    CREATE TABLE table_logs (hash TEXT PRIMARY KEY, table_id TEXT NOT NULL, at BIGINT NOT NULL, text TEXT NOT NULL);
    ALTER TABLE orders ADD COLUMN hash TEXT;
    ALTER TABLE orders ADD COLUMN needs_a_second INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE orders ADD COLUMN is_withdrawn INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE filings ADD COLUMN hash TEXT
"""


def _hash_orders(sql: Sql) -> None:
    for order, body in sql.execute("SELECT id, body FROM orders").fetchall():
        sql.execute("UPDATE orders SET hash = ? WHERE id = ?", [checksum(body), order])


_KEPT = ("filings", "dossiers", "acknowledgements")
ARCHIVE = Store(
    name="archive",
    filename="pit.db",
    application_id=0x55544850,
    migrations=(_TABLES.format(blob="BLOB") + "".join(map(database.append_only, _KEPT)), _FORMAT_2),
    postgres_migrations=(_TABLES.format(blob="BYTEA") + "".join(map(postgres.append_only, _KEPT)), _FORMAT_2),
    conversions={2: _hash_orders},
    busy_seconds=5,
)

BOOKMARK = "epoch, seq, at, round, seal, hash"
# What makes two alerts the same one. A table of journal format 2 sends only the sentence.
ALERT_KEY = "coalesce(phrase, text)"

_EPOCH, _MICROSECOND = datetime(1970, 1, 1, tzinfo=UTC), timedelta(microseconds=1)


def to_micros(instant: datetime) -> int:
    """How the archive stores a time."""
    return (instant - _EPOCH) // _MICROSECOND


def from_micros(micros: int) -> datetime:
    with undamaged():
        return _EPOCH + micros * _MICROSECOND


def pack(report: RoundReport) -> bytes:
    return zlib.compress(report.model_dump_json().encode())


def unpack(body: bytes) -> RoundReport:
    with undamaged():
        return RoundReport.model_validate_json(zlib.decompress(body))


@contextmanager
def undamaged() -> Iterator[None]:
    """Around the parsing of what the archive holds."""
    try:
        yield
    except (zlib.error, ValueError, TypeError, OverflowError):
        raise Damaged(f"The pit's archive is damaged. {REBUILD}") from None


def check_archive(sql: Sql) -> None:
    with undamaged():
        for _, body in _in_pages(sql, "body FROM dossiers"):
            zlib.decompress(body)
        for _, *columns in _in_pages(sql, f"{BOOKMARK} FROM filings"):
            read_bookmark(*columns)
        for table in ("rounds", "exceptions", "alerts", "acknowledgements"):
            for instant in sql.execute(f"SELECT coalesce(min(at), 0), coalesce(max(at), 0) FROM {table}").fetchone():
                from_micros(instant)
        for (status,) in sql.execute("SELECT status FROM tables").fetchall():
            Status.model_validate_json(status)
        for body, digest in sql.execute("SELECT body, hash FROM orders").fetchall():
            read_order(body, digest)
        read_calendar(sql)


def _in_pages(sql: Sql, what: str) -> Iterator[Any]:
    after = -(2**62)
    while rows := sql.execute(f"SELECT id, {what} WHERE id > ? ORDER BY id LIMIT 200", [after]).fetchall():
        yield from rows
        after = rows[-1][0]


def keep_calendar(archive: Database, calendar: Calendar) -> None:
    """So that `uth report` needs no settings file to agree with the console. A bad archive stops no play."""
    try:
        with archive.writing() as sql:
            sql.execute("DELETE FROM calendar")
            insert(sql, "calendar", body=calendar.model_dump_json(include=set(Calendar.model_fields)))
    except StoreFailure as failure:
        structlog.get_logger().error("archive_failed", cause=str(failure))


def read_calendar(sql: Sql) -> Calendar:
    (body,) = sql.execute("SELECT body FROM calendar").fetchone() or ("{}",)
    with undamaged():
        return Calendar.model_validate_json(body)


def calendar_at(site: Site) -> Calendar:
    """The machine's own, where no archive can say."""
    with suppress(Problem), site.reading(ARCHIVE) as sql:
        return read_calendar(sql)
    return Calendar()


def read_bookmark(epoch: str, seq: int, at: int, number: int, seal: str | None, digest: str | None) -> Bookmark:
    """From the columns of BOOKMARK. One that was filed in format 1 has no hash."""
    with undamaged():
        if digest not in (None, checksum(epoch, seq, at, number, seal)):
            raise ValueError
        return Bookmark(epoch=epoch, seq=seq, at=from_micros(at), round=number, seal=seal)


def read_order(body: str, digest: str) -> Order:
    with undamaged():
        if checksum(body) != digest:
            raise ValueError
        return Order.model_validate_json(body)


def drop_waiting_amendments(site: Site) -> None:
    """After a restore, since any of them may have been withdrawn."""
    why = "It was dropped in a restore. Unless the round shows it, order it again."
    query = "UPDATE orders SET is_open = 0, is_withdrawn = 1, refusal = ? WHERE is_open = 1 AND round_id IS NOT NULL"
    with site.writing(ARCHIVE) as sql:
        sql.execute(query, [why])


def close_alerts(sql: Sql, key: str, until: int, **acknowledgement: object) -> None:
    """Every open repeat of one alert at one table, up to that time."""
    query = f"SELECT subject FROM alerts WHERE is_open = 1 AND table_id = ? AND {ALERT_KEY} = ? AND at <= ?"
    for (subject,) in sql.execute(query, [acknowledgement["table_id"], key, until]).fetchall():
        insert(sql, "acknowledgements", subject=subject, **acknowledgement)
        sql.execute("UPDATE alerts SET is_open = 0 WHERE subject = ?", [subject])


def insert(sql: Sql, table: str, **row: object) -> bool:
    """False if it was there already."""
    query = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))}) ON CONFLICT DO NOTHING"
    return bool(sql.execute(query, list(row.values())).rowcount)
