"""Keeps other web sites out, and bodies small."""

from collections.abc import Collection
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import Request
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from controller.game.refusal import NotPermitted
from controller.game.wording import Refusal
from controller.house.sections import is_loopback

LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")

_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; frame-ancestors 'self'; base-uri 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}


async def require_privacy(request: Request) -> None:
    """Refuses other machines, but on the listener that [pit.web] sets up. It guards the console and the metrics."""
    if not (request.app.state.is_for_the_pit or (request.client and is_loopback(request.client.host))):
        raise NotPermitted(Refusal.NOT_PRIVATE())


class Guard:
    def __init__(self, app: ASGIApp, names: Collection[str], most_bytes: int) -> None:
        self._most_bytes = most_bytes
        self._app = app
        self._names = {name.lower() for name in (*LOOPBACK_NAMES, *names)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        objection = self._objection(scope["method"], Headers(scope=scope)) if scope["type"] == "http" else None
        app = JSONResponse({"error": objection[1]}, objection[0]) if objection else self._app
        await app(scope, receive, send_with_headers)

    def _objection(self, method: str, headers: Headers) -> tuple[int, str] | None:
        host = headers.get("host", "")
        # A site that points its own name at this machine passes every same-origin check but this one.
        if _name_in(host) not in self._names:
            return 421, "This server does not answer to that name. Add it to web.other_names."
        if headers.get("origin", f"//{host}").partition("//")[2] != host:
            return 403, "Another web site may not use this server."
        followed_a_link = method == "GET" and headers.get("sec-fetch-dest") == "document"
        if headers.get("sec-fetch-site", "none") not in ("same-origin", "none") and not followed_a_link:
            return 403, "Another web site may not use this server."
        if "transfer-encoding" in headers:
            return 411, "Send the body with a Content-Length."
        if int(headers.get("content-length", 0)) > self._most_bytes:
            return 413, f"A request may hold {self._most_bytes // 1024} KiB at most."
        return None


def _name_in(host: str) -> str | None:
    try:
        return urlsplit(f"//{host}").hostname
    except ValueError:
        return None
