"""Opening a pit's stores: by the program that serves them, or by a command beside it."""

from contextlib import closing
from datetime import UTC, datetime

import structlog

from controller.house.calendar import Calendar
from controller.jackpot.books import open_books
from controller.jackpot.schema import LEDGER
from controller.journal.reader import JournalReader
from controller.journal.schema import JOURNAL
from controller.pit.archive import ARCHIVE, insert, read_calendar
from controller.pit.filer import Filer
from controller.pit.history import table_of
from controller.pit.intake import Intake
from controller.pit.pit import Pit
from controller.problem import Problem
from controller.storage.database import StoreFailure
from controller.storage.site import Site
from controller.storage.sql import Database


def keep_calendar(archive: Database, calendar: Calendar) -> None:
    """So that `uth report` needs no settings file to agree with the console. A bad archive stops no play."""
    try:
        with archive.writing() as sql:
            sql.execute("DELETE FROM calendar")
            insert(sql, "calendar", body=calendar.model_dump_json(include=set(Calendar.model_fields)))
    except StoreFailure as failure:
        structlog.get_logger().error("archive_failed", cause=str(failure))


def open_pit(site: Site) -> Pit:
    """A lone table's archive is first brought up to date from its journal."""
    folder = site.folder if site.folder and JOURNAL.exists_in(site.folder) else None
    if folder:
        with JOURNAL.reading(folder) as db:
            if (identity := JournalReader(db).identity()) and identity.link:
                raise Problem("This table is linked, so its reports are the jackpot server's. Run this there.")
    with closing(site.database(LEDGER)) as ledger, open_books(ledger) as books:
        terms = books.head.terms
    with closing(Intake(site.database(ARCHIVE))) as intake:
        with intake.database.writing() as sql:
            calendar = read_calendar(sql)
        if folder:
            filer = Filer(folder, table_of(folder), terms)
            while filer.is_behind:
                filer.call(intake, datetime.now(UTC))
    return Pit(site, calendar, is_lone=bool(folder))
