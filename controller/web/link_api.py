"""The routes of a jackpot server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, nullcontext
from typing import Annotated, Any

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.responses import JSONResponse, RedirectResponse

from controller.jackpot.service import JackpotService
from controller.jackpot.settings import ServerSettings
from controller.link.messages import Batch, Board, Reply
from controller.link.remote import EXCHANGE, SCHEMA, STREAM
from controller.storage.lock import sole_writer
from controller.validation import Model
from controller.web.api import as_json
from controller.web.server import address_of, base_app, listen, serving
from controller.web.streams import event_stream

MAX_BATCH_BYTES = 256 * 1024

_Key = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


class Error(Model):
    error: str
    code: str


_ERRORS: dict[int | str, dict[str, Any]] = {
    status: {"model": Error, "description": description}
    for status, description in {
        401: "The key is unknown or revoked.",
        409: "Nothing was applied. `code` is `conflict` for a used id with other content, and otherwise `refused`.",
        422: "The body is not a batch.",
        503: "The ledger is out of reach. Try another instance.",
    }.items()
}
_EVENTS: dict[int | str, dict[str, Any]] = {200: {"model": Board, "content": {"text/event-stream": {}}}}


def build_link_app(service: JackpotService) -> FastAPI:
    app = base_app(service.settings.file.web, service.boards, MAX_BATCH_BYTES, SCHEMA)

    @app.post(EXCHANGE, response_model=Reply, responses=_ERRORS)
    async def exchange(batch: Batch, key: _Key) -> Response:
        """Deliver a table's messages. Each is applied exactly once, however often it is sent."""
        return as_json(await service.exchange(batch, key.credentials if key else ""))

    @app.get(STREAM, responses=_EVENTS)
    async def board() -> Response:
        """Server-sent events: the board whenever it changes, and `alive` each second. It ends if the ledger is lost."""
        return event_stream(service.boards)

    @app.get("/", include_in_schema=False)
    async def home() -> Response:
        return RedirectResponse("/meter")

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> JSONResponse:
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}".encode(errors="replace").decode()
        return JSONResponse({"error": cause[:300], "code": "bad_request"}, 422)

    return app


@asynccontextmanager
async def serving_link(settings: ServerSettings) -> AsyncIterator[tuple[JackpotService, str]]:
    web, folder = settings.file.web, settings.folder
    tls = (folder / web.certificate, folder / web.private_key if web.private_key else None) if web.certificate else None
    data = settings.file.server.data
    with sole_writer(folder / data) if data else nullcontext(), listen(web) as listener:
        service, address = JackpotService(settings), address_of(listener)
        async with serving(service, build_link_app(service), listener, tls):
            yield service, address.replace("http", "https", 1) if tls else address
