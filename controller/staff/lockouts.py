"""Counting wrong PINs, apart for each place where they are keyed, so that no stranger can lock a supervisor out.

An id that nobody has is counted like any other, so that a lockout does not show which ids exist.
"""

from enum import StrEnum

from controller.storage.database import Sql

MOST_FAILURES = 5
LOCKOUT_SECONDS = 15 * 60
_MOST_STRANGERS = 10_000


class KeyedAt(StrEnum):
    MACHINE = "machine"
    """A table's display, or a command."""
    CONSOLE = "console"
    """The console's sign-in, which anyone on its network can reach."""
    CONSOLE_SESSION = "console_session"
    """A console that is signed in already."""


def failures_of(sql: Sql, staff_id: str, place: KeyedAt, now: float) -> tuple[int, bool]:
    """How many wrong PINs in a row an id has had there, and whether that locks it now."""
    query = "SELECT count, at FROM wrong_pins WHERE staff_id = ? AND place = ?"
    count, at = sql.execute(query, [staff_id, place.value]).fetchone() or (0, 0)
    return count, count >= MOST_FAILURES and abs(now - at) < LOCKOUT_SECONDS


def is_locked_anywhere(sql: Sql, staff_id: str, now: float) -> bool:
    return any(failures_of(sql, staff_id, place, now)[1] for place in KeyedAt)


def count_a_failure(sql: Sql, staff_id: str, place: KeyedAt, now: float) -> None:
    sql.execute(
        "INSERT INTO wrong_pins VALUES (?, ?, 1, ?) "
        "ON CONFLICT (staff_id, place) DO UPDATE SET count = wrong_pins.count + 1, at = excluded.at",
        [staff_id, place.value, now],
    )
    oldest_kept = f"SELECT at FROM wrong_pins ORDER BY at DESC LIMIT 1 OFFSET {_MOST_STRANGERS}"
    sql.execute(f"DELETE FROM wrong_pins WHERE at < ({oldest_kept}) AND staff_id NOT IN (SELECT id FROM staff)")


def forget(sql: Sql, staff_id: str, place: KeyedAt | None = None) -> None:
    """Forgets an id's wrong PINs at one place, or at all."""
    query = "DELETE FROM wrong_pins WHERE staff_id = ? AND place = coalesce(?, place)"
    sql.execute(query, [staff_id, place and place.value])
