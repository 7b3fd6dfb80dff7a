"""The staff list: ids, hashed PINs, lockouts and the sessions of signed-in screens."""

import re
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import cache
from pathlib import Path
from typing import Any

from argon2 import PasswordHasher, extract_parameters
from argon2.exceptions import InvalidHashError, VerificationError, VerifyMismatchError

from controller.game.refusal import Refused
from controller.game.terms import Person, Role
from controller.game.wording import Refusal
from controller.problem import Problem
from controller.protocol.jackpot import StaffList, StaffMember
from controller.staff import change_log, lockouts
from controller.staff.lockouts import LOCKOUT_SECONDS, MOST_FAILURES, KeyedAt
from controller.staff.schema import STAFF, damaged
from controller.storage.checksum import checksum, hash_secret
from controller.storage.database import Sql
from controller.storage.sql import Database, SqliteDatabase
from controller.validation import checked_label

SESSIONS_EACH = 8

_LOCKED_OUT = Refusal.LOCKED_OUT(minutes=LOCKOUT_SECONDS // 60)
_LISTED = "id, name, role, pin_hash, active, works_once"
_IS_ID = re.compile("[0-9]{1,12}")
# OWASP's argon2id profile for small machines.
_HASHER = PasswordHasher(time_cost=2, memory_cost=19 * 1024, parallelism=1)


class BadCredentials(Refused):
    pass


class MustChooseAPin(BadCredentials):
    """The PIN is right, and serves only to choose another."""


@dataclass(frozen=True)
class Member:
    person: Person
    active: bool
    locked_out: bool
    works_once: bool


@dataclass(frozen=True)
class Roster:
    """The staff list.

    Every call may block for tens of milliseconds: keep it off the table's loop. Sessions are for tables only. Its
    changes go on the record with any `by` and `reason`.
    """

    database: Database
    now: Callable[[], float] = time.time
    by: Person | None = None
    reason: str = ""

    @classmethod
    def at(cls, folder: Path) -> "Roster":
        return cls(SqliteDatabase(STAFF, folder))

    def add(self, person: Person, pin: str, works_once: bool = False) -> None:
        check_id(person.id)
        person = person.model_copy(update={"name": checked_label("name", person.name)})
        row = (person.id, person.name, person.role.value, _hash_pin(pin), int(works_once))
        with self._editing(f"{person} was added, with the role {person.role}.") as db:
            insert = "INSERT INTO staff (id, name, role, pin_hash, works_once) VALUES (?, ?, ?, ?, ?)"
            if not db.execute(f"{insert} ON CONFLICT DO NOTHING", row).rowcount:
                raise Problem(f"Staff id {person.id} is taken. An id is never given to a second person.")
            lockouts.forget(db, person.id)

    def take_on(self, member: StaffMember, table: str) -> None:
        """Adds someone from a joining table's own list, with the PIN that they had there."""
        check_listed(member)
        person = member.person
        row = (person.id, person.name, person.role.value, member.pin_hash, int(member.active), int(member.works_once))
        with self._editing(f"{person} came with table {table}, in the role of {person.role}.") as db:
            db.execute(f"INSERT INTO staff ({_LISTED}) VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING", row)

    def choose_pin(self, staff_id: str, pin: str, new_pin: str, place: KeyedAt) -> None:
        """Changes a person's own PIN."""
        person = self.check_pin(staff_id, pin, place)
        if new_pin == pin:
            raise Refused(Refusal.SAME_PIN())
        own = replace(self, by=person)
        own._change(person, "chose a new PIN", "works_once = 0, pin_hash = ?", _hash_pin(new_pin))

    def set_pin(self, staff_id: str, pin: str, works_once: bool = False) -> None:
        assignment = f"works_once = {int(works_once)}, pin_hash = ?"
        self._change(self.require(staff_id), "was given a new PIN", assignment, _hash_pin(pin))
        with self.database.writing() as db:
            lockouts.forget(db, staff_id)

    def set_role(self, staff_id: str, role: Role) -> None:
        person = self.require(staff_id)
        self._change(person, f"was changed from {person.role} to {role}", "role = ?", role.value)

    def set_active(self, staff_id: str, active: bool) -> None:
        self._change(self.require(staff_id), "was enabled" if active else "was disabled", "active = ?", int(active))

    def unlock(self, staff_id: str) -> None:
        """Ends a lockout. It belongs to the place where the PINs were tried, on a link too."""
        with self.logging("staff", f"{self.require(staff_id)} was unlocked.") as db:
            lockouts.forget(db, staff_id)

    @contextmanager
    def logging(self, kind: change_log.Kind, what: str) -> Iterator[Sql]:
        """A transaction that is entered in the log.

        A new entry would vouch for the list as it stands, so it first says if that was changed behind the log.
        """
        with self.database.writing() as db:
            at = datetime.fromtimestamp(self.now(), UTC)
            if not change_log.is_current(db):
                change_log.append(db, at, "staff", "The staff list was found changed, by other means than `uth`.")
            yield db
            said = f"{what} Reason: {self.reason}" if self.reason else what
            change_log.append(db, at, kind, said, str(self.by) if self.by else None)

    def note(self, kind: change_log.Kind, what: str) -> None:
        with self.logging(kind, what):
            pass

    def members(self) -> list[Member]:
        if not (rows := self._rows("SELECT id, name, role, active, works_once FROM staff ORDER BY length(id), id")):
            return []
        with self.database.reading() as db:
            locked = {row[0] for row in rows if lockouts.is_locked_anywhere(db, row[0], self.now())}
        return [Member(_person(*row[:3]), bool(row[3]), row[0] in locked, bool(row[4])) for row in rows]

    def for_tables(self) -> StaffList:
        members = self._as_listed()
        return StaffList(digest=checksum([each.model_dump() for each in members]), members=members)

    def standing(self, staff_id: str) -> tuple[Person, str] | None:
        """An active member, and a mark that changes with their PIN or role."""
        rows = self._rows("SELECT id, name, role, pin_hash FROM staff WHERE id = ? AND active = 1", staff_id)
        return (_person(*rows[0][:3]), hash_secret(repr(rows))) if rows else None

    def may_deal(self, person: Person) -> bool:
        """Whether they are still signed in. Any change to a person ends that.

        A list that cannot be read stops no table. This alone only reads, and is quick enough for the table's loop.
        """
        query = "SELECT 1 FROM sessions JOIN staff ON id = staff_id WHERE id = ? AND role = ? AND active = 1"
        with suppress(Problem), self.database.reading() as db:
            return bool(db.execute(query, [person.id, person.role.value]).fetchone())
        return True

    def may_sign(self, person: Person) -> bool:
        """Whether they are a supervisor now."""
        query = "SELECT 1 FROM staff WHERE id = ? AND role = ? AND active = 1"
        return bool(self._rows(query, person.id, Role.SUPERVISOR.value))

    def cache(self, staff: StaffList) -> None:
        """Makes this list a copy of the link's. Anyone who has changed or gone is signed out."""
        wanted = {member.person.id: member for member in staff.members}
        listed = {member.person.id: member for member in self._as_listed()}
        changed = [staff_id for staff_id, member in listed.items() if wanted.get(staff_id) != member]
        if not changed and self._rows("SELECT 1 FROM cached_from_link WHERE digest = ?", staff.digest):
            return
        with self.logging("staff", "The list was copied from the jackpot server.") as db:
            for staff_id in changed:
                db.execute("DELETE FROM sessions WHERE staff_id = ?", [staff_id])
                db.execute("DELETE FROM staff WHERE id = ?", [staff_id])
            for staff_id in {*changed, *(wanted.keys() - listed.keys())}:
                lockouts.forget(db, staff_id)
            for each in staff.members:
                person = each.person
                flags = (int(each.active), int(each.works_once))
                insert = f"INSERT OR IGNORE INTO staff ({_LISTED}) VALUES (?, ?, ?, ?, ?, ?)"
                db.execute(insert, (person.id, person.name, person.role.value, each.pin_hash, *flags))
            db.execute("DELETE FROM cached_from_link")
            db.execute("INSERT INTO cached_from_link VALUES (?)", [staff.digest])

    def authenticate(self, staff_id: str, pin: str, place: KeyedAt = KeyedAt.MACHINE) -> Person:
        person = self.check_pin(staff_id, pin, place)
        if self._rows("SELECT 1 FROM staff WHERE id = ? AND works_once = 1", staff_id):
            raise MustChooseAPin(Refusal.CHOOSE_A_PIN())
        return person

    def check_pin(self, staff_id: str, pin: str, place: KeyedAt) -> Person:
        """The person whose PIN that is. Unlike `authenticate`, it takes one that works once."""
        if not (_IS_ID.fullmatch(staff_id) and self.database.exists()):
            raise BadCredentials(Refusal.WRONG_PIN())
        # The attempt is counted before it is judged, so guesses in parallel cannot outrun the lockout.
        with self.database.writing() as db:
            row = db.execute(
                "SELECT name, role, pin_hash FROM staff WHERE id = ? AND active = 1", [staff_id]
            ).fetchone()
            name, role, pin_hash = row or ("", "", _nobodys_hash())
            failures, is_locked = lockouts.failures_of(db, staff_id, place, self.now())
            if is_locked:
                raise BadCredentials(_LOCKED_OUT)
            lockouts.count_a_failure(db, staff_id, place, self.now())
        try:
            _HASHER.verify(pin_hash, pin)
        except VerifyMismatchError:
            if failures + 1 < MOST_FAILURES:
                raise BadCredentials(Refusal.WRONG_PIN()) from None
            if row:
                where = "" if place is KeyedAt.MACHINE else " of the console"
                who = _person(staff_id, name, role)
                self.note("lockout", f"{who} was locked out{where}, after {failures + 1} wrong PINs.")
            raise BadCredentials(_LOCKED_OUT) from None
        except (VerificationError, ValueError):
            raise damaged() from None
        with self.database.writing() as db:
            lockouts.forget(db, staff_id, place)
        return _person(staff_id, name, role)

    def start_session(self, person: Person) -> str:
        token = f"{int(self.now())}.{secrets.token_urlsafe(32)}"
        with self.database.writing() as db:
            db.execute("INSERT INTO sessions VALUES (?, ?)", (hash_secret(token), person.id))
            db.execute(
                "DELETE FROM sessions WHERE rowid IN "
                "(SELECT rowid FROM sessions WHERE staff_id = ? ORDER BY rowid DESC LIMIT -1 OFFSET ?)",
                (person.id, SESSIONS_EACH),
            )
        return token

    def end_sessions(self, staff_id: str) -> None:
        with self.database.writing() as db:
            db.execute("DELETE FROM sessions WHERE staff_id = ?", [staff_id])

    def holder_of(self, token: str) -> Person:
        query = "SELECT id, name, role FROM sessions JOIN staff ON id = staff_id WHERE token_hash = ? AND active = 1"
        if rows := self._rows(query, hash_secret(token)):
            return _person(*rows[0])
        raise BadCredentials(Refusal.SIGN_IN())

    def age_of(self, token: str) -> float:
        """A session's age in seconds. A token begins with its time, which its stored hash covers.

        One that does not has no age to trust, and counts as long expired.
        """
        started = re.match(r"([0-9]{1,12})\.", token)
        return abs(self.now() - int(started[1] if started else 0))

    def _rows(self, query: str, *parameters: object) -> list[tuple[Any, ...]]:
        if not self.database.exists():
            return []
        # As a writer, because only a writer can roll back what a crash left half done, or migrate.
        with self.database.writing() as db:
            return list(db.execute(query, parameters))

    def require(self, staff_id: str) -> Person:
        check_id(staff_id)
        if not (rows := self._rows("SELECT id, name, role FROM staff WHERE id = ?", staff_id)):
            raise Problem(f"Nobody has the id {staff_id}. `uth staff list` shows them all.")
        return _person(*rows[0])

    def _as_listed(self) -> list[StaffMember]:
        return [
            StaffMember(person=_person(*person), pin_hash=pin_hash, active=bool(active), works_once=bool(works_once))
            for *person, pin_hash, active, works_once in self._rows(f"SELECT {_LISTED} FROM staff ORDER BY id")
        ]

    def _change(self, person: Person, what: str, assignment: str, value: object) -> None:
        with self._editing(f"{person} {what}.") as db:
            db.execute(f"UPDATE staff SET {assignment} WHERE id = ?", (value, person.id))
            db.execute("DELETE FROM sessions WHERE staff_id = ?", [person.id])

    @contextmanager
    def _editing(self, what: str) -> Iterator[Sql]:
        with self.logging("staff", what) as db:
            if db.execute("SELECT 1 FROM cached_from_link").fetchone():
                raise Problem("This linked table has only a copy of the staff list. Change it at the server.")
            yield db


def check_listed(member: StaffMember) -> None:
    """Raises a Problem unless a member of another list could be on this one."""
    check_id(member.person.id)
    checked_label("name", member.person.name)
    try:
        extract_parameters(member.pin_hash)
    except InvalidHashError:
        raise Problem(f"The PIN of {member.person} is damaged. Give them a new one with `uth staff pin`.") from None


def check_staff(sql: Sql) -> None:
    for staff_id, role, pin_hash in sql.execute("SELECT id, role, pin_hash FROM staff").fetchall():
        if not (_IS_ID.fullmatch(str(staff_id)) and role in list(Role) and str(pin_hash).startswith("$argon2")):
            raise damaged()
    if fault := change_log.fault_in(sql):
        raise damaged(fault)


def _person(staff_id: str, name: str, role: str) -> Person:
    try:
        return Person(id=staff_id, name=name, role=Role(role))
    except ValueError:
        raise damaged() from None


def check_id(staff_id: str) -> None:
    if not _IS_ID.fullmatch(staff_id):
        raise Problem("A staff id is 1 to 12 digits, so that it can be keyed at the table.")


def check_new_pin(pin: str) -> str:
    if not re.fullmatch(r"[0-9A-Za-z]{4,64}", pin):
        raise Refused(Refusal.NOT_A_PIN())
    return pin


def _hash_pin(pin: str) -> str:
    return _HASHER.hash(check_new_pin(pin))


@cache
def _nobodys_hash() -> str:
    """A hash that no PIN fits, so that an unknown id takes as long to refuse as a wrong PIN."""
    return _HASHER.hash(secrets.token_hex())
