"""Opening a pit's stores for a command that runs beside its program."""

from contextlib import closing
from datetime import UTC, datetime

from controller.jackpot.ledger_store import writing_ledger
from controller.journal.history import table_of
from controller.journal.reader import JournalReader
from controller.journal.schema import JOURNAL
from controller.pit.archive import read_calendar
from controller.pit.pit import Pit
from controller.pit.schema import ARCHIVE
from controller.problem import Problem
from controller.server.pit_endpoint import PitEndpoint
from controller.storage.site import Site
from controller.table.link.round_uploader import RoundUploader


def open_pit(site: Site) -> Pit:
    """A lone table's archive is first brought up to date from its journal."""
    folder = site.folder if site.folder and JOURNAL.exists_in(site.folder) else None
    if folder:
        with JOURNAL.reading(folder) as db:
            if (identity := JournalReader(db).identity()) and identity.link:
                raise Problem("This table is linked, so its reports are the jackpot server's. Run this there.")
    with writing_ledger(site) as ledger:
        terms = ledger.head.terms
    with closing(PitEndpoint(site.database(ARCHIVE))) as endpoint:
        with endpoint.database.writing() as sql:
            calendar = read_calendar(sql)
        if folder:
            uploader = RoundUploader(folder, table_of(folder), terms)
            while uploader.is_behind:
                uploader.call(endpoint, datetime.now(UTC))
    return Pit(site, calendar, is_lone=bool(folder))
