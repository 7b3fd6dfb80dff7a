"""Copying a table's data while it deals, and putting a copy back."""

import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from controller.jackpot.books import LEDGER
from controller.journal.chain import check_chain
from controller.journal.epochs import begin_epoch
from controller.journal.schema import JOURNAL
from controller.pit.archive import ARCHIVE
from controller.problem import Problem
from controller.staff.roster import STAFF
from controller.storage.database import Store
from controller.storage.lock import sole_writer
from controller.storage.site import Site

# The archive and the ledger are copied first, so that their copies are never ahead of the journal's.
_STORES = (ARCHIVE, LEDGER, JOURNAL, STAFF)
_CONTENTS = "contents.txt"
_BACKUP = "uth-????????T??????.??????Z"


def _now() -> str:
    return f"{datetime.now(UTC):%Y%m%dT%H%M%S.%fZ}"


def back_up(data: Path, folder: Path, keep: int) -> Path:
    """A backup gets its name only once it is whole, checked and on the disk."""
    stores = _stores_in(data)
    draft, backup = folder / f".unfinished-{_now()}", folder / f"uth-{_now()}"
    try:
        draft.mkdir(mode=0o700, parents=True)
        for store in stores:
            _copy(store, data, draft)
        (draft / _CONTENTS).touch(mode=0o600)
        (draft / _CONTENTS).write_text("\n".join(store.filename for store in stores))
        check(draft)
        draft.rename(backup)
        _sync(folder)
        # By name, and never the new one: a clock that went back would make it look the oldest.
        for old in sorted(set(folder.glob(_BACKUP)) - {backup}, reverse=True)[keep - 1 :]:
            shutil.rmtree(old)
    except (OSError, sqlite3.Error) as error:
        raise Problem(
            f"{folder}: the backup failed: {error}. Check the folder, its owner and its free space."
        ) from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)
    return backup


def restore(backup: Path, data: Path, replace: bool) -> Path | None:
    """Returns the folder into which the data that was there has been moved."""
    check(backup)
    if backup.resolve() == data.resolve():
        raise Problem("The backup and the data folder are the same.")
    with sole_writer(data), JOURNAL.explained(data):
        present = [path for store in _STORES for path in data.glob(f"{store.filename}*")]
        if present and not replace:
            raise Problem(f"{data} already holds a table. Add --replace to set that aside and restore over it.")
        draft, aside = data / f".restoring-{_now()}", data / f"replaced-{_now()}"
        draft.mkdir(mode=0o700)
        for store in _stores_in(backup):
            _copy(store, backup, draft)
        if JOURNAL.exists_in(draft):
            begin_epoch(draft)
        for path in present:
            aside.mkdir(mode=0o700, exist_ok=True)
            path.rename(aside / path.name)
        for path in draft.iterdir():
            path.rename(data / path.name)
        draft.rmdir()
        _sync(data)
    return aside if present else None


@contextmanager
def working_copy(site: Site) -> Iterator[Site]:
    """For a command that would migrate or add to a backup, which must stay as it was made."""
    if not (site.folder and os.path.exists(site.folder / _CONTENTS)):  # noqa: PTH110 - Path.exists can raise
        yield site
        return
    with TemporaryDirectory(prefix="uth-") as scratch, JOURNAL.explained(site.folder):
        for store in _stores_in(site.folder):
            _copy(store, site.folder, Path(scratch))
        yield Site(Path(scratch))


def check(folder: Path) -> None:
    stores = _stores_in(folder)
    with JOURNAL.explained(folder):
        listed = (folder / _CONTENTS).read_text().split() if (folder / _CONTENTS).exists() else []
    if listed != [store.filename for store in stores]:
        raise Problem(f"{folder} is not a whole backup: it does not hold what its {_CONTENTS} lists. Use another.")
    for store in stores:
        with store.reading(folder) as db:
            if db.execute("PRAGMA integrity_check").fetchone() != ("ok",):
                raise Problem(f"{folder / store.filename} is damaged. Use another backup.")
            if store is JOURNAL:
                check_chain(db)


def _stores_in(folder: Path) -> list[Store]:
    stores = [store for store in _STORES if store.exists_in(folder)]
    if not {JOURNAL, LEDGER} & set(stores):
        raise Problem(f"{folder} holds no journal or ledger. Check the path.")
    return stores


def _copy(store: Store, source: Path, target: Path) -> None:
    (path := target / store.filename).touch(mode=0o600)
    with store.reading(source) as original, closing(sqlite3.connect(path)) as copy:
        original.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")  # One file, which can be read from read-only media.


def _sync(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
