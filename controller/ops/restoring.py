"""Putting a backup back, with all that its machine stored after it."""

import shutil
from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from controller.jackpot import recovery
from controller.jackpot.ledger_store import reading_ledger, writing_ledger
from controller.jackpot.schema import LEDGER
from controller.journal.schema import JOURNAL
from controller.journal.writer import mark_restored
from controller.ops import postgres_dump, revocations
from controller.ops.backup import STORES, copy_store, stores_in
from controller.ops.later_entries import LaterEntries
from controller.pit.archive import drop_waiting_amendments
from controller.pit.schema import ARCHIVE
from controller.problem import Problem
from controller.staff import change_log
from controller.staff.roster import Roster
from controller.staff.schema import STAFF
from controller.storage.database import REBUILD, Damaged, Store
from controller.storage.disk import sole_writer, sync
from controller.storage.site import Site
from controller.upkeep import copy_state
from controller.upkeep.backup_folder import CONTENTS, backups_in, others_beside, stamp
from controller.upkeep.ownership import Owner, owner_of
from controller.upkeep.stores import check_store


@dataclass(frozen=True)
class Restored:
    """What a restore did.

    `aside` has the files that were there. `set_back` says in money what their ledger had that the backup's lacks.
    `remarks` are for the technician.
    """

    stores: list[Store]
    owner: Owner | None
    former_owner: Owner | None
    aside: Path | None
    set_back: str
    remarks: list[str]


def restore(
    backup: Path, data: Path, replace: bool, only: Collection[Store] = (), at: datetime | None = None
) -> Restored:
    """Puts back every store, or `only` those."""
    stores = _checked_stores(backup, only)
    if backup.resolve() == data.resolve():
        raise Problem("The backup and the data folder are the same.")
    with sole_writer(data), JOURNAL.explained(data):
        present = [path for store in only or STORES for path in data.glob(f"{store.filename}*")]
        if present and not replace:
            raise Problem(f"{data} already holds a table. Add --replace to set that aside and restore over it.")
        owner = owner_of(backup)
        former_owner = owner_of(data)
        _refuse_a_mix_up(owner, former_owner, is_partial=bool(only))
        draft = data / f".restoring-{stamp()}"
        aside = data / f"replaced-{stamp()}"
        draft.mkdir(mode=0o700)
        remarks = _lay_out(backup, stores, draft)
        with _later_backup(backup, stores, data) as later:
            withdrawn = revocations.found(draft, stores, data, later)
        set_back = _mark_as_restored(draft, stores, backup, data, at)
        remarks += revocations.apply(withdrawn, draft, at)
        for path in present:
            aside.mkdir(mode=0o700, exist_ok=True)
            path.rename(aside / path.name)
        for path in draft.glob("*.db"):
            path.rename(data / path.name)
        shutil.rmtree(draft)
        copy_state.note_restored(data)
        sync(data)
        if STAFF not in stores and STAFF.exists_in(data):
            with suppress(Damaged):
                _log_the_restore(data, backup, stores)
    return Restored(stores, owner, former_owner, aside if present else None, set_back, remarks)


def _lay_out(backup: Path, stores: list[Store], draft: Path) -> list[str]:
    """Copies each store, with its later entries if those are sound. Returns what there is to say of them."""
    later = LaterEntries(backup)
    remarks = []
    caught_up = []
    for store in stores:
        copy_store(store, backup, draft)
        try:
            if later.exist and later.put_into(draft, store):
                check_store(Site(draft), store)
                caught_up.append(store.name)
        except Damaged:
            for path in draft.glob(f"{store.filename}*"):
                path.unlink()
            copy_store(store, backup, draft)
            remarks.append(f"Warning: the {store.name}'s later entries are damaged, so it is as it was at the backup.")
    if caught_up:
        remarks.append(f"What was stored after the backup came with it: {', '.join(caught_up)}.")
    if later.is_cut_short:
        remarks.append("Warning: the later entries end in a part that is cut short or damaged. All before it is back.")
    return remarks


