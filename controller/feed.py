"""The latest value of something, for any number of readers. A slow one skips ahead, and holds nobody up."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress
from functools import cached_property
from typing import Generic, TypeVar

from pydantic_core import to_json

ValueT = TypeVar("ValueT")


async def wait_for(event: asyncio.Event, seconds: float) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()


class Edition(Generic[ValueT]):
    def __init__(self, value: ValueT) -> None:
        self.value = value
        self.outdated = asyncio.Event()

    @cached_property
    def json(self) -> bytes:
        return to_json(self.value)


class Feed(Generic[ValueT]):
    def __init__(self, first: ValueT) -> None:
        self._edition = Edition(first)
        self.closed = False

    @property
    def latest(self) -> ValueT:
        return self._edition.value

    def publish(self, value: ValueT) -> None:
        old = self._edition
        self._edition = Edition(value)
        old.outdated.set()

    def close(self) -> None:
        self.closed = True
        self._edition.outdated.set()

    async def follow(self, heartbeat: float) -> AsyncIterator[Edition[ValueT] | None]:
        """Each new edition, and None as a sign of life."""
        shown = None
        while not self.closed:
            if self._edition is shown:
                await wait_for(shown.outdated, heartbeat)
            is_new = self._edition is not shown
            shown = self._edition
            yield shown if is_new else None
