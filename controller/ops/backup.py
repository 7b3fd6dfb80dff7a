"""Copying a table's data while it deals, and putting a copy back."""

import os
import shutil
import sqlite3
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from controller.game.money import MICRO
from controller.jackpot import recovery
from controller.jackpot.accounts import STAKES, WINNINGS
from controller.jackpot.ledger_store import LedgerStore, reading_ledger, writing_ledger
from controller.jackpot.schema import LEDGER
from controller.journal.schema import JOURNAL
from controller.journal.writer import mark_restored
from controller.ops import postgres_dump
from controller.ops.settings_files import copy_settings
from controller.pit.archive import drop_waiting_amendments
from controller.pit.schema import ARCHIVE
from controller.problem import Problem
from controller.server.settings import ServerSettings
from controller.staff import change_log
from controller.staff.roster import Roster
from controller.staff.schema import STAFF
from controller.storage.database import REBUILD, Damaged, Store
from controller.storage.disk import sole_writer, sync
from controller.storage.site import Site
from controller.table.settings import Settings
from controller.upkeep.backup_folder import backups_in, prune, stamp
from controller.upkeep.ownership import Owner, owner_of
from controller.upkeep.stores import check_store, damage_at, stores_at

# The archive and the ledger are copied first, so that their copies are never ahead of the journal's.
STORES = (ARCHIVE, LEDGER, JOURNAL, STAFF)
_CONTENTS = "contents.txt"
KEEP = 14


@dataclass(frozen=True)
class Restored:
    """`aside` has the files that were there. `set_back` says in money what their ledger had that the backup's lacks."""

    stores: list[Store]
    owner: Owner | None
    former_owner: Owner | None
    aside: Path | None
    set_back: str


def back_up(data: Path | str, folder: Path, keep: int, add: Callable[[Path], None] = lambda _: None) -> Path:
    """`data` is a folder or a PostgreSQL address. `add` puts more in the backup.

    A backup gets its name only once it is whole, checked and on the disk.
    """
    stores = _stores_in(data) if isinstance(data, Path) else []
    draft, backup = folder / f".unfinished-{stamp()}", folder / f"uth-{stamp()}"
    try:
        draft.mkdir(mode=0o700, parents=True)
        if isinstance(data, Path):
            _copy_and_check(stores, data, draft)
        else:
            postgres_dump.dump(data, draft)
        add(draft)
        (draft / _CONTENTS).touch(mode=0o600)
        (draft / _CONTENTS).write_text("\n".join(store.filename for store in stores))
        for path in (*draft.rglob("*"), draft):
            sync(path)
        draft.rename(backup)
        sync(folder)
        prune(backup, keep)
    except (OSError, sqlite3.Error) as error:
        raise Problem(
            f"{folder}: the backup failed: {error}. Check the folder, its owner and its free space."
        ) from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return backup


def back_up_whole(config: Path, settings: Settings | ServerSettings, folder: Path | None, keep: int) -> Path:
    """With the files that another machine would need in order to take this one's place."""
    return back_up(settings.site.location, folder or settings.backups, keep, partial(copy_settings, config, settings))


def _copy_and_check(stores: list[Store], data: Path, draft: Path) -> None:
    for store in stores:
        _copy(store, data, draft)
    for _, damage in damage_at(Site(draft)):
        raise Damaged(f"No backup was made. {str(damage).replace(str(draft), str(data))}")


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
        owner, former_owner = owner_of(backup), owner_of(data)
        _refuse_a_mix_up(owner, former_owner, is_partial=bool(only))
        draft, aside = data / f".restoring-{stamp()}", data / f"replaced-{stamp()}"
        draft.mkdir(mode=0o700)
        for store in stores:
            _copy(store, backup, draft)
        set_back = _mark_as_restored(draft, stores, backup, data, at)
        for path in present:
            aside.mkdir(mode=0o700, exist_ok=True)
            path.rename(aside / path.name)
        for path in draft.glob("*.db"):
            path.rename(data / path.name)
        shutil.rmtree(draft)
        sync(data)
        if STAFF not in stores and STAFF.exists_in(data):
            with suppress(Damaged):
                _log_the_restore(data, backup, stores)
    return Restored(stores, owner, former_owner, aside if present else None, set_back)


def _refuse_a_mix_up(owner: Owner | None, present: Owner | None, is_partial: bool) -> None:
    """One table may take another's place. Any other mixture would pay out of a copy of someone else's pools."""
    if owner and present and not owner.is_the_same_as(present) and (is_partial or not (owner.table and present.table)):
        raise Problem(f"That is a backup of {owner}, and the data folder is that of {present}. Nothing was changed.")


