"""The virtual felt's routes. Only the demo adds them, so a real table has none."""

import asyncio
from pathlib import Path

from fastapi import FastAPI, Request, Response
from starlette.responses import FileResponse
from starlette.staticfiles import StaticFiles

from controller.staff.roster import Roster
from controller.web.api import as_json
from controller.web.errors import body_of
from hil.felt.visitor import Act, Visitor

_STATIC = Path(__file__).parent / "static"


def add_felt(app: FastAPI, visitor: Visitor, roster: Roster) -> None:
    app.mount("/felt/static", StaticFiles(directory=_STATIC))

    @app.get("/felt")
    async def page() -> FileResponse:
        return FileResponse(_STATIC / "felt.html")

    @app.get("/felt/scene")
    def scene() -> Response:
        return as_json(visitor.scene())

    @app.post("/felt/session")
    def session() -> dict[str, str]:
        return {"token": roster.start_session(visitor.dealer)}

    @app.post("/felt/act")
    async def act(request: Request) -> Response:
        await asyncio.to_thread(visitor.perform, (await body_of(request, Act)).act)
        return await asyncio.to_thread(scene)
