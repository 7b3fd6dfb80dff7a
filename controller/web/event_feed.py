"""The feed's routes. They are the same on a lone table and on a jackpot server."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Annotated

from fastapi import APIRouter, Depends, Request, Response
from pydantic import Field
from pydantic_core import to_json
from starlette.responses import StreamingResponse

from controller.pit.event_feed import PAGE, Event, events_after
from controller.pit.pit import Pit
from controller.problem import Problem
from controller.protocol.jackpot import UnknownKey
from controller.staff import feed_keys
from controller.staff.roster import Roster
from controller.storage.database import StoreFailure
from controller.validation import Label, Model
from controller.web.api import bearer
from controller.web.errors import query_of
from controller.web.guard import require_privacy
from controller.web.worker_pool import WorkerPool

POLL_SECONDS = 1.0


class _Reading(Model):
    after: Annotated[str, Field(max_length=100)] | None = None
    table: Label | None = None


def event_feed(pit: Pit, roster: Roster, is_stopping: Callable[[], bool]) -> APIRouter:
    router = APIRouter(prefix="/feed/v1", dependencies=[Depends(require_privacy)])
    workers = WorkerPool()

    async def page(request: Request, cursor: str | None = None) -> tuple[list[Event], str]:
        if not await asyncio.to_thread(feed_keys.is_valid, roster, bearer(request)):
            raise UnknownKey("That key is unknown or revoked. `uth feed key` gives a new one.")
        asked = query_of(request, _Reading)
        return await workers.run(events_after, pit, cursor or asked.after, asked.table)

    @router.get("/events")
    async def events(request: Request) -> Response:
        found, cursor = await page(request)
        return Response(to_json(found), headers={"Cursor": cursor}, media_type="application/cloudevents-batch+json")

    @router.get("/stream")
    async def stream(request: Request) -> Response:
        async def frames(found: list[Event], cursor: str) -> AsyncIterator[bytes]:
            with suppress(Problem):
                while not is_stopping():
                    for event in found:
                        yield b"id: %s\ndata: %s\n\n" % (event["cursor"].encode(), to_json(event))
                    if len(found) < PAGE:
                        yield b"id: %s\nevent: alive\ndata:\n\n" % cursor.encode()
                        await asyncio.sleep(POLL_SECONDS)
                    found, cursor = await page(request, cursor)

        try:
            first = await page(request, request.headers.get("last-event-id"))
        except StoreFailure:
            # A standard client gives up for good at any status but 200. At the end of a stream it tries again.
            return Response(b": The database is out of reach.\n\n", media_type="text/event-stream")
        return StreamingResponse(frames(*first), media_type="text/event-stream")

    return router
