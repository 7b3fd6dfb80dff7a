"""Serves a running table, or a jackpot server."""

import asyncio
import gc
import os
import signal
import socket
import ssl
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractAsyncContextManager, ExitStack, asynccontextmanager, contextmanager, suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import Protocol

import structlog
import uvicorn
from fastapi import APIRouter, FastAPI
from starlette.responses import FileResponse, RedirectResponse, Response
from starlette.staticfiles import StaticFiles

from controller.feed import Feed
from controller.house.certificates import Certificate, served_by
from controller.house.currency import Currency
from controller.house.display import DisplaySection
from controller.house.sections import ConsoleWeb, Web
from controller.pit.pit import Host, Pit
from controller.problem import Problem
from controller.protocol.jackpot import MeterBoard
from controller.server.pit_endpoint import OwnPit
from controller.server.settings import ServerFile
from controller.storage.site import Site
from controller.table.daemon import Daemon
from controller.table.settings import TableFile
from controller.web.api import Api, as_json
from controller.web.console import Console
from controller.web.console_access import ConsoleAccess
from controller.web.console_house import HouseRoutes
from controller.web.errors import answer_errors
from controller.web.event_feed import event_feed
from controller.web.guard import Guard
from controller.web.heap import keep_the_heap_small
from controller.web.monitoring import table_monitoring
from controller.web.pages import STATIC, pages, with_paytable
from controller.web.streams import event_stream

MAX_COMMAND_BYTES = 16 * 1024
MOST_CONNECTIONS = 4000
RENEWAL_SECONDS = 2

log = structlog.get_logger()


class Program(Protocol):
    def running(self) -> AbstractAsyncContextManager[None]: ...
    def stop(self) -> None: ...


def pages_app(
    display: DisplaySection, currency: Currency, web: Web, most_bytes: int, openapi_url: str | None = None
) -> FastAPI:
    """An app with what any page needs: the guard, the static files and the house's words."""
    app = FastAPI(title="uth-table jackpot link", version="1", openapi_url=openapi_url, docs_url=None, redoc_url=None)
    app.add_middleware(Guard, names=(web.host, *web.other_names), most_bytes=most_bytes)
    app.state.is_for_the_pit = isinstance(web, ConsoleWeb)
    answer_errors(app, display.with_money_of(currency))
    app.mount("/static", StaticFiles(directory=STATIC))

    @app.get("/words", include_in_schema=not openapi_url)
    async def words() -> Response:
        return as_json({"display": display, "language": display.language, "words": display.words})

    return app


def base_app(
    file: TableFile | ServerFile,
    web: Web,
    boards: Feed[MeterBoard | None],
    most_bytes: int,
    openapi_url: str | None = None,
) -> FastAPI:
    """An app with what a table and a jackpot server both have: the pages' files and the meter."""
    app = pages_app(file.display, file.currency, web, most_bytes, openapi_url)
    language = file.display.with_money_of(file.currency)

    @app.get("/meter", include_in_schema=not openapi_url)
    async def meter() -> Response:
        return FileResponse(STATIC / "meter.html")

    @app.get("/meter/stream", include_in_schema=not openapi_url)
    async def meter_stream() -> Response:
        return event_stream(boards, partial(with_paytable, file.display, language))

    return app


@dataclass(frozen=True)
class Front:
    """An app, where it listens, and its certificate."""

    app: FastAPI
    web: Web
    certificate: Certificate | None = None


def fronts_for(
    app: FastAPI,
    for_the_pit: list[APIRouter],
    file: TableFile | ServerFile,
    folder: Path,
    boards: Feed[MeterBoard | None],
) -> list[Front]:
    """The main front, and the console's own if other machines are to reach it."""
    fronts = [Front(app, file.web, served_by("web", file.web, folder))]
    if web := file.pit.web:
        own = base_app(file, web, boards, MAX_COMMAND_BYTES)
        fronts.append(Front(own, web, served_by("pit.web", web, folder)))
        own.get("/")(lambda: RedirectResponse("/pit"))
    for front in fronts:
        for router in for_the_pit:
            front.app.include_router(router, include_in_schema=not front.app.openapi_url)
    return fronts


