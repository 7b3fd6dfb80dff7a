"""The dealer display and the placard."""

from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from fastapi import APIRouter
from starlette.responses import FileResponse, HTMLResponse

from controller.game.hands import Category
from controller.game.money import write_odds
from controller.game.terms import Award, spoken
from controller.table.daemon import Daemon

if TYPE_CHECKING:
    from jinja2 import Template

STATIC = Path(__file__).parent / "static"


@cache
def _placard() -> "Template":
    from jinja2 import Environment, FileSystemLoader, StrictUndefined  # Not worth a table's wait at its start.

    loader = FileSystemLoader(Path(__file__).parent / "templates")
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined)
    templates.filters |= {"spoken": spoken, "odds": write_odds}
    return templates.get_template("placard.html")


def pages(daemon: Daemon) -> APIRouter:
    router = APIRouter()

    @router.get("/")
    async def display() -> FileResponse:
        return FileResponse(STATIC / "display.html")

    @router.get("/placard")
    async def placard() -> HTMLResponse:
        page = _placard().render(
            view=daemon.screen.view,
            rules=daemon.rules,
            money=daemon.settings.file.currency.format,
            hands=list(reversed(Category)),
            awards=list(Award),
        )
        return HTMLResponse(page)

    return router
