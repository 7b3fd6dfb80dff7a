"""Which jackpot controller a table has."""

from controller.jackpot.books import LEDGER, Books
from controller.jackpot.embedded import EmbeddedJackpot
from controller.link.messages import JackpotLink
from controller.link.remote import RemoteJackpot
from controller.problem import Problem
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
    return RemoteJackpot(file.link, settings.folder)
