"""One instance of a jackpot server: the controller, the staff list that it owns, and the board that it publishes."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager, closing, suppress
from functools import partial
from typing import TypeVar

import structlog

from controller import sign
from controller.clock import Clock, SystemClock
from controller.feed import Feed
from controller.house.fingerprints import release_version
from controller.jackpot.schema import LEDGER
from controller.problem import Problem
from controller.protocol.jackpot import Batch, MeterBoard, Reply, StaffList
from controller.protocol.pit import Upkeep
from controller.server.jackpot_endpoint import JackpotEndpoint, until_started
from controller.server.settings import ServerSettings
from controller.staff.roster import Roster
from controller.staff.schema import STAFF
from controller.storage.database import StoreFailure
from controller.storage.disk import disk_warning
from controller.upkeep.checkup import DailyCheckup

BOARD_SECONDS = 0.4
BOARDS_BETWEEN_STAFF_READS = 4
STALLED_SECONDS, STUCK_SECONDS = 4, 90

AnswerT = TypeVar("AnswerT")

log = structlog.get_logger()


class JackpotServer:
    """One running instance.

    `boards` holds None while the meters cannot be trusted, and `trouble` then says why. It stays up with a damaged
    ledger or staff list, so that the console, `/health` and the tables can say so.
    """

    def __init__(self, settings: ServerSettings, clock: Clock | None = None) -> None:
        self.settings = settings
        self.roster = Roster(settings.database(STAFF))
        self.controller = JackpotEndpoint(settings.database(LEDGER), clock or SystemClock())
        self.trouble: Problem | None = None
        self.sign = sign.SignStatus()
        self.checkup = DailyCheckup(settings.site)
        self.upkeep = Upkeep(version=release_version())
        self._staff: StaffList | None = None
        self._start = until_started(partial(self.controller.start, settings.ledger))
        self.boards = Feed[MeterBoard | None](None)
        self._show(self._read(with_staff=True))
        # The ledger has one writer at a time, so more threads would only queue in a worse order.
        self._writer = ThreadPoolExecutor(1)

    async def exchange(self, batch: Batch, key: str) -> Reply:
        answer = partial(self.answer, batch, key)
        return await asyncio.get_running_loop().run_in_executor(self._writer, self.unless_out_of_reach, answer)

    def unless_out_of_reach(self, call: Callable[[], AnswerT]) -> AnswerT:
        """Makes a call, or fails it at once while the database is away. Otherwise each would wait for that in turn."""
        if type(trouble := self.trouble) is StoreFailure:
            raise StoreFailure(str(trouble))
        return call()

    @property
    def is_stuck(self) -> bool:
        """Whether it has long stopped reading the ledger.

        Every wait for a database has an end, so only a restart can mend this.
        """
        return time.monotonic() - self._read_at > STUCK_SECONDS

    def answer(self, batch: Batch, key: str) -> Reply:
        """Books a batch. It blocks, so call it from a thread."""
        self._start()
        reply = self.controller.exchange(batch, key)
        staff = None if self._staff and batch.staff_digest == self._staff.digest else self._staff
        return reply.model_copy(update={"board": self._marked(reply.board), "staff": staff})

    def stop(self) -> None:
        self.boards.close()

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        with (
            closing(self.controller.database),
            closing(self.roster.database),
            self._writer,
            sign.showing(
                self.settings.file.sign, lambda: self.boards.latest, self.settings.file.display.names, self.sign
            ),
        ):
            stopping = asyncio.Event()
            async with self.checkup.running(), asyncio.TaskGroup() as tasks:
                tasks.create_task(self._publish())
                tasks.create_task(self.settings.upkeep.run(lambda: self.checkup.latest, self._note_upkeep, stopping))
                try:
                    yield
                finally:
                    stopping.set()
                    self.stop()

    def _note_upkeep(self, upkeep: Upkeep) -> None:
        folder = self.settings.site.folder
        least = self.settings.file.disk.warn_below_mb
        low = {"Disk": warning} if folder and (warning := disk_warning(folder, least)) else {}
        self.upkeep = upkeep.model_copy(update={"warnings": upkeep.warnings | low})

    def _marked(self, board: MeterBoard) -> MeterBoard:
        return board.model_copy(update={"generation": f"{board.generation}.{self._staff and self._staff.digest}"})

    async def _publish(self) -> None:
        """Keeps the board current. It reads the ledger rather than its own writes, since other instances write too."""
        while not self.boards.closed:
            for turn in range(BOARDS_BETWEEN_STAFF_READS):
                await asyncio.sleep(BOARD_SECONDS)
                reading = asyncio.ensure_future(asyncio.to_thread(self._read, with_staff=turn == 0))
                if not (await asyncio.wait([reading], timeout=STALLED_SECONDS))[0]:
                    self._show(StoreFailure("The database has stopped answering."))
                self._show(await reading)
                if self.boards.closed:
                    return

    def _read(self, with_staff: bool) -> MeterBoard | Problem:
        with suppress(StoreFailure):
            self._staff = self.roster.for_tables() if with_staff else self._staff
        try:
            self._start()
            return self._marked(self.controller.board())
        except Problem as problem:
            return problem

    def _show(self, found: MeterBoard | Problem) -> None:
        board, trouble = (None, found) if isinstance(found, Problem) else (found, None)
        if trouble and str(trouble) != str(self.trouble):
            log.error("ledger_unreachable", cause=str(trouble))
        self.trouble = trouble
        self._read_at = time.monotonic()
        if board != self.boards.latest:
            self.boards.publish(board)
