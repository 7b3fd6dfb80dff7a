"""The routes of a jackpot server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing, nullcontext
from functools import partial
from typing import Annotated, Any

from anyio import CapacityLimiter, to_thread
from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from starlette.responses import JSONResponse, RedirectResponse

from controller.pit.archive import keep_calendar
from controller.pit.pit import Host, Pit
from controller.pit.schema import ARCHIVE
from controller.protocol import (
    AUTHORITY,
    EXCHANGE,
    JOIN,
    JOIN_DAYS,
    JOIN_PREVIEW,
    PINS,
    ROUND_HASHES,
    SCHEMA,
    STREAM,
    UPDATES,
)
from controller.protocol.jackpot import Batch, MeterBoard, Reply, StaffList
from controller.protocol.joining import Authority, AuthorityQuery, DaysAlone, Joiner, JoinTerms
from controller.protocol.pit import PinChange, PitReply, PitUpdate, RoundHashes, RoundHashQuery
from controller.server.jackpot_server import JackpotServer
from controller.server.join_endpoint import JoinEndpoint
from controller.server.pit_endpoint import PitEndpoint
from controller.server.settings import ServerSettings
from controller.staff.lockouts import KeyedAt
from controller.storage.disk import sole_writer
from controller.validation import Model
from controller.web.api import as_json
from controller.web.console import Console
from controller.web.console_access import ConsoleAccess
from controller.web.console_house import HouseRoutes
from controller.web.event_feed import event_feed
from controller.web.monitoring import server_monitoring
from controller.web.server import base_app, fronts_for, serving
from controller.web.streams import event_stream

MAX_BATCH_BYTES = 256 * 1024
_NO_HISTORY = "The link refuses this table, since its software is too old. A technician upgrades it."

_Key = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


class Error(Model):
    error: str
    code: str


_ERRORS: dict[int | str, dict[str, Any]] = {
    status: {"model": Error, "description": description}
    for status, description in {
        401: "The key is unknown or revoked.",
        409: "Nothing was applied, and `code` is `refused`.",
        422: "The body is not a batch.",
        503: "The ledger is out of reach. Try another instance.",
    }.items()
}
_EVENTS: dict[int | str, dict[str, Any]] = {200: {"model": MeterBoard, "content": {"text/event-stream": {}}}}


# FastAPI warns of a body whose schema is built late.
for _body in (Batch, PitUpdate, RoundHashQuery, PinChange, AuthorityQuery, Joiner, DaysAlone):
    _body.model_config["defer_build"] = False
    _body.model_rebuild()


def _link_app(service: JackpotServer, endpoint: PitEndpoint) -> FastAPI:
    app = base_app(service.settings.file, service.settings.file.web, service.boards, MAX_BATCH_BYTES, SCHEMA)
    one_at_a_time = CapacityLimiter(1)
    _add_joining(app, JoinEndpoint(service.controller, service.roster))

    @app.post(EXCHANGE, response_model=Reply, responses=_ERRORS)
    async def exchange(batch: Batch, key: _Key) -> Response:
        """Deliver a table's messages. Each is applied exactly once, however often it is sent."""
        return as_json(await service.exchange(batch, _bearer(key)))

    @app.post(UPDATES, response_model=PitReply, responses=_ERRORS)
    async def news(update: PitUpdate, key: _Key) -> Response:
        """File a table's status, closed rounds and alerts, and collect the pit's orders."""
        send = partial(endpoint.send_linked, service.controller, update, _bearer(key))
        return as_json(await to_thread.run_sync(service.unless_out_of_reach, send, limiter=one_at_a_time))

    @app.post(ROUND_HASHES, response_model=RoundHashes, responses=_ERRORS)
    def seals(query: RoundHashQuery, key: _Key) -> Response:
        """A page of the hashes that this table has lodged."""
        epoch = service.controller.epoch_of(query.table, _bearer(key))
        return as_json(endpoint.hashes_after(query.after, query.table, epoch))

    @app.post(PINS, response_model=StaffList, responses=_ERRORS)
    def pin(change: PinChange, key: _Key) -> Response:
        """Change someone's PIN, given their present one. The answer is the whole staff list."""
        service.controller.epoch_of(change.table, _bearer(key))
        service.roster.choose_pin(change.id, change.pin, change.new_pin, KeyedAt.MACHINE)
        return as_json(service.roster.for_tables())

    @app.get(STREAM, responses=_EVENTS)
    async def board() -> Response:
        """Server-sent events: the board whenever it changes, and `alive` each second. It ends if the ledger is lost."""
        return event_stream(service.boards)

    @app.get("/", include_in_schema=False)
    async def home() -> Response:
        return RedirectResponse("/meter")

    @app.exception_handler(RequestValidationError)
    async def malformed(_: Request, error: RequestValidationError) -> JSONResponse:
        if [(each["type"], each["loc"]) for each in error.errors()] == [("missing", ("body", "history"))]:
            return JSONResponse({"error": _NO_HISTORY, "code": "refused"}, 409)
        first = error.errors()[0]
        cause = f"{'.'.join(map(str, first['loc']))}: {first['msg']}".encode(errors="replace").decode()
        return JSONResponse({"error": cause[:300], "code": "bad_request"}, 422)

    return app


def _add_joining(app: FastAPI, endpoint: JoinEndpoint) -> None:
    """In place of a key, these take the secret half of a code."""

    @app.post(AUTHORITY, response_model=Authority, responses=_ERRORS)
    def authority(query: AuthorityQuery) -> Response:
        """The CA that a code pins. It needs no secret, since the caller cannot trust this server yet."""
        return as_json(endpoint.authority(query.pin))

    @app.post(JOIN_PREVIEW, response_model=JoinTerms, responses=_ERRORS)
    def preview(joiner: Joiner, secret: _Key) -> Response:
        """Say what joining would do, and change nothing."""
        return as_json(endpoint.preview(joiner, _bearer(secret)))

    @app.post(JOIN_DAYS, response_model=JoinTerms, responses=_ERRORS)
    def days(page: DaysAlone, secret: _Key) -> Response:
        """Take in a page of the days on which the table dealt alone."""
        return as_json(endpoint.take_days(page, _bearer(secret)))

    @app.post(JOIN, response_model=JoinTerms, responses=_ERRORS)
    def join(joiner: Joiner, secret: _Key) -> Response:
        """Take the table's key, staff and pools, and use the code up."""
        return as_json(endpoint.join(joiner, _bearer(secret)))


def _bearer(key: HTTPAuthorizationCredentials | None) -> str:
    return key.credentials if key else ""


@asynccontextmanager
async def serving_link(settings: ServerSettings) -> AsyncIterator[tuple[JackpotServer, list[str]]]:
    site = settings.site
    file = settings.file
    with sole_writer(site.folder) if site.folder else nullcontext(), closing(settings.database(ARCHIVE)) as archive:
        service = JackpotServer(settings)
        pit = Pit(site, file.pit, is_lone=False, currency=file.currency)
        keep_calendar(archive, file.pit)
        access = ConsoleAccess(archive, service.roster)

        def host() -> Host:
            return Host(service.checkup.latest, server=service.upkeep)

        house = HouseRoutes(pit, access, settings.rules, host)
        for_the_pit = [server_monitoring(service, pit), Console(pit, access, host).router, house.router]
        for_the_pit.append(event_feed(pit, service.roster, lambda: service.boards.closed))
        fronts = fronts_for(
            _link_app(service, PitEndpoint(archive)), for_the_pit, file, settings.folder, service.boards
        )
        async with serving(service, fronts) as addresses:
            yield service, addresses