def table_fronts(daemon: Daemon) -> list[Front]:
    settings = daemon.settings
    app = base_app(settings.file, settings.file.web, daemon.boards, MAX_COMMAND_BYTES)
    app.include_router(Api(daemon).router)
    app.include_router(pages(daemon))
    for_the_pit = [table_monitoring(daemon)]
    if isinstance(daemon.pit, OwnPit):
        pit = Pit(Site(settings.data), settings.file.pit, is_lone=True, currency=settings.file.currency)
        access = ConsoleAccess(daemon.pit.archive.database, daemon.roster, daemon.pit_uplink.call_in)

        def host() -> Host:
            return Host(daemon.checkup.latest, daemon.pit_uplink.status())

        for_the_pit += [Console(pit, access, host).router, HouseRoutes(pit, access, settings.rules, host).router]
        for_the_pit.append(event_feed(pit, daemon.roster, lambda: daemon.boards.closed))
    return fronts_for(app, for_the_pit, settings.file, settings.folder, daemon.boards)


def _listen(web: Web) -> socket.socket:
    try:
        listener = socket.create_server(
            (web.host, web.port), family=socket.AF_INET6 if ":" in web.host else socket.AF_INET
        )
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise Problem(f"Cannot listen on {web.host} port {web.port}: {cause}. Choose another port or host.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _address_of(server: uvicorn.Server, listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"{'https' if server.config.is_ssl else 'http'}://{f'[{host}]' if ':' in host else host}:{port}"


class _Server(uvicorn.Server):
    def __init__(self, front: Front) -> None:
        self._certificate = certificate = front.certificate
        if certificate:
            certificate.validity()
        config = uvicorn.Config(
            front.app,
            log_config=None,
            access_log=False,
            lifespan="off",
            proxy_headers=False,
            limit_concurrency=MOST_CONNECTIONS,
            timeout_keep_alive=120,
            timeout_graceful_shutdown=2,
            ssl_certfile=certificate.path if certificate else None,
            ssl_keyfile=certificate.private_key if certificate else None,
        )
        config.load()
        super().__init__(config)

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Leaves signals to the caller, which must end the live streams before the server can stop."""
        yield

    async def take_up_renewals(self) -> None:
        """Serves each renewed certificate as it appears.

        Open connections go on as they are. A new certificate waits until its key fits, and until it is valid.
        """
        served = None
        while (certificate := self._certificate) and (context := self.config.ssl):
            with suppress(Problem, OSError):
                if (found := certificate.path.read_bytes()) != served:
                    starts_at, expires_at = certificate.validity()
                    if starts_at <= datetime.now(UTC) < expires_at:
                        _serve_through(context, certificate)
                        served = found
                        log.info("certificate_loaded", setting=certificate.setting, expires_at=expires_at.isoformat())
            await asyncio.sleep(RENEWAL_SECONDS)


def _serve_through(listening: ssl.SSLContext, certificate: Certificate) -> None:
    """Serves new connections with that certificate.

    A context keeps one for each type of key, so it gets a context of its own.
    """
    certificate.load_into(renewed := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))

    def hand_over(connection: ssl.SSLSocket | ssl.SSLObject, *_: object) -> None:
        connection.context = renewed

    listening.sni_callback = hand_over


@asynccontextmanager
async def serving(service: Program, fronts: list[Front]) -> AsyncIterator[list[str]]:
    """Runs a program and its fronts, and gives the address of each."""
    keep_the_heap_small()
    with ExitStack() as sockets:
        servers = [(_Server(front), sockets.enter_context(_listen(front.web))) for front in fronts]
        async with service.running():
            tasks = [asyncio.create_task(server.serve([listener])) for server, listener in servers]
            renewals = [asyncio.create_task(server.take_up_renewals()) for server, _ in servers]
            gc.freeze()  # Or a full collection would walk every library, and stall the dealer or the link.
            try:
                yield [_address_of(*each) for each in servers]
            finally:
                service.stop()
                for renewal in renewals:
                    renewal.cancel()
                for server, _ in servers:
                    server.should_exit = True
                await asyncio.gather(*tasks)


def stop_signal() -> asyncio.Event:
    signalled = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, signalled.set)
    return signalled
