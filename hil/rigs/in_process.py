"""The demo's rig: a daemon in this process, so that the virtual felt can be served beside its display."""

import asyncio
from collections.abc import Callable, Iterable

from controller.game.events import Command, TakeTable
from controller.game.terms import Person
from controller.table.daemon import open_daemon
from controller.table.requests import Request
from hil.rigs.rig import TableSpec
from hil.rigs.sim import WiredRig


class InProcessRig(WiredRig):
    """Set it up on the loop that is to run its `daemon`, and work it from another thread."""

    def __init__(self) -> None:
        super().__init__()
        self.before_a_change: Callable[[], None] = lambda: None

    def draw(self, cards: Iterable[str | None]) -> None:
        self.before_a_change()
        super().draw(cards)

    def _send_levels(self) -> None:
        self.before_a_change()
        super()._send_levels()

    def _set_up(self, spec: TableSpec) -> None:
        super()._set_up(spec)
        self.daemon, self._loop = self._held.enter_context(open_daemon(self.settings)), asyncio.get_running_loop()
        self._gone.clear()
        self._show(self.daemon.screen)
        self._held.callback(asyncio.create_task(self._watch()).cancel)

    def command(self, command: Command, by: Person, approved_by: Person | None = None, step: int | None = None) -> None:
        if isinstance(command, TakeTable):
            self._sign_in(by)
        asking = self._ask(Request(command, by, approved_by, step))
        asyncio.run_coroutine_threadsafe(asking, self._loop).result(self.patience)

    def _sign_in(self, person: Person) -> None:
        """A dealer with no session is signed out. A linked table must first have had the staff list."""
        roster = self.daemon.roster
        if self.daemon.settings.file.link:
            self.wait(lambda _: roster.members())
        if roster.members():
            roster.start_session(person)

    async def _ask(self, request: Request) -> None:
        await self.daemon.ask(request)
        self._show(self.daemon.screen)

    async def _watch(self) -> None:
        async for _ in self.daemon.screens.follow(heartbeat=1):
            self._show(self.daemon.screen)
