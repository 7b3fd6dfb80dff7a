"""A hash chain of staff changes, lockouts, keys and restores.

Each entry also hashes the staff list and the feed's keys as it left them. So a change that was made behind the log
shows, and so does the loss of its last entries.
"""

import getpass
import os
from contextlib import suppress
from datetime import UTC, datetime
from typing import Literal, NamedTuple

from controller.storage.checksum import checksum
from controller.storage.database import Sql

Kind = Literal["staff", "lockout", "key", "restore"]


class Change(NamedTuple):
    """One entry of the log.

    `login` is the person who made it, or for a command the account on this machine that ran it.
    """

    id: int
    at: str
    kind: Kind
    text: str
    login: str
    standing: str
    hash: str

    def hash_after(self, previous: str | None) -> str:
        return checksum(previous, *self[:-1])


def append(sql: Sql, at: datetime, kind: Kind, text: str, by: str | None = None) -> None:
    """Adds an entry, after its change and in the same transaction. `by` is the person, where one is known."""
    number, previous = sql.execute("SELECT id, hash FROM changes ORDER BY id DESC LIMIT 1").fetchone() or (0, None)
    when = at.astimezone(UTC).isoformat(timespec="seconds")
    login = "" if kind == "lockout" else by or _login()
    change = Change(number + 1, when, kind, text, login, _standing(sql), "")
    _store(sql, change._replace(hash=change.hash_after(previous)))


def changes(sql: Sql, start: str = "", end: str = "9") -> list[Change]:
    query = "SELECT * FROM changes WHERE at >= ? AND at < ? ORDER BY id"
    return [Change(*row) for row in sql.execute(query, [start, end]).fetchall()]


def latest(sql: Sql, kinds: tuple[Kind, ...], most: int) -> list[Change]:
    query = f"SELECT * FROM changes WHERE kind IN ({', '.join('?' * len(kinds))}) ORDER BY id DESC LIMIT ?"
    return [Change(*row) for row in sql.execute(query, [*kinds, most]).fetchall()]


def carry_over(sql: Sql, later: list[Change]) -> None:
    """Adds to a restored list's log what the one that it replaces had logged since the backup."""
    kept = changes(sql)
    if later[: len(kept)] == kept and not _first_break(later):
        for change in later[len(kept) :]:
            _store(sql, change)


def is_current(sql: Sql) -> bool:
    last = sql.execute("SELECT standing FROM changes ORDER BY id DESC LIMIT 1").fetchone()
    return bool(_standing(sql) == (last[0] if last else checksum([], [])))


def fault_in(sql: Sql) -> str | None:
    logged = [Change(*row) for row in sql.execute("SELECT * FROM changes ORDER BY id").fetchall()]
    if broken := _first_break(logged):
        return f"Entry {broken} of the staff log is altered or missing."
    if not is_current(sql):
        return "The staff list is not as its log left it: it is damaged, or was changed by other means."
    return None


def _first_break(logged: list[Change]) -> int | None:
    previous = None
    for number, change in enumerate(logged, start=1):
        if change.id != number or change.hash != (previous := change.hash_after(previous)):
            return number
    return None


def _store(sql: Sql, change: Change) -> None:
    sql.execute("INSERT INTO changes VALUES (?, ?, ?, ?, ?, ?, ?)", change)


def _standing(sql: Sql) -> str:
    queries = ("SELECT id, name, role, pin_hash, active FROM staff", "SELECT name, key_hash FROM feed_keys")
    return checksum(*(sorted(map(checksum, sql.execute(query).fetchall())) for query in queries))


def _login() -> str:
    with suppress(KeyError, OSError):
        return (os.environ.get("SUDO_USER") or getpass.getuser()).encode(errors="replace").decode()
    return f"uid {os.getuid()}"
