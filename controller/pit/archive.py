"""Reading and writing the archive's rows. What is read is checked, and raises Damaged if it has changed."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta

import structlog

from controller.house.calendar import Calendar
from controller.pit.hand_index import sets_of
from controller.pit.schema import ARCHIVE, is_a_sound_filing
from controller.problem import Problem
from controller.protocol.dossier import Dossier
from controller.protocol.pit import Bookmark, Order, Status
from controller.storage.checksum import checksum
from controller.storage.database import REBUILD, Damaged, Sql, StoreFailure
from controller.storage.paging import rows_in_pages
from controller.storage.site import Site
from controller.storage.sql import Database

BOOKMARK = "epoch, seq, at, round, seal, hash"
# What makes two alerts the same one. One that the pit itself raised has only its sentence.
ALERT_KEY = "coalesce(phrase, text)"

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)


def to_micros(instant: datetime) -> int:
    """How the archive stores a time."""
    return (instant - _EPOCH) // _MICROSECOND


def from_micros(micros: int) -> datetime:
    with undamaged():
        return _EPOCH + micros * _MICROSECOND


def pack(dossier: Dossier) -> bytes:
    return zlib.compress(dossier.model_dump_json().encode())


def unpack(body: bytes) -> Dossier:
    with undamaged():
        return Dossier.model_validate_json(zlib.decompress(body))


@contextmanager
def undamaged() -> Iterator[None]:
    """Turns a failure to parse what the archive holds into Damaged."""
    try:
        yield
    except (zlib.error, ValueError, TypeError, OverflowError):
        raise Damaged(f"The pit's archive is damaged. {REBUILD}") from None


def check_archive(sql: Sql) -> None:
    with undamaged():
        for (body,) in rows_in_pages(sql, "dossiers", "body"):
            zlib.decompress(body)
        for columns in rows_in_pages(sql, "filings", BOOKMARK):
            read_bookmark(*columns)
        for hands, cards, *sets in rows_in_pages(sql, "rounds", "hands, cards, hand_set, card_set"):
            if tuple(sets) != sets_of(hands, cards):
                raise ValueError
        for table in ("rounds", "exceptions", "alerts", "acknowledgements"):
            for instant in sql.execute(f"SELECT coalesce(min(at), 0), coalesce(max(at), 0) FROM {table}").fetchone():
                from_micros(instant)
        for (status,) in sql.execute("SELECT status FROM tables").fetchall():
            Status.model_validate_json(status)
        for body, digest in sql.execute("SELECT body, hash FROM orders").fetchall():
            read_order(body, digest)
        read_calendar(sql)


def keep_calendar(archive: Database, calendar: Calendar) -> None:
    """Stores the gaming day, so that `uth report` needs no settings file. A bad archive stops no play."""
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
    """The gaming day that a site's archive holds, or else the machine's own."""
    with suppress(Problem), site.reading(ARCHIVE) as sql:
        return read_calendar(sql)
    return Calendar()


def read_bookmark(epoch: str, seq: int, at: int, number: int, seal: str | None, digest: str | None) -> Bookmark:
    """A filing's bookmark, from the columns of BOOKMARK."""
    with undamaged():
        if not is_a_sound_filing(digest, epoch, seq, at, number, seal):
            raise ValueError
        return Bookmark(epoch=epoch, seq=seq, at=from_micros(at), round=number, seal=seal)


def read_order(body: str, digest: str) -> Order:
    with undamaged():
        if checksum(body) != digest:
            raise ValueError
        return Order.model_validate_json(body)


def drop_waiting_amendments(site: Site) -> None:
    """Withdraws every waiting amendment after a restore, since any of them may have been withdrawn already."""
    why = "It was dropped in a restore. Unless the round shows it, order it again."
    query = "UPDATE orders SET is_open = 0, is_withdrawn = 1, refusal = ? WHERE is_open = 1 AND round_id IS NOT NULL"
    with site.writing(ARCHIVE) as sql:
        sql.execute(query, [why])


def mark_as_unsettled(sql: Sql, round_id: int) -> None:
    """Has Now look at a round's accounts, until they are next found to be settled."""
    upsert = "INSERT INTO differences (round_id) VALUES (?) ON CONFLICT (round_id) DO UPDATE SET settled_by = NULL"
    sql.execute(upsert, [round_id])


def close_alerts(sql: Sql, key: str, until: int, **acknowledgement: object) -> None:
    """Acknowledges every open repeat of one alert at one table, up to that time."""
    query = f"SELECT subject FROM alerts WHERE is_open = 1 AND table_id = ? AND {ALERT_KEY} = ? AND at <= ?"
    for (subject,) in sql.execute(query, [acknowledgement["table_id"], key, until]).fetchall():
        insert(sql, "acknowledgements", subject=subject, **acknowledgement)
        sql.execute("UPDATE alerts SET is_open = 0 WHERE subject = ?", [subject])


def insert(sql: Sql, table: str, **row: object) -> bool:
    """Adds a row. Returns False if it was there already."""
    query = f"INSERT INTO {table} ({', '.join(row)}) VALUES ({', '.join('?' * len(row))}) ON CONFLICT DO NOTHING"
    return bool(sql.execute(query, list(row.values())).rowcount)