@contextmanager
def _later_backup(backup: Path, stores: list[Store], data: Path) -> Iterator[Path]:
    """A folder with the staff list and the ledger of the newest backup beside that one. With none, it is empty."""
    with TemporaryDirectory(prefix=".later-", dir=data) as folder:
        for newest in [other for other in others_beside(backup) if other.name > backup.name][:1]:
            with suppress(Problem):
                _lay_out(newest, [store for store in (LEDGER, STAFF) if store in stores], Path(folder))
        yield Path(folder)


def _refuse_a_mix_up(owner: Owner | None, present: Owner | None, is_partial: bool) -> None:
    """Refuses another machine's backup.

    One table may take another's place, but any other mixture would pay out of a copy of someone else's pools.
    """
    if owner and present and not owner.is_the_same_as(present) and (is_partial or not (owner.table and present.table)):
        raise Problem(f"That is a backup of {owner}, and the data folder is that of {present}. Nothing was changed.")


def _mark_as_restored(draft: Path, stores: list[Store], backup: Path, data: Path, at: datetime | None) -> str:
    if JOURNAL in stores:
        mark_restored(draft)
    if ARCHIVE in stores:
        drop_waiting_amendments(Site(draft))
    if STAFF in stores:
        _log_the_restore(draft, backup, stores, replaced=data)
    return _suspend(draft, data, at) if LEDGER in stores else ""


def _log_the_restore(folder: Path, backup: Path, stores: list[Store], replaced: Path | None = None) -> None:
    """Enters the restore in the staff log.

    The log of a list that is `replaced` is kept, or a restore would wipe it out.
    """
    later = []
    if replaced:
        with suppress(Problem), STAFF.reading(replaced) as sql:
            later = change_log.changes(sql)
    what = f"{backup.resolve().name} was restored: {', '.join(store.name for store in stores)}."
    with closing((roster := Roster.at(folder)).database), roster.logging("restore", what) as db:
        change_log.carry_over(db, later)
        db.execute("DELETE FROM proposals")


def _suspend(draft: Path, data: Path, at: datetime | None) -> str:
    with writing_ledger(Site(draft), at=at) as ledger:
        set_aside = None
        with suppress(Problem), reading_ledger(Site(data)) as replaced:
            set_aside = recovery.totals_of(replaced) if replaced.head.ledger == ledger.head.ledger else None
        set_back = recovery.shortfall(ledger, set_aside)
        if not ledger.head.exported:
            recovery.suspend(ledger, f"The ledger was restored from a backup. {set_back}".strip(), set_aside)
    return set_back


def _newest_of_each_owner(folder: Path) -> list[str]:
    """A sentence for each machine that has backups in a folder, which names its newest whole one."""
    newest: dict[str, Path] = {}
    for backup in backups_in(folder):
        if (backup / CONTENTS).exists():
            newest.setdefault(f" of {owner}" if (owner := owner_of(backup)) else "", backup)
    return [f"The newest{whose} is {backup}." for whose, backup in newest.items()]


def _checked_stores(backup: Path, only: Collection[Store]) -> list[Store]:
    if (dump := backup / postgres_dump.DUMP).exists():
        raise Problem(f"That backup is of PostgreSQL. Restore {dump} with pg_restore, as the manual says.")
    if newest := _newest_of_each_owner(backup):
        raise Problem(f"{backup} is a folder of backups. Name one of them. {' '.join(newest)}")
    stores = stores_in(backup)
    with JOURNAL.explained(backup):
        listed = (backup / CONTENTS).read_text().split() if (backup / CONTENTS).exists() else []
    if listed != [store.filename for store in stores]:
        raise Problem(f"{backup} is not a whole backup: it does not hold what its {CONTENTS} lists. Use another.")
    if lacking := [store.filename for store in only if store not in stores]:
        raise Problem(f"{backup} has no {lacking[0]}. Check --only.")
    for store in (chosen := [store for store in stores if store in only or not only]):
        try:
            check_store(Site(backup), store)
        except Damaged as damage:
            finding = str(damage).removesuffix(store.restore_advice).removesuffix(REBUILD).strip()
            raise Problem(f"That backup cannot be used, so try an earlier one. {finding}") from None
    return chosen
