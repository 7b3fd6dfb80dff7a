"""The table on a real clock: one loop owns it, and everything that blocks lives in a thread."""

import asyncio
import sqlite3
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, closing, contextmanager, suppress
from dataclasses import replace
from functools import partial

from controller.game.refusal import Refused
from controller.game.rules import Rules
from controller.game.state import Phase
from controller.jackpot.books import LEDGER
from controller.jackpot.embedded import EmbeddedJackpot
from controller.journal.schema import JOURNAL
from controller.journal.writer import Journal
from controller.link.messages import JackpotLink, Message, Reply, Unreachable
from controller.staff.roster import Roster
from controller.storage.lock import sole_writer
from controller.table.clock import SystemClock
from controller.table.counters import Counters
from controller.table.devices import devices_of
from controller.table.requests import Request, Screen
from controller.table.settings import Settings
from controller.table.supervision import notify
from controller.table.table import Table
from drivers.device import watching
from drivers.reports import Report

METER_SECONDS = 0.5
WATCHDOG_SECONDS = 1.0
MOST_REPORTS_WAITING = 1000


class Daemon:
    def __init__(self, settings: Settings, journal: Journal, link: JackpotLink) -> None:
        self.settings, self.roster = settings, Roster(settings.data)
        self._journal, self._link, self._clock = journal, link, SystemClock()
        self._table = Table(settings, journal, self._clock, link.exchange([]).meters)
        self._work, self._post, self._redrawn = asyncio.Event(), asyncio.Event(), asyncio.Event()
        self._room = threading.BoundedSemaphore(MOST_REPORTS_WAITING)
        self._stopping = threading.Event()

    @property
    def screen(self) -> Screen:
        return self._table.screen

    @property
    def rules(self) -> Rules:
        """In force now, with any limits that a supervisor has posted."""
        return (self._table.state.set_aside or self._table.state.round).rules

    @property
    def counters(self) -> Counters:
        """A count of misreads says something about the cards, so it waits for service mode."""
        if self.screen.view.phase is not Phase.SERVICE:
            raise Refused("The counters are shown in service mode only.")
        return self._table.devices.counters

    async def ask(self, request: Request) -> None:
        """Returns once the command is stored. Raises Refused."""
        answer: asyncio.Future[Refused | None] = asyncio.get_running_loop().create_future()
        self._table.request(replace(request, answer=answer.set_result))
        self._work.set()
        if refusal := await asyncio.shield(answer):
            raise refusal

    async def screens(self, heartbeat: float) -> AsyncIterator[Screen | None]:
        """The screen whenever it changes, and None as a sign of life. A slow reader skips to the latest."""
        shown = None
        while not self._stopping.is_set():
            if self.screen is shown:
                await _wait(self._redrawn, heartbeat)
            fresh, shown = self.screen is not shown, self.screen
            yield shown if fresh else None

    def stop(self) -> None:
        """Ends the live streams."""
        self._stopping.set()
        self._redrawn.set()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        devices = devices_of(self.settings.file, lambda: self.screen.view.lamps)
        async with asyncio.TaskGroup() as tasks:
            work, courier = tasks.create_task(self._run()), tasks.create_task(self._carry_messages())
            with watching(devices, partial(self._from_thread, asyncio.get_running_loop())):
                try:
                    yield
                finally:
                    self.stop()
                    self._post.set()
                    await asyncio.wait([courier])
            work.cancel()
        self._table.stop()

    def _from_thread(self, loop: asyncio.AbstractEventLoop, name: str, report: Report) -> None:
        at = self._clock.monotonic()
        self._room.acquire()
        loop.call_soon_threadsafe(self._accept, name, report, at)

    def _accept(self, name: str, report: Report, at: float) -> None:
        self._room.release()
        self._table.devices.report(name, report, at)
        self._work.set()

    async def _run(self) -> None:
        feed_at = 0.0
        while True:
            if self._clock.monotonic() >= feed_at:
                notify("WATCHDOG=1")
                feed_at = self._clock.monotonic() + WATCHDOG_SECONDS
            await _wait(self._work, min(feed_at, self._table.deadline or feed_at) - self._clock.monotonic())
            self._work.clear()
            before = self.screen
            self._table.advance()
            if self.screen is not before:
                self._redrawn.set()
                self._redrawn = asyncio.Event()
                if self._unsent():
                    self._post.set()

    async def _carry_messages(self) -> None:
        while not self._stopping.is_set():
            await _wait(self._post, METER_SECONDS)
            self._post.clear()
            answer: Reply | Unreachable
            try:
                answer = await asyncio.to_thread(self._link.exchange, self._unsent())
            except Unreachable as error:
                answer = error
            self._table.jackpot_answered(answer)
            self._work.set()

    def _unsent(self) -> list[Message]:
        try:
            return self._journal.read.unsent()
        except sqlite3.Error:
            return []


async def _wait(event: asyncio.Event, seconds: float | None) -> None:
    with suppress(TimeoutError):
        async with asyncio.timeout(seconds):
            await event.wait()


@contextmanager
def open_daemon(settings: Settings) -> Iterator[Daemon]:
    setup, data = settings.setup, settings.data
    with sole_writer(data), ExitStack() as stores:
        with JOURNAL.explained(data):
            journal = stores.enter_context(closing(Journal(data, setup)))
            with LEDGER.explained(data):
                link = stores.enter_context(closing(EmbeddedJackpot(data, setup, settings.file.pools)))
            daemon = Daemon(settings, journal, link)
        yield daemon
