"""Reading a site's stores through, to find damage before it is needed."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path

from controller.house.tax import Tax
from controller.jackpot.ledger_store import reading_ledger
from controller.jackpot.rebuild import check_ledger
from controller.jackpot.schema import LEDGER
from controller.journal.chain import check_chain
from controller.journal.reader import JournalReader
from controller.journal.schema import JOURNAL
from controller.language import ENGLISH, Language
from controller.pit.archive import check_archive
from controller.pit.schema import ARCHIVE
from controller.problem import Problem
from controller.staff.roster import check_staff
from controller.staff.schema import STAFF
from controller.storage.database import Damaged, Sql, Store
from controller.storage.site import Site
from controller.storage.sql import SqliteDatabase
from controller.upkeep.ownership import missing_stores


def _check_journal(sql: Sql) -> None:
    if isinstance(sql, sqlite3.Connection):
        check_chain(sql)
        JournalReader(sql).recover()


_CHECKS: dict[Store, Callable[[Sql], object]] = {
    JOURNAL: _check_journal,
    LEDGER: check_ledger,
    STAFF: check_staff,
    ARCHIVE: check_archive,
}


def stores_at(site: Site) -> list[Store]:
    return [store for store in _CHECKS if site.may_have(store)]


def check_store(site: Site, store: Store) -> None:
    """Reads one store through. Raises a Problem that names the damage and its remedy."""
    with site.reading(store) as sql:
        _CHECKS[store](sql)
        if site.folder and (finding := _fault_of_the_file(store, sql)):
            raise Damaged(f"{site.folder / store.filename} is damaged ({finding:.80}). {store.restore_advice}")


def _fault_of_the_file(store: Store, sql: Sql) -> str | None:
    if (finding := sql.execute("PRAGMA integrity_check(1)").fetchone()[0]) != "ok":
        return " ".join(finding.split())
    return next((f"the definition of {name} has changed" for name in store.altered_definitions(sql)), None)


def damage_at(site: Site) -> Iterator[tuple[Store, Problem]]:
    for store in stores_at(site):
        try:
            check_store(site, store)
        except Problem as problem:
            yield store, problem
    if site.folder:
        yield from missing_stores(site.folder)


class StaffCheck:
    """Watches the staff list. Nobody can sign in while it is damaged, so that cannot wait for the daily check."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._sound_as_of: tuple[int, int] | None = None

    def damage(self) -> list[str]:
        """What is wrong with the list, if anything.

        It blocks, and reads a sound list again only when its file has changed.
        """
        try:
            stat = (self._folder / STAFF.filename).stat()
        except OSError:
            return []
        if (version := (stat.st_ino, stat.st_ctime_ns)) != self._sound_as_of:
            try:
                # Only a writer can roll back what a power cut left half done.
                with closing(SqliteDatabase(STAFF, self._folder)) as database, database.writing():
                    pass
                check_store(Site(self._folder), STAFF)
            except Problem as problem:
                return [str(problem)]
            self._sound_as_of = version
        return []


def decimals_at(site: Site) -> int | None:
    """The decimals of the currency that a site's data is in, if its journal or its ledger can say."""
    with suppress(Problem):
        if site.folder and JOURNAL.exists_in(site.folder):
            with JOURNAL.reading(site.folder) as db:
                identity = JournalReader(db).identity()
            return identity.decimals if identity else None
        with reading_ledger(site) as ledger:
            return ledger.head.currency.decimals
    return None


def slip_settings_at(site: Site) -> tuple[Tax | None, Language]:
    """The rule for the tax flag, and the language of slips. A linked table's data has the first alone."""
    if site.folder and not LEDGER.exists_in(site.folder):
        with JOURNAL.reading(site.folder) as db:
            return identity.tax if (identity := JournalReader(db).identity()) else None, ENGLISH
    with reading_ledger(site) as ledger:
        return ledger.head.tax, ledger.head.language
