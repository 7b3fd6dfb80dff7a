"""The dealer display, the placard, and what the meter page is told."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from fastapi import APIRouter
from pydantic_core import to_json
from starlette.responses import FileResponse, HTMLResponse

from controller.feed import Edition
from controller.game.hands import Category
from controller.game.money import MICRO
from controller.game.rules.printed import judged_on, printed_pay, small_print
from controller.game.terms import spoken
from controller.house.display import DisplaySection
from controller.language import Language, gettext, speaking
from controller.protocol.jackpot import MeterBoard
from controller.table.daemon import Daemon

if TYPE_CHECKING:
    from jinja2 import Template

STATIC = Path(__file__).parent / "static"


@cache
def _placard() -> "Template":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined  # Not worth a table's wait at its start.

    loader = FileSystemLoader(Path(__file__).parent / "templates")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    templates.filters |= {"spoken": spoken, "odds": printed_pay, "judged_on": judged_on}
    templates.globals |= {"_": lambda english, **params: gettext(english).format(**params)}
    return templates.get_template("placard.html")


def with_paytable(display: DisplaySection, language: Language, edition: Edition[MeterBoard]) -> bytes:
    """The board with its paytable in words, as the meter page needs it."""
    jackpot = edition.value.terms.jackpot
    with speaking(language):
        rows = [
            {
                "hand": row.hand_in_words,
                "prize": jackpot.prize_of(row),
                "pool": row.pool,
                "envy": row.envy,
                "is_whole": row.share == MICRO,
            }
            for row in jackpot.rows
        ]
    return to_json(dict(edition.value) | {"paytable": rows, "display": display})


def pages(daemon: Daemon) -> APIRouter:
    router = APIRouter()

    @router.get("/")
    async def display() -> FileResponse:
        return FileResponse(STATIC / "display.html")

    @router.get("/placard")
    async def placard() -> HTMLResponse:
        with speaking(daemon.settings.language):
            page = _placard().render(
                language=daemon.settings.file.display.language,
                view=daemon.screen.view,
                rules=daemon.rules,
                money=daemon.settings.file.currency.format,
                hands=list(reversed(Category)),
                small_print=small_print(daemon.rules, daemon.settings.file.currency.format),
            )
        return HTMLResponse(page)

    return router
