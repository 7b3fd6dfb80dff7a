"""Opening a pit's stores for a command that runs beside its program."""

from contextlib import closing
from datetime import UTC, date, datetime

from controller.jackpot.ledger_store import reading_ledger, writing_ledger
from controller.jackpot.schema import LEDGER
from controller.journal.history import table_of
from controller.journal.reader import JournalReader
from controller.journal.schema import JOURNAL
from controller.pit.archive import calendar_at, read_calendar
from controller.pit.pit import Pit
from controller.pit.schema import ARCHIVE
from controller.problem import Problem
from controller.server.pit_endpoint import PitEndpoint
from controller.storage.site import Site
from controller.table.link.round_uploader import RoundUploader


def open_pit(site: Site, last_day: date | None = None) -> Pit:
    """Opens a pit.

    A lone table's archive is first brought up to date from its journal. A linked table has only the days on which it
    dealt alone, and is refused unless `last_day` is one of those.
    """
    folder = site.folder if site.folder and JOURNAL.exists_in(site.folder) else None
    if folder:
        with JOURNAL.reading(folder) as db:
            is_linked = bool((identity := JournalReader(db).identity()) and identity.link)
        if is_linked:
            return _of_its_days_alone(site, last_day)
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


def _of_its_days_alone(site: Site, last_day: date | None) -> Pit:
    if last_day and site.may_have(LEDGER):
        with reading_ledger(site) as ledger:
            (latest,) = ledger.sql.execute("SELECT max(happened) FROM chain").fetchone()
        if last_day <= (calendar := calendar_at(site)).day_of(datetime.fromisoformat(latest)):
            return Pit(site, calendar, is_lone=True)
    raise Problem("This table is linked, so its reports are the jackpot server's. Run this there.")
