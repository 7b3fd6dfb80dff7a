"""Which jackpot controller and which pit a table has."""

from controller.jackpot.books import LEDGER, Books
from controller.jackpot.embedded import EmbeddedJackpot
from controller.journal.writer import Journal
from controller.link.messages import JackpotLink
from controller.link.news import PitLink
from controller.link.settings import Membership
from controller.pit.archive import ARCHIVE
from controller.pit.intake import Intake
from controller.pit.opening import keep_calendar
from controller.problem import Problem
from controller.storage.site import Site
from controller.table.settings import Settings


def open_link(settings: Settings) -> JackpotLink:
    file, data = settings.file, settings.data
    if file.link is None:
        embedded = EmbeddedJackpot(data)
        embedded.controller.start(settings.terms, file.currency, file.pools, file.tax)
        return embedded
    if LEDGER.exists_in(data):
        with LEDGER.reading(data) as sql:
            if Books(sql).head.exported is None:
                raise Problem("This table has pools of its own. Move them onto the link with `uth jackpot export`.")
    from controller.link.remote import RemoteJackpot  # A lone table need not wait for an HTTP client to load.

    return RemoteJackpot(file.link, settings.folder)


def open_pit_link(settings: Settings, journal: Journal) -> PitLink:
    file = settings.file
    if file.link is None:
        journal.note_link("")
        keep_calendar(archive := Site(settings.data).database(ARCHIVE), file.pit)
        return Intake(archive)
    from controller.link.remote import RemotePit

    journal.note_link(Membership(table=file.table.id, link=file.link, folder=str(settings.folder)).model_dump_json())
    return RemotePit(file.link, settings.folder)
