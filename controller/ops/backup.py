"""Copying a table's data while it deals."""

import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from controller.jackpot.schema import LEDGER
from controller.journal.schema import JOURNAL
from controller.ops import postgres_dump
from controller.ops.settings_files import copy_settings
from controller.pit.schema import ARCHIVE
from controller.problem import Problem
from controller.server.settings import ServerSettings
from controller.staff.schema import STAFF
from controller.storage.database import Damaged, Store
from controller.storage.disk import sync
from controller.storage.site import Site
from controller.table.settings import Settings
from controller.upkeep.backup_folder import CONTENTS, prune, stamp
from controller.upkeep.stores import damage_at, stores_at

# The archive and the ledger are copied first, so that their copies are never ahead of the journal's.
STORES = (ARCHIVE, LEDGER, JOURNAL, STAFF)
KEEP = 14


def back_up(data: Path | str, folder: Path, keep: int | None, add: Callable[[Path], None] = lambda _: None) -> Path:
    """Makes a backup, which gets its name only once it is whole, checked and on the disk.

    `data` is a folder or a PostgreSQL address. `add` puts more in the backup. With no `keep`, none is deleted.
    """
    stores = stores_in(data) if isinstance(data, Path) else []
    draft = folder / f".unfinished-{stamp()}"
    backup = folder / f"uth-{stamp()}"
    try:
        draft.mkdir(mode=0o700, parents=True)
        if isinstance(data, Path):
            _copy_and_check(stores, data, draft)
        else:
            postgres_dump.dump(data, draft)
        add(draft)
        (draft / CONTENTS).touch(mode=0o600)
        (draft / CONTENTS).write_text("\n".join(store.filename for store in stores))
        for path in (*draft.rglob("*"), draft):
            sync(path)
        draft.rename(backup)
        sync(folder)
        if keep:
            prune(backup, keep)
    except (OSError, sqlite3.Error) as error:
        raise Problem(
            f"{folder}: the backup failed: {error}. Check the folder, its owner and its free space."
        ) from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return backup


def back_up_whole(config: Path, settings: Settings | ServerSettings, folder: Path | None, keep: int | None) -> Path:
    """Makes a backup that also has the files that another machine would need in order to take this one's place."""
    return back_up(settings.site.location, folder or settings.backups, keep, partial(copy_settings, config, settings))


def _copy_and_check(stores: list[Store], data: Path, draft: Path) -> None:
    for store in stores:
        copy_store(store, data, draft)
    for _, damage in damage_at(Site(draft)):
        raise Damaged(f"No backup was made. {str(damage).replace(str(draft), str(data))}")


@contextmanager
def working_copy(site: Site) -> Iterator[Site]:
    """The site itself, or a copy if it is a backup or a read-only card, which a command must not migrate or add to."""
    folder = site.folder
    if not (folder and os.access(folder, os.R_OK) and ((folder / CONTENTS).exists() or not os.access(folder, os.W_OK))):
        yield site
        return
    with TemporaryDirectory(prefix="uth-") as scratch, JOURNAL.explained(folder):
        for store in stores_in(folder):
            copy_store(store, folder, Path(scratch))
        yield Site(Path(scratch))


@contextmanager
def scratch_copy(backup: Path, live: Site) -> Iterator[Site]:
    """A copy of a backup of that site, for a trial."""
    if isinstance(live.location, str):
        with postgres_dump.scratch_database(live.location, backup) as address:
            yield Site(address)
        return
    # Beside the backup, since /tmp may be in memory.
    with JOURNAL.explained(backup), TemporaryDirectory(prefix=".trial-", dir=backup.parent) as folder:
        for store in backup.glob("*.db"):
            shutil.copy(store, folder)
        yield Site(Path(folder).absolute())


def stores_in(folder: Path) -> list[Store]:
    stores = [store for store in STORES if store in stores_at(Site(folder))]
    if not {JOURNAL, LEDGER} & set(stores):
        raise Problem(f"{folder} holds no journal or ledger. Check the path.")
    return stores


def copy_store(store: Store, source: Path, target: Path) -> None:
    (path := target / store.filename).touch(mode=0o600)
    with store.reading(source, as_stored=True) as original, closing(sqlite3.connect(path)) as copy:
        original.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")  # One file, which can be read from read-only media.
