"""The table on a real clock: one loop owns it, and everything that blocks lives in a thread."""

import asyncio
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, asynccontextmanager, closing, contextmanager, suppress
from dataclasses import replace
from functools import partial

import structlog

from controller import sign
from controller.clock import Clock, SystemClock
from controller.feed import Feed, wait_for
from controller.game.refusal import Refused
from controller.game.round.phases import Phase
from controller.game.rules import Rules
from controller.game.wording import Refusal
from controller.journal.writer import Journal
from controller.protocol.jackpot import Batch, JackpotLink, MeterBoard, Reply, Unreachable
from controller.protocol.pit import PitLink, Upkeep
from controller.staff.roster import Roster
from controller.storage.database import StoreFailure
from controller.storage.disk import disk_warning, sole_writer
from controller.storage.site import Site
from controller.table.counters import Counters, save_counts
from controller.table.devices import devices_of
from controller.table.link.causes import NO_ANSWER
from controller.table.link.opening import open_link, open_pit_link
from controller.table.link.pit_uplink import PitUplink
from controller.table.requests import Request, Screen
from controller.table.service import notify
from controller.table.settings import Settings
from controller.table.table import Table
from controller.table.wiring import DISK, RECORDS
from controller.upkeep.checkup import DailyCheckup
from controller.upkeep.stores import StaffCheck
from drivers.device import watching
from drivers.reports import Report

# A lone table's meters move only with its own wagers, or with a command beside it.
METER_SECONDS, LONE_METER_SECONDS = 0.25, 1.0
SUSPENDED_SECONDS, STALLED_SECONDS = 2.0, 8.0
WATCHDOG_SECONDS = 1.0
STAFF_SECONDS, COUNTS_SECONDS = 2.0, 60.0
MOST_REPORTS_WAITING = 1000

log = structlog.get_logger()


