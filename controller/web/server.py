"""Serves a running table, or a jackpot server."""

import asyncio
import os
import signal
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, contextmanager
from pathlib import Path
from typing import Protocol

import uvicorn
from fastapi import FastAPI
from starlette.responses import FileResponse, Response
from starlette.staticfiles import StaticFiles

from controller.house.service_file import Web
from controller.link.feed import Feed
from controller.link.messages import Board
from controller.problem import Problem
from controller.table.daemon import Daemon
from controller.web.api import Api
from controller.web.errors import answer_errors
from controller.web.guard import Guard
from controller.web.pages import STATIC, pages
from controller.web.streams import event_stream

MAX_COMMAND_BYTES = 16 * 1024
MOST_CONNECTIONS = 4000


class Service(Protocol):
    def running(self) -> AbstractAsyncContextManager[None]: ...
    def stop(self) -> None: ...


def base_app(web: Web, boards: Feed[Board | None], most_bytes: int, openapi_url: str | None = None) -> FastAPI:
    """What a table and a jackpot server both have: the guard, the static files and the meter."""
    app = FastAPI(title="uth-table jackpot link", version="1", openapi_url=openapi_url, docs_url=None, redoc_url=None)
    app.add_middleware(Guard, names=(web.host, *web.other_names), most_bytes=most_bytes)
    answer_errors(app)
    app.mount("/static", StaticFiles(directory=STATIC))

    @app.get("/meter", include_in_schema=not openapi_url)
    async def meter() -> Response:
        return FileResponse(STATIC / "meter.html")

    @app.get("/meter/stream", include_in_schema=not openapi_url)
    async def meter_stream() -> Response:
        return event_stream(boards)

    return app


def build_app(daemon: Daemon) -> FastAPI:
    app = base_app(daemon.settings.file.web, daemon.boards, MAX_COMMAND_BYTES)
    app.include_router(Api(daemon).router)
    app.include_router(pages(daemon))
    return app


def listen(web: Web) -> socket.socket:
    try:
        listener = socket.create_server(
            (web.host, web.port), family=socket.AF_INET6 if ":" in web.host else socket.AF_INET
        )
    except OSError as error:
        cause = os.strerror(error.errno) if error.errno and error.errno > 0 else "no such host"
        raise Problem(f"Cannot listen on {web.host} port {web.port}: {cause}. Choose another port or host.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        """Left to the caller, which must end the live streams before the server can stop."""
        yield


@asynccontextmanager
async def serving(
    service: Service, app: FastAPI, listener: socket.socket, tls: tuple[Path, Path | None] | None = None
) -> AsyncIterator[None]:
    config = uvicorn.Config(
        app,
        log_config=None,
        access_log=False,
        lifespan="off",
        limit_concurrency=MOST_CONNECTIONS,
        timeout_keep_alive=120,
        timeout_graceful_shutdown=2,
        ssl_certfile=tls[0] if tls else None,
        ssl_keyfile=tls[1] if tls else None,
    )
    try:
        config.load()
    except OSError as error:
        raise Problem(f"web.certificate or web.private_key cannot be used: {error}. Check both files.") from None
    server = _Server(config)
    async with service.running():
        web = asyncio.create_task(server.serve([listener]))
        try:
            yield
        finally:
            service.stop()
            server.should_exit = True
            await web


def stop_signal() -> asyncio.Event:
    signalled = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, signalled.set)
    return signalled
