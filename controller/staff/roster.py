"""The staff list: ids, hashed PINs, lockouts and the sessions of signed-in screens."""

import hashlib
import re
import secrets
import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from argon2 import PasswordHasher
from argon2.exceptions import VerifyMismatchError

from controller.game.terms import Person, Role
from controller.problem import Problem
from controller.storage.database import Store, transaction

MOST_FAILURES = 5
LOCKOUT_SECONDS = 15 * 60
SESSIONS_EACH = 8

# Not in WAL mode, so that `uth staff` and a running table can safely take turns as its writer.
STAFF = Store(
    filename="staff.db",
    application_id=0x55544853,
    journal_mode="DELETE",
    busy_seconds=5,
    migrations=(
        """
        CREATE TABLE staff (
            id TEXT PRIMARY KEY,
            name TEXT NOT NULL,
            role TEXT NOT NULL,
            pin_hash TEXT NOT NULL,
            active INTEGER NOT NULL DEFAULT 1,
            failures INTEGER NOT NULL DEFAULT 0,
            failed_at REAL NOT NULL DEFAULT 0
        );
        CREATE TABLE sessions (token_hash TEXT PRIMARY KEY, staff_id TEXT NOT NULL REFERENCES staff)
        """,
    ),
)

# OWASP's argon2id profile for small machines.
_HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


class BadCredentials(Problem):
    pass


@dataclass(frozen=True)
class Member:
    person: Person
    active: bool
    locked_out: bool


@dataclass(frozen=True)
class Roster:
    """Every call may block for tens of milliseconds: keep it off the table's loop."""

    folder: Path
    now: Callable[[], float] = time.time

    def add(self, person: Person, pin: str) -> None:
        _check_id(person.id)
        if not (person.name.strip() and len(person.name) <= 40 and person.name.isprintable()):
            raise Problem("A name is 1 to 40 printable characters.")
        row = (person.id, person.name.strip(), person.role, _hash_pin(pin))
        with self._writing() as db:
            if not db.execute(
                "INSERT OR IGNORE INTO staff (id, name, role, pin_hash) VALUES (?, ?, ?, ?)", row
            ).rowcount:
                raise Problem(f"Staff id {person.id} is taken. An id is never given to a second person.")

    def set_pin(self, staff_id: str, pin: str) -> None:
        self._change(staff_id, "pin_hash = ?, failures = 0", _hash_pin(pin))

    def set_role(self, staff_id: str, role: Role) -> None:
        self._change(staff_id, "role = ?", role)

    def set_active(self, staff_id: str, active: bool) -> None:
        self._change(staff_id, "active = ?", active)

    def unlock(self, staff_id: str) -> None:
        self._change(staff_id, "failures = ?", 0, sign_out=False)

    def members(self) -> list[Member]:
        if not STAFF.exists_in(self.folder):
            return []
        with STAFF.reading(self.folder) as db:
            rows = db.execute("SELECT id, name, role, active, failures, failed_at FROM staff ORDER BY length(id), id")
            return [Member(_person(*row[:3]), bool(row[3]), self._is_locked(*row[4:])) for row in rows]

    def authenticate(self, staff_id: str, pin: str) -> Person:
        # The attempt is counted before it is judged, so guesses in parallel cannot outrun the lockout.
        with self._writing() as db:
            query = "SELECT name, role, pin_hash, failures, failed_at FROM staff WHERE id = ? AND active"
            row = db.execute(query, (staff_id,)).fetchone()
            name, role, pin_hash, failures, failed_at = row or ("", "", _nobodys_hash(), 0, 0)
            if self._is_locked(failures, failed_at):
                raise BadCredentials(f"Too many wrong PINs: this id is locked for {LOCKOUT_SECONDS // 60} minutes.")
            db.execute("UPDATE staff SET failures = failures + 1, failed_at = ? WHERE id = ?", (self.now(), staff_id))
        try:
            _HASHER.verify(pin_hash, pin)
        except VerifyMismatchError:
            raise BadCredentials("Wrong id or PIN.") from None
        self.unlock(staff_id)
        return _person(staff_id, name, role)

    def start_session(self, person: Person) -> str:
        token = secrets.token_urlsafe(32)
        with self._writing() as db:
            db.execute("INSERT INTO sessions VALUES (?, ?)", (_hash_token(token), person.id))
            db.execute(
                "DELETE FROM sessions WHERE rowid IN "
                "(SELECT rowid FROM sessions WHERE staff_id = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
                (person.id, SESSIONS_EACH),
            )
        return token

    def end_sessions(self, staff_id: str) -> None:
        with self._writing() as db:
            db.execute("DELETE FROM sessions WHERE staff_id = ?", (staff_id,))

    def holder_of(self, token: str) -> Person:
        query = "SELECT id, name, role FROM sessions JOIN staff ON id = staff_id WHERE token_hash = ? AND active"
        with closing(STAFF.open(self.folder)) as db:
            if row := db.execute(query, (_hash_token(token),)).fetchone():
                return _person(*row)
        raise BadCredentials("Sign in first.")

    def _is_locked(self, failures: int, failed_at: float) -> bool:
        return failures >= MOST_FAILURES and abs(self.now() - failed_at) < LOCKOUT_SECONDS

    def _change(self, staff_id: str, assignment: str, value: object, sign_out: bool = True) -> None:
        _check_id(staff_id)
        if not STAFF.exists_in(self.folder):
            raise Problem(f"{self.folder} has no staff yet. Check the folder, or use `uth staff add`.")
        with self._writing() as db:
            if not db.execute(f"UPDATE staff SET {assignment} WHERE id = ?", (value, staff_id)).rowcount:
                raise Problem(f"Nobody has the id {staff_id!r:.20}. `uth staff list` shows them all.")
            if sign_out:
                db.execute("DELETE FROM sessions WHERE staff_id = ?", (staff_id,))

    @contextmanager
    def _writing(self) -> Iterator[sqlite3.Connection]:
        with STAFF.explained(self.folder), closing(STAFF.open(self.folder)) as db, transaction(db):
            yield db


def _person(staff_id: str, name: str, role: str) -> Person:
    return Person(id=staff_id, name=name, role=Role(role))


def _check_id(staff_id: str) -> None:
    if not re.fullmatch(r"[0-9]{1,12}", staff_id):
        raise Problem("A staff id is 1 to 12 digits, so that it can be keyed at the table.")


def _hash_pin(pin: str) -> str:
    if not re.fullmatch(r"[0-9A-Za-z]{4,64}", pin):
        raise Problem("A PIN is 4 to 64 digits. One that a badge types may have letters too.")
    return _HASHER.hash(pin)


def _hash_token(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


@cache
def _nobodys_hash() -> str:
    """An unknown id takes as long to refuse as a wrong PIN."""
    return _HASHER.hash(secrets.token_hex())
