"""Serves a running table."""

import asyncio
import os
import signal
import socket
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager

import uvicorn
from fastapi import FastAPI
from starlette.staticfiles import StaticFiles

from controller.problem import Problem
from controller.table.daemon import Daemon
from controller.table.settings import Web
from controller.web.api import Api
from controller.web.errors import answer_errors
from controller.web.guard import Guard
from controller.web.pages import STATIC, pages


def build_app(daemon: Daemon) -> FastAPI:
    app, web = FastAPI(openapi_url=None), daemon.settings.file.web
    app.add_middleware(Guard, names=(web.host, *web.other_names))
    answer_errors(app)
    app.include_router(Api(daemon).router)
    app.include_router(pages(daemon))
    app.mount("/static", StaticFiles(directory=STATIC))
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
async def serving(daemon: Daemon, app: FastAPI, listener: socket.socket) -> AsyncIterator[None]:
    server = _Server(
        uvicorn.Config(
            app,
            log_config=None,
            access_log=False,
            lifespan="off",
            limit_concurrency=200,
            timeout_graceful_shutdown=2,
        )
    )
    async with daemon.running():
        web = asyncio.create_task(server.serve([listener]))
        try:
            yield
        finally:
            daemon.stop()
            server.should_exit = True
            await web


def stop_signal() -> asyncio.Event:
    signalled = asyncio.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        asyncio.get_running_loop().add_signal_handler(number, signalled.set)
    return signalled
