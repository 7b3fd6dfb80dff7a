"""Which jackpot controller and which pit a table has."""

from contextlib import suppress
from functools import partial

from controller.clock import Clock, SystemClock
from controller.jackpot.books import Books
from controller.jackpot.controller import Controller
from controller.jackpot.embedded import EmbeddedJackpot
from controller.jackpot.schema import LEDGER
from controller.journal.writer import Journal
from controller.link.messages import JackpotLink
from controller.link.news import PitLink
from controller.link.settings import Membership
from controller.pit.archive import ARCHIVE
from controller.pit.intake import Intake
from controller.pit.opening import keep_calendar
from controller.problem import Problem
from controller.storage.database import Damaged
from controller.storage.site import Site
from controller.table.settings import Settings


def open_link(settings: Settings, clock: Clock | None = None) -> JackpotLink:
    file, data = settings.file, settings.data
    if file.link is None:
        controller = Controller(Site(data).database(LEDGER), clock or SystemClock())
        return EmbeddedJackpot(
            controller, partial(controller.start, settings.terms, file.currency, file.pools, file.tax)
        )
    if LEDGER.exists_in(data):
        with suppress(Damaged), LEDGER.reading(data) as sql:
            if Books(sql).head.exported is None:
                raise Problem("This table has pools of its own. Move them onto the link with `uth jackpot export`.")
    from controller.link.remote import RemoteJackpot  # A lone table need not wait for an HTTP client to load.

    return RemoteJackpot(file.link, settings.folder)


def open_pit_link(settings: Settings, journal: Journal, clock: Clock | None = None) -> PitLink:
    file = settings.file
    membership = file.link and Membership(table=file.table.id, link=file.link, folder=str(settings.folder))
    with suppress(Damaged), journal.transaction():
        journal.change_identity(link=membership.model_dump_json() if membership else "")
    if file.link is None:
        keep_calendar(archive := Site(settings.data).database(ARCHIVE), file.pit)
        return Intake(archive, clock or SystemClock())
    from controller.link.remote import RemotePit

    return RemotePit(file.link, settings.folder)
