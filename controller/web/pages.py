"""The dealer display and the placard."""

from pathlib import Path

from fastapi import APIRouter
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from starlette.responses import FileResponse, HTMLResponse

from controller.game.hands import Category
from controller.game.money import write_odds
from controller.game.terms import Award, spoken
from controller.table.daemon import Daemon

STATIC = Path(__file__).parent / "static"

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"), autoescape=True, undefined=StrictUndefined
)
_TEMPLATES.filters |= {"spoken": spoken, "odds": write_odds}


def pages(daemon: Daemon) -> APIRouter:
    router = APIRouter()

    @router.get("/")
    async def display() -> FileResponse:
        return FileResponse(STATIC / "display.html")

    @router.get("/placard")
    async def placard() -> HTMLResponse:
        page = _TEMPLATES.get_template("placard.html").render(
            view=daemon.screen.view,
            rules=daemon.rules,
            money=daemon.settings.file.currency.format,
            hands=list(reversed(Category)),
            awards=list(Award),
        )
        return HTMLResponse(page)

    return router
