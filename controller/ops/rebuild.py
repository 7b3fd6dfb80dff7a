"""Mending whatever follows from sound entries. The damaged files are kept."""

import shutil
from collections.abc import Iterator
from contextlib import closing, nullcontext
from pathlib import Path

from controller.jackpot import recovery
from controller.jackpot.ledger_store import LedgerStore
from controller.jackpot.rebuild import derive, rebuild
from controller.jackpot.schema import LEDGER
from controller.journal.chain import check_chain
from controller.journal.schema import JOURNAL
from controller.journal.writer import rebuild_checkpoint
from controller.pit.schema import ARCHIVE
from controller.problem import Problem
from controller.storage.database import Damaged, Store
from controller.storage.disk import sole_writer
from controller.storage.site import Site
from controller.upkeep.backup_folder import stamp
from controller.upkeep.ownership import Missing
from controller.upkeep.stores import check_store, damage_at, stores_at


def rebuild_damaged(site: Site) -> Iterator[str]:
    """Rebuilds each damaged store, and says what it does. Raises a Problem at the end if any needs a backup instead."""
    if not stores_at(site):
        raise Problem(f"{site.folder} holds no journal or ledger. Check the path.")
    with sole_writer(site.folder) if site.folder else nullcontext():
        damaged = dict(damage_at(site))
        failures = []
        for store, finding in damaged.items():
            try:
                if isinstance(finding, Missing) or not isinstance(finding, Damaged):
                    raise finding
                yield _mend(site, store)
            except Problem as problem:
                failures.append(f"The {store.name} cannot be rebuilt. {problem}")
    if failures:
        raise Problem("\n".join(failures))
    if not damaged:
        yield "Every store is sound. Nothing was changed."


def _mend(site: Site, store: Store) -> str:
    folder = site.folder
    if store is LEDGER:
        return _mend_ledger(site)
    if folder and store is JOURNAL:
        with JOURNAL.reading(folder) as db:
            check_chain(db)
        kept = _keep_a_copy(folder, store)
        with JOURNAL.explained(folder), closing(JOURNAL.open(folder)) as db:
            db.execute("REINDEX")
        rebuild_checkpoint(folder)
        check_store(site, store)
        return f"The journal's checkpoint and indexes were rebuilt from its entries. {kept}"
    if folder and store is ARCHIVE:
        kept = _keep_a_copy(folder, store)
        for path in folder.glob(f"{store.filename}*"):
            path.unlink()
        return f"The archive was emptied, and the tables will file their rounds again. {kept}"
    raise Problem(store.restore_advice)


def _mend_ledger(site: Site) -> str:
    with site.reading(LEDGER) as sql:
        derive(sql)
    kept = _keep_a_copy(site.folder, LEDGER) if site.folder else ""
    with site.writing(LEDGER) as sql:
        if site.folder:
            sql.execute("REINDEX")
        rebuild(sql)
        meters = recovery.spell_meters(ledger := LedgerStore(sql), ledger.meters)
    check_store(site, LEDGER)
    return f"The ledger was rebuilt from its entries, and stands at {meters}. {kept}".strip()


def _keep_a_copy(folder: Path, store: Store) -> str:
    with store.explained(folder):
        (aside := folder / f"damaged-{stamp()}").mkdir(mode=0o700)
        for path in folder.glob(f"{store.filename}*"):
            shutil.copy2(path, aside)
    return f"The damaged file is kept in {aside}."