class Daemon:
    """A running table, with its devices and both channels to its server.

    `boards` holds None while the jackpot controller is out of reach.
    """

    def __init__(
        self, settings: Settings, journal: Journal, link: JackpotLink, pit: PitLink, roster: Roster, clock: Clock
    ) -> None:
        self.settings = settings
        self.pit = pit
        self.roster = roster
        self._link = link
        self._clock = clock
        self.table = Table(settings, journal, self._clock, roster.may_deal)
        self.checkup = DailyCheckup(Site(settings.data))
        self.pit_uplink = PitUplink(settings, self.table, pit, self._clock)
        self.screens = Feed(self.table.screen)
        self.boards = Feed[MeterBoard | None](None)
        self._work = asyncio.Event()
        self._post = asyncio.Event()
        self._room = threading.BoundedSemaphore(MOST_REPORTS_WAITING)
        self._staff_digest: str | None = None
        self._staff_damage: list[str] = []
        self._sign = sign.SignStatus()

    @property
    def screen(self) -> Screen:
        return self.table.screen

    @property
    def rules(self) -> Rules:
        """The rules in force now, with any limits that a supervisor has posted."""
        return self.table.state.live_round.rules

    @property
    def counters(self) -> Counters:
        """The devices' counters.

        A count of misreads says something about the cards, so they are given only in service mode.
        """
        if self.screen.view.phase is not Phase.SERVICE:
            raise Refused(Refusal.NOT_IN_SERVICE_MODE())
        return self.table.devices.counters

    @property
    def unsent_messages(self) -> int | None:
        with suppress(StoreFailure), self.table.journal.reading() as journal:
            return journal.count_unsent()
        return None

    async def ask(self, request: Request) -> None:
        """Gives the table a command, and returns once it is stored. Raises Refused."""
        answer: asyncio.Future[Refused | None] = asyncio.get_running_loop().create_future()
        self.table.request(replace(request, answer=answer.set_result))
        self.wake()
        if refusal := await asyncio.shield(answer):
            raise refusal

    def stop(self) -> None:
        """Ends the live streams."""
        self.screens.close()
        self.boards.close()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        file = self.settings.file
        devices = devices_of(file, lambda: self.screen.view.lamps)
        async with self.scheduling(), self.checkup.running(), self._housekeeping():
            with (
                watching(devices, partial(self._from_thread, asyncio.get_running_loop())),
                sign.showing(file.sign, lambda: self.boards.latest, file.display.names, self._sign),
            ):
                yield

    @asynccontextmanager
    async def scheduling(self) -> AsyncIterator[None]:
        """Runs all that needs no device or other process, so that it can run on virtual time too."""
        async with asyncio.TaskGroup() as tasks:
            work = tasks.create_task(self._run())
            jackpot_client = tasks.create_task(self._carry_messages())
            pit_uplink = tasks.create_task(self.pit_uplink.run(lambda: self.screens.closed, self.wake))
            yield
            self.stop()
            self._post.set()
            self.pit_uplink.call_in()
            await asyncio.wait([jackpot_client, pit_uplink])
            work.cancel()
        self.table.stop()

    @asynccontextmanager
    async def _housekeeping(self) -> AsyncIterator[None]:
        stopping = asyncio.Event()
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._check_the_staff_list(stopping))
            tasks.create_task(self._save_the_counts(stopping))
            tasks.create_task(self.settings.upkeep.run(lambda: self.checkup.latest, self._note_upkeep, stopping))
            yield
            stopping.set()

    async def _check_the_staff_list(self, stopping: asyncio.Event) -> None:
        check = StaffCheck(self.settings.data)
        while not stopping.is_set():
            self._staff_damage = await asyncio.to_thread(check.damage)
            await wait_for(stopping, STAFF_SECONDS)

    async def _save_the_counts(self, stopping: asyncio.Event) -> None:
        saved = self.table.devices.public_counts
        is_last = False
        while not is_last:
            await wait_for(stopping, COUNTS_SECONDS)
            is_last = stopping.is_set()
            if (counts := self.table.devices.public_counts) != saved:
                await asyncio.to_thread(save_counts, self.settings.data, saved := counts)

    def _note_upkeep(self, upkeep: Upkeep) -> None:
        self.pit_uplink.upkeep = upkeep.model_copy(update={"devices": self.table.devices.public_counts.totals})

    def wake(self) -> None:
        """Tells the loop that the table has something to do."""
        self._work.set()

    def _from_thread(self, loop: asyncio.AbstractEventLoop, name: str, report: Report) -> None:
        at = self._clock.monotonic()
        self._room.acquire()
        loop.call_soon_threadsafe(self._accept, name, report, at)

    def _accept(self, name: str, report: Report, at: float) -> None:
        self._room.release()
        self.table.devices.report(name, report, at)
        self.wake()

    async def _run(self) -> None:
        feed_at = 0.0
        while True:
            if self._clock.monotonic() >= feed_at:
                notify("WATCHDOG=1")
                feed_at = self._clock.monotonic() + WATCHDOG_SECONDS
                self._note_warnings()
                self.table.check_the_dealer()
            await wait_for(self._work, min(feed_at, self.table.deadline or feed_at) - self._clock.monotonic())
            self._work.clear()
            posted = self.table.journal.messages
            self.table.advance()
            if self.screen is not self.screens.latest:
                self.screens.publish(self.screen)
            if self.table.journal.messages != posted:
                self._post.set()

    def _note_warnings(self) -> None:
        self.table.note_warning(DISK, disk_warning(self.settings.data, self.settings.file.disk.warn_below_mb))
        self.table.note_warning(RECORDS, " ".join(dict.fromkeys(self.checkup.damage + self._staff_damage)) or None)
        self.table.note_warning(sign.SIGN, self._sign.fault)
        self.table.check_the_clock()

    async def _carry_messages(self) -> None:
        """Keeps calling the ledger. It calls once more after a stop, so that a clean one leaves nothing unsent."""
        jackpot_client = self.table.jackpot_client
        is_last = False
        while not is_last:
            is_last = self.screens.closed
            self._post.clear()
            if batch := jackpot_client.batch(self._staff_digest):
                jackpot_client.answered(batch, await self._call_the_ledger(batch))
            self.wake()
            if (board := jackpot_client.board if jackpot_client.is_current else None) != self.boards.latest:
                self._ask_for_rules_if_due(board)
                self.boards.publish(board)
            if not (self.screens.closed or jackpot_client.has_more):
                pace = METER_SECONDS if self.settings.file.link else LONE_METER_SECONDS
                await wait_for(self._post, SUSPENDED_SECONDS if jackpot_client.is_suspended else pace)

    def _ask_for_rules_if_due(self, board: MeterBoard | None) -> None:
        """Has a lone table call its pit when its ledger changes, since a command beside it may have approved rules."""
        before = self.boards.latest
        if board and not self.settings.file.link and board.generation != (before and before.generation):
            self.pit_uplink.call_in()

    async def _call_the_ledger(self, batch: Batch) -> Reply | Unreachable:
        """Makes one call.

        A call can outlast its timeouts, as in looking up a name. The link then counts as down until it ends.
        """

        def count_as_down() -> None:
            self.table.jackpot_client.answered(batch, Unreachable(NO_ANSWER))
            self.boards.publish(None)
            self.wake()

        stalled = asyncio.get_running_loop().call_later(STALLED_SECONDS, count_as_down)
        try:
            return await asyncio.to_thread(self._exchange, batch)
        finally:
            stalled.cancel()

    def _exchange(self, batch: Batch) -> Reply | Unreachable:
        try:
            reply = self._link.exchange(batch)
        except Unreachable as error:
            return error
        try:
            if reply.staff:
                self.roster.cache(reply.staff)
                self._staff_digest = reply.staff.digest
        except StoreFailure as failure:
            log.error("staff_not_cached", cause=str(failure))
        return reply


@contextmanager
def open_daemon(settings: Settings) -> Iterator[Daemon]:
    data = settings.data
    clock = SystemClock()
    with sole_writer(data), ExitStack() as stores:
        journal = stores.enter_context(closing(Journal(data, settings.setup, settings.file.currency)))
        link = stores.enter_context(closing(open_link(settings, clock)))
        pit = stores.enter_context(closing(open_pit_link(settings, journal, clock)))
        roster = Roster.at(data)
        stores.callback(roster.database.close)
        yield Daemon(settings, journal, link, pit, roster, clock)
