"""The staff list's tables."""

from datetime import UTC, datetime

from controller.staff import change_log
from controller.storage import database, postgres
from controller.storage.database import Damaged, Sql, Store

_STAFF_TABLE = """
    CREATE TABLE staff (
        id TEXT PRIMARY KEY,
        name TEXT NOT NULL,
        role TEXT NOT NULL,
        pin_hash TEXT NOT NULL,
        active INTEGER NOT NULL DEFAULT 1,
        failures INTEGER NOT NULL DEFAULT 0,
        failed_at DOUBLE PRECISION NOT NULL DEFAULT 0
    );
    CREATE TABLE sessions (token_hash TEXT PRIMARY KEY, staff_id TEXT NOT NULL REFERENCES staff);
    CREATE TABLE cached_from_link (digest TEXT NOT NULL)
"""
_FORMAT_2 = """
    CREATE TABLE feed_keys (name TEXT PRIMARY KEY, key_hash TEXT NOT NULL);
    CREATE TABLE changes (
        id BIGINT PRIMARY KEY,
        at TEXT NOT NULL,
        kind TEXT NOT NULL,
        text TEXT NOT NULL,
        login TEXT NOT NULL,
        standing TEXT NOT NULL,
        hash TEXT NOT NULL
    );
"""
_FORMAT_3 = """
    CREATE TABLE wrong_pins (
        staff_id TEXT NOT NULL,
        place TEXT NOT NULL,
        count INTEGER NOT NULL,
        at DOUBLE PRECISION NOT NULL,
        PRIMARY KEY (staff_id, place)
    );
    INSERT INTO wrong_pins SELECT id, 'machine', failures, failed_at FROM staff WHERE failures > 0;
    INSERT INTO wrong_pins SELECT id, 'console', failures, failed_at FROM staff WHERE failures > 0;
    ALTER TABLE staff ADD COLUMN works_once INTEGER NOT NULL DEFAULT 0;
    CREATE TABLE proposals (name TEXT PRIMARY KEY, body TEXT NOT NULL);
    ALTER TABLE staff DROP COLUMN failures;
    ALTER TABLE staff DROP COLUMN failed_at
"""


def _begin_the_log(sql: Sql) -> None:
    if count := sql.execute("SELECT count(*) FROM staff").fetchone()[0]:
        change_log.append(sql, datetime.now(UTC), "staff", f"The log began, with {count} people on the list.")


STAFF = Store(
    name="staff",
    filename="staff.db",
    application_id=0x55544853,
    journal_mode="DELETE",
    busy_seconds=5,
    migrations=(_STAFF_TABLE, _FORMAT_2 + database.append_only("changes"), _FORMAT_3),
    postgres_migrations=(_STAFF_TABLE, _FORMAT_2 + postgres.append_only("changes"), _FORMAT_3),
    conversions={2: _begin_the_log},
)


def damaged(what: str = "The staff list is damaged.") -> Damaged:
    return Damaged(f"{what} {STAFF.restore_advice}")