@contextmanager
def working_copy(site: Site) -> Iterator[Site]:
    """For a command that would migrate or add to a backup or a read-only card, which must stay as it is."""
    folder = site.folder
    if not (
        folder and os.access(folder, os.R_OK) and ((folder / _CONTENTS).exists() or not os.access(folder, os.W_OK))
    ):
        yield site
        return
    with TemporaryDirectory(prefix="uth-") as scratch, JOURNAL.explained(folder):
        for store in _stores_in(folder):
            _copy(store, folder, Path(scratch))
        yield Site(Path(scratch))


@contextmanager
def scratch_copy(backup: Path, live: Site) -> Iterator[Site]:
    """Of a backup of that site, for a trial."""
    if isinstance(live.location, str):
        with postgres_dump.scratch_database(live.location, backup) as address:
            yield Site(address)
        return
    # Beside the backup, since /tmp may be in memory.
    with JOURNAL.explained(backup), TemporaryDirectory(prefix=".trial-", dir=backup.parent) as folder:
        for store in backup.glob("*.db"):
            shutil.copy(store, folder)
        yield Site(Path(folder).absolute())


def _mark_as_restored(draft: Path, stores: list[Store], backup: Path, data: Path, at: datetime | None) -> str:
    if JOURNAL in stores:
        mark_restored(draft)
    if ARCHIVE in stores:
        drop_waiting_amendments(Site(draft))
    if STAFF in stores:
        _log_the_restore(draft, backup, stores, replaced=data)
    return _suspend(draft, data, at) if LEDGER in stores else ""


def _log_the_restore(folder: Path, backup: Path, stores: list[Store], replaced: Path | None = None) -> None:
    """The log of a staff list that is `replaced` is kept, or a restore would wipe out whatever it had recorded."""
    later = []
    if replaced:
        with suppress(Problem), STAFF.reading(replaced) as sql:
            later = change_log.changes(sql)
    what = f"{backup.resolve().name} was restored: {', '.join(store.name for store in stores)}."
    with closing((roster := Roster.at(folder)).database), roster.logging("restore", what) as db:
        change_log.carry_over(db, later)


def _suspend(draft: Path, data: Path, at: datetime | None) -> str:
    with writing_ledger(Site(draft), at=at) as ledger:
        set_back = ""
        with suppress(Problem), reading_ledger(Site(data)) as replaced:
            set_back = _beyond(replaced, ledger)
        if not ledger.head.exported:
            recovery.suspend(ledger, f"The ledger was restored from a backup. {set_back}".strip())
        if set_back:
            ledger.alert("The ledger was set back", set_back)
    return set_back


def _beyond(replaced: LedgerStore, restored: LedgerStore) -> str:
    stakes = (restored.balance(STAKES) - replaced.balance(STAKES)) // MICRO
    paid = (replaced.balance(WINNINGS) - restored.balance(WINNINGS)) // MICRO
    if replaced.head.ledger != restored.head.ledger or not (stakes or paid):
        return ""
    money = restored.head.currency.format
    return (
        f"The ledger that was set aside had {money(stakes)} more of stakes and {money(paid)} more of payouts than the "
        f"backup, and stood at {recovery.spell_meters(replaced, recovery.point_of(replaced).meters)}."
    )


def _checked_stores(backup: Path, only: Collection[Store]) -> list[Store]:
    if (dump := backup / postgres_dump.DUMP).exists():
        raise Problem(f"That backup is of PostgreSQL. Restore {dump} with pg_restore, as the manual says.")
    if newest := next(iter(backups_in(backup)), None):
        raise Problem(f"{backup} is a folder of backups. Name one of them: the newest is {newest}.")
    stores = _stores_in(backup)
    with JOURNAL.explained(backup):
        listed = (backup / _CONTENTS).read_text().split() if (backup / _CONTENTS).exists() else []
    if listed != [store.filename for store in stores]:
        raise Problem(f"{backup} is not a whole backup: it does not hold what its {_CONTENTS} lists. Use another.")
    if lacking := [store.filename for store in only if store not in stores]:
        raise Problem(f"{backup} has no {lacking[0]}. Check --only.")
    for store in (chosen := [store for store in stores if store in only or not only]):
        try:
            check_store(Site(backup), store)
        except Damaged as damage:
            finding = str(damage).removesuffix(store.restore_advice).removesuffix(REBUILD).strip()
            raise Problem(f"That backup cannot be used, so try an earlier one. {finding}") from None
    return chosen


def _stores_in(folder: Path) -> list[Store]:
    stores = [store for store in STORES if store in stores_at(Site(folder))]
    if not {JOURNAL, LEDGER} & set(stores):
        raise Problem(f"{folder} holds no journal or ledger. Check the path.")
    return stores


def _copy(store: Store, source: Path, target: Path) -> None:
    (path := target / store.filename).touch(mode=0o600)
    with store.reading(source, as_stored=True) as original, closing(sqlite3.connect(path)) as copy:
        original.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")  # One file, which can be read from read-only media.
