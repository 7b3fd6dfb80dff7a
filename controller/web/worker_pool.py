"""Worker processes for the console's reads. A busy thread here would slow the dealer, or every wager."""

import os
import signal
from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar

from anyio import BrokenWorkerProcess, CapacityLimiter, to_process
from pydantic_core import to_json

from controller.storage.database import StoreFailure

IDLE_SECONDS = 300
_AT_ONCE = 2
# Below the dealing, but not the lowest: on a busy machine that gets a seventieth of a core, and a person is waiting.
_NICENESS = 5

ResultT = TypeVar("ResultT")


class WorkerPool:
    def __init__(self) -> None:
        self._slots = CapacityLimiter(_AT_ONCE)

    async def run(self, job: Callable[..., ResultT], *arguments: Any) -> ResultT:
        """A job only reads, so one whose process has just retired is simply given to another."""
        for _ in range(2):
            with suppress(BrokenWorkerProcess, ProcessLookupError):
                return await to_process.run_sync(_work, job, *arguments, limiter=self._slots)
        raise StoreFailure("That could not be worked out. Try again, or ask for a shorter time.")

    async def json(self, job: Callable[..., object], *arguments: Any) -> bytes:
        return await self.run(_as_json, job, *arguments)


def _work(job: Callable[..., ResultT], *arguments: Any) -> ResultT:
    signal.alarm(IDLE_SECONDS)  # It ends this process, so a console that nobody uses costs no memory.
    with suppress(OSError):
        os.setpriority(os.PRIO_PROCESS, 0, _NICENESS)
    return job(*arguments)


def _as_json(job: Callable[..., object], *arguments: Any) -> bytes:
    return to_json(job(*arguments))
