"""The demo's rig: a daemon in this process, so that the virtual felt can be served beside its display."""

import asyncio
from collections.abc import Callable, Iterable
from contextlib import suppress

from controller.game.events import Command, TakeTable
from controller.game.refusal import Refused
from controller.game.terms import Person
from controller.game.view.shape import View
from controller.game.wording import Faulted, Refusal
from controller.problem import Problem
from controller.table.daemon import open_daemon
from controller.table.requests import Request, Screen
from hil.rigs.rig import TableSpec
from hil.rigs.sim import WiredRig
from hil.staff import DEALER, RELIEF


class InProcessRig(WiredRig):
    """A table in this process. Set it up on the loop that is to run its `daemon`, and work it from another thread."""

    def __init__(self) -> None:
        super().__init__()
        self.before_a_change: Callable[[], None] = lambda: None
        self.on_a_view: Callable[[View], None] = lambda _: None

    @property
    def dealer_on_call(self) -> Person:
        """The first of the demo's dealers who may still deal."""
        roster = self.daemon.roster
        with suppress(Problem):
            return next((each for each in (DEALER, RELIEF) if roster.standing(each.id)), DEALER)
        return DEALER

    def _has_found_devices(self, view: View) -> bool:
        """Whether the table has finished starting.

        A fault that has a cause may last, as after a restore. A linked table must have had the staff list.
        """
        causes = [notice.phrase.params.get("cause") for notice in view.notices if notice.kind == "fault"]
        is_lost = any(spot.sensor == "lost" for seat in view.felt.seats for spot in seat.spots.values())
        has_staff = any(causes) or self.daemon.roster.members()
        return bool(has_staff) and Faulted.CONNECTING() not in causes and not is_lost

    def _show(self, screen: Screen) -> None:
        self.on_a_view(screen.view)
        super()._show(screen)

    def draw(self, cards: Iterable[str | None]) -> None:
        self.before_a_change()
        super().draw(cards)

    def _send_levels(self) -> None:
        self.before_a_change()
        super()._send_levels()

    def _set_up(self, spec: TableSpec) -> None:
        super()._set_up(spec)
        self.daemon = self._held.enter_context(open_daemon(self.settings))
        self._loop = asyncio.get_running_loop()
        self._gone.clear()
        self._show(self.daemon.screen)
        self._held.callback(asyncio.create_task(self._watch()).cancel)

    def command(self, command: Command, by: Person, approved_by: Person | None = None, step: int | None = None) -> None:
        if isinstance(command, TakeTable):
            self._sign_in(by)
        asking = self._ask(Request(command, by, approved_by, step))
        asyncio.run_coroutine_threadsafe(asking, self._loop).result(self.patience)

    def _sign_in(self, person: Person) -> None:
        """Signs a person in, since the table signs out a dealer who has no session."""
        if not self.daemon.roster.standing(person.id):
            raise Refused(Refusal.WRONG_PIN())
        self.daemon.roster.start_session(person)

    async def _ask(self, request: Request) -> None:
        await self.daemon.ask(request)
        self._show(self.daemon.screen)

    async def _watch(self) -> None:
        async for _ in self.daemon.screens.follow(heartbeat=1):
            self._show(self.daemon.screen)
