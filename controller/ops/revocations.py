"""Keeping a restore from giving back access that was taken away after its backup."""

from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any

from controller.game.terms import Role
from controller.jackpot import keys
from controller.jackpot.ledger_store import reading_ledger, writing_ledger
from controller.jackpot.schema import LEDGER
from controller.problem import Problem
from controller.staff import change_log
from controller.staff.roster import Roster, check_staff
from controller.staff.schema import STAFF
from controller.storage.database import Store
from controller.storage.site import Site

_PEOPLE, _FEED_KEYS = (
    "SELECT id, name, role, pin_hash, active, works_once FROM staff",
    "SELECT name, key_hash FROM feed_keys",
)


@dataclass
class LaterAccess:
    """Who had access in a later state of each restored store. None where no such state can be read.

    `doubted` has the stores for which the data that is being replaced could not be asked.
    """

    people: list[Any] | None = None
    feed_keys: dict[str, str] = field(default_factory=dict)
    table_keys: dict[str, str | None] | None = None
    doubted: list[Store] = field(default_factory=list)


def found(draft: Path, stores: list[Store], replaced: Path, later_backup: Path) -> LaterAccess:
    """Reads who had access later.

    A store counts as later only if it goes on from the restored one. An older one would itself bring keys back.
    """
    access = LaterAccess()
    for store, read in ((STAFF, _read_the_staff), (LEDGER, _read_the_keys)):
        if store in stores and not read(draft, replaced, access):
            access.doubted.append(store)
            read(draft, later_backup, access)
    return access


def _read_the_staff(draft: Path, later: Path, access: LaterAccess) -> bool:
    with suppress(Problem), STAFF.reading(draft) as own, STAFF.reading(later) as theirs:
        check_staff(theirs)
        if change_log.changes(theirs)[: len(logged := change_log.changes(own))] == logged:
            access.people, access.feed_keys = theirs.execute(_PEOPLE).fetchall(), dict(theirs.execute(_FEED_KEYS))
            return True
    return False


def _read_the_keys(draft: Path, later: Path, access: LaterAccess) -> bool:
    with suppress(Problem), reading_ledger(Site(draft)) as own, reading_ledger(Site(later)) as theirs:
        # The last posting may be the restore's own, which rebuilt the balances.
        last = own.sql.execute("SELECT max(id) FROM postings WHERE kind != 'rebuild'").fetchone()[0]
        if theirs.hash_of(last) == own.hash_of(last):
            access.table_keys = {member.id: member.key_hash for member in theirs.members()}
            return True
    return False


def apply(access: LaterAccess, draft: Path, at: datetime | None) -> list[str]:
    """Takes away what was taken away later. Returns what it did, and a list of whatever it cannot vouch for."""
    remarks = [*_apply_to_the_staff(access, draft)] if access.people is not None else []
    if access.table_keys is not None:
        remarks += _apply_to_the_keys(access.table_keys, draft, at)
    if in_force := [*_in_force(access.doubted, draft)]:
        remarks.append(f"These have access again. Take it from any that lost it since: {'; '.join(in_force)}.")
    return remarks


def _apply_to_the_staff(access: LaterAccess, draft: Path) -> Iterator[str]:
    with STAFF.reading(draft) as db:
        people = {row[0]: row for row in db.execute(_PEOPLE)}
        feed_keys = dict(db.execute(_FEED_KEYS))
    changes: list[tuple[str, str, list[Any]]] = []
    in_both = [row for row in access.people or () if row[0] in people]
    for staff_id, name, role, pin_hash, is_active, works_once in in_both:
        _, _, old_role, old_pin_hash, was_active, _ = people[staff_id]
        who = f"{name} ({staff_id})"
        update = "UPDATE staff SET {} = ? WHERE id = ?"
        if was_active and not is_active:
            changes.append((f"{who} stays disabled", update.format("active"), [0, staff_id]))
        if role not in (old_role, Role.SUPERVISOR):
            changes.append((f"{who} stays in the role of {role}", update.format("role"), [role, staff_id]))
        if pin_hash != old_pin_hash:
            new_pin = "UPDATE staff SET works_once = ?, pin_hash = ? WHERE id = ?"
            changes.append((f"{who} keeps the later PIN", new_pin, [works_once, pin_hash, staff_id]))
    for name, key_hash in feed_keys.items():
        if not (later := access.feed_keys.get(name)):
            changes.append((f"The feed key of {name} stays revoked", "DELETE FROM feed_keys WHERE name = ?", [name]))
        elif later != key_hash:
            update = "UPDATE feed_keys SET key_hash = ? WHERE name = ?"
            changes.append((f"{name} keeps the later key to the feed", update, [later, name]))
    with closing((roster := Roster.at(draft)).database):
        for what, query, parameters in changes:
            with roster.logging("restore", f"{what}, as before the restore.") as db:
                db.execute(query, parameters)
                db.execute("DELETE FROM sessions")
            yield f"{what}."


def _apply_to_the_keys(later: dict[str, str | None], draft: Path, at: datetime | None) -> Iterator[str]:
    with writing_ledger(Site(draft), at=at) as ledger:
        for member in ledger.members():
            if member.key_hash and member.key_hash != (key_hash := later.get(member.id)):
                what = "keeps its later key" if key_hash else "stays without a key"
                keys.set_key(ledger, member, key_hash, f"{what}, as before the restore")
                yield f"Table {member.id} {what}."


def _in_force(stores: list[Store], draft: Path) -> Iterator[str]:
    if STAFF in stores:
        with STAFF.reading(draft) as db:
            yield from (f"{name} ({staff_id})" for staff_id, name, _, _, active, _ in db.execute(_PEOPLE) if active)
            yield from (f"the feed key of {name}" for name, _ in db.execute(_FEED_KEYS))
    if LEDGER in stores:
        with reading_ledger(Site(draft)) as ledger:
            yield from (f"the key of table {member.id}" for member in ledger.members() if member.key_hash)
