"""Which jackpot controller and which pit a table has."""

from contextlib import suppress
from functools import partial

from controller.clock import Clock, SystemClock
from controller.jackpot.ledger_store import reading_ledger
from controller.jackpot.schema import LEDGER
from controller.journal.writer import Journal
from controller.pit.archive import keep_calendar
from controller.pit.schema import ARCHIVE
from controller.problem import Problem
from controller.protocol.jackpot import JackpotLink
from controller.protocol.pit import PitLink
from controller.server.jackpot_endpoint import EmbeddedJackpot, JackpotEndpoint
from controller.server.pit_endpoint import OwnPit, PitEndpoint
from controller.storage.database import Damaged
from controller.storage.site import Site
from controller.table.link.settings import Membership
from controller.table.settings import Settings


def open_link(settings: Settings, clock: Clock | None = None) -> JackpotLink:
    """A table's way to its ledger: its own, or the server's."""
    file = settings.file
    data = settings.data
    if file.link is None:
        controller = JackpotEndpoint(Site(data).database(LEDGER), clock or SystemClock())
        return EmbeddedJackpot(controller, partial(controller.start, settings.ledger))
    refuse_pools_of_its_own(settings)
    from controller.table.link.remote import RemoteJackpot  # A lone table need not wait for an HTTP client to load.

    return RemoteJackpot(file.link, settings.folder)


def refuse_pools_of_its_own(settings: Settings) -> None:
    """Raises a Problem if a table that is to be linked still has money in a ledger of its own."""
    if LEDGER.exists_in(settings.data):
        with suppress(Damaged), reading_ledger(settings.site) as ledger:
            if ledger.head.exported is None:
                raise Problem(
                    "This table has pools of its own. Remove [link], and move them onto the link with `uth join`."
                )


def open_pit_link(settings: Settings, journal: Journal, clock: Clock | None = None) -> PitLink:
    """A table's way to its archive: its own, or the server's. The journal notes which."""
    file = settings.file
    membership = file.link and Membership(table=file.table.id, link=file.link, folder=str(settings.folder))
    with suppress(Damaged), journal.transaction():
        journal.change_identity(link=membership.model_dump_json() if membership else "")
    if file.link is None:
        keep_calendar(archive := Site(settings.data).database(ARCHIVE), file.pit)
        ledger = JackpotEndpoint(Site(settings.data).database(LEDGER))
        return OwnPit(PitEndpoint(archive, clock or SystemClock()), ledger)
    from controller.table.link.remote import RemotePit

    return RemotePit(file.link, settings.folder)
