"""A feed as server-sent events."""

from collections.abc import AsyncIterator
from typing import Any

from starlette.responses import StreamingResponse

from controller.feed import Feed

HEARTBEAT_SECONDS = 1.0


def event_stream(feed: Feed[Any]) -> StreamingResponse:
    """It ends while the feed holds None, so that a reader never takes an old value for current."""

    async def frames() -> AsyncIterator[bytes]:
        async for edition in feed.follow(HEARTBEAT_SECONDS):
            if feed.latest is None:
                return
            yield b"data: %s\n\n" % edition.json if edition else b"event: alive\ndata:\n\n"

    return StreamingResponse(frames(), media_type="text/event-stream")
