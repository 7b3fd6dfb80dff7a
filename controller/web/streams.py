"""A feed as server-sent events."""

from collections.abc import AsyncIterator, Callable
from typing import Any

from starlette.responses import StreamingResponse

from controller.feed import Edition, Feed

HEARTBEAT_SECONDS = 1.0


def event_stream(
    feed: Feed[Any], render: Callable[[Edition[Any]], bytes] = lambda edition: edition.json
) -> StreamingResponse:
    """Streams a feed. It ends at a None, so that a reader never takes an old value for current."""

    async def frames() -> AsyncIterator[bytes]:
        async for edition in feed.follow(HEARTBEAT_SECONDS):
            if feed.latest is None:
                return
            yield b"data: %s\n\n" % render(edition) if edition else b"event: alive\ndata:\n\n"

    return StreamingResponse(frames(), media_type="text/event-stream")
