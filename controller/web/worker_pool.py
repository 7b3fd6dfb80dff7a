"""Worker processes for the console's reads. A busy thread here would slow the dealer, or every wager."""

import asyncio
import os
import signal
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any, TypeVar

from anyio import BrokenWorkerProcess, CapacityLimiter, to_process
from pydantic_core import to_json

from controller.storage.database import StoreFailure

IDLE_SECONDS = 300
_AT_ONCE, _MOST_LONG_JOBS = 2, 8
# Below the dealing, but not the lowest: on a busy machine that gets a seventieth of a core, and a person is waiting.
_NICENESS = 5

ResultT = TypeVar("ResultT")


class WorkerPool:
    def __init__(self) -> None:
        self._slots = CapacityLimiter(_AT_ONCE)

    async def run(self, job: Callable[..., ResultT], *arguments: Any) -> ResultT:
        """Runs a job in a worker.

        A job only reads, so one whose process has just retired is simply given to another.
        """
        for _ in range(2):
            with suppress(BrokenWorkerProcess, ProcessLookupError):
                return await to_process.run_sync(_work, job, *arguments, limiter=self._slots)
        raise StoreFailure("That could not be worked out. Try again, or ask for a shorter time.")

    async def json(self, job: Callable[..., object], *arguments: Any) -> bytes:
        return await self.run(_as_json, job, *arguments)


@dataclass
class Progress:
    """How much of a job is done, from 0 to 1. It is kept in a file, since the job runs in another process."""

    path: Path
    _done: float = 0

    def __call__(self, share: float) -> None:
        self._done += share
        with suppress(OSError):
            self.path.write_text(str(min(1, self._done)))

    def read(self) -> float:
        with suppress(OSError, ValueError):
            self._done = float(self.path.read_text())
        return self._done


class LongJobs:
    """Work of minutes, one job at a time. A page asks for its result until that is there."""

    def __init__(self) -> None:
        self._slot = CapacityLimiter(1)
        self._tasks: dict[Hashable, asyncio.Task[Any]] = {}
        self._progress: dict[Hashable, Progress] = {}

    def result(self, name: Hashable, job: Callable[..., ResultT], *arguments: Any) -> ResultT | None:
        """Starts the job of that name if need be. None while it runs. Raises whatever it raised, once.

        The job is given a `Progress` after those arguments.
        """
        if name not in self._tasks:
            if len(self._tasks) >= _MOST_LONG_JOBS:
                self.forget(next(iter(self._tasks)))
            self._tasks[name] = asyncio.create_task(self._run(name, job, *arguments))
        if not (task := self._tasks[name]).done():
            return None
        if task.exception():
            self.forget(name)
        result: ResultT = task.result()
        return result

    def done(self, name: Hashable) -> float:
        return self._progress[name].read() if name in self._progress else 0

    def forget(self, name: Hashable) -> None:
        self._tasks.pop(name).cancel()
        self._progress.pop(name, None)

    async def _run(self, name: Hashable, job: Callable[..., ResultT], *arguments: Any) -> ResultT:
        for _ in range(2):
            with suppress(BrokenWorkerProcess, ProcessLookupError), NamedTemporaryFile(prefix="uth-") as file:
                self._progress[name] = Progress(Path(file.name))
                given = [*arguments, self._progress[name]]
                return await to_process.run_sync(_work_long, job, *given, limiter=self._slot, cancellable=True)
        raise StoreFailure("That could not be worked out. Try again.")


def _work(job: Callable[..., ResultT], *arguments: Any) -> ResultT:
    signal.alarm(IDLE_SECONDS)  # It ends this process, so a console that nobody uses costs no memory.
    _lower_the_priority()
    return job(*arguments)


def _work_long(job: Callable[..., ResultT], *arguments: Any) -> ResultT:
    signal.alarm(0)
    _lower_the_priority()
    try:
        return job(*arguments)
    finally:
        signal.alarm(IDLE_SECONDS)


def _lower_the_priority() -> None:
    with suppress(OSError):
        os.setpriority(os.PRIO_PROCESS, 0, _NICENESS)


def _as_json(job: Callable[..., object], *arguments: Any) -> bytes:
    return to_json(job(*arguments))
