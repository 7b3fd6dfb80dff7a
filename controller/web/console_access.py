"""Who may do what at the console."""

import asyncio
from collections.abc import Callable
from datetime import UTC, datetime
from typing import TypeVar

from fastapi import Request

from controller.game.refusal import NotPermitted
from controller.game.terms import Person, Role
from controller.game.wording import Refusal
from controller.pit.actions import ConsoleActions
from controller.pit.sessions import Sessions
from controller.staff.lockouts import KeyedAt
from controller.staff.roster import Roster
from controller.storage.sql import Database
from controller.web.api import bearer
from controller.web.console_requests import Signed
from controller.web.errors import NotSignedIn, body_of
from controller.web.pin_checks import PinChecks
from controller.web.worker_pool import WorkerPool

READERS = (Role.SUPERVISOR, Role.AUDITOR)

SignedT = TypeVar("SignedT", bound=Signed)


class ConsoleAccess:
    """What all the console's routes share. `on_an_order` tells a lone table to collect it now."""

    def __init__(self, archive: Database, roster: Roster, on_an_order: Callable[[], None] = lambda: None) -> None:
        self._archive = archive
        self.roster = roster
        self.on_an_order = on_an_order
        self.sessions = Sessions(archive, roster)
        self.workers = WorkerPool()
        self.pins = PinChecks(roster, KeyedAt.CONSOLE, KeyedAt.CONSOLE_SESSION)

    async def signed_in(self, request: Request, *roles: Role) -> Person:
        """The person whose session a request has. They must have one of the `roles`, if any is given."""
        if not (person := await asyncio.to_thread(self.sessions.holder_of, bearer(request), datetime.now(UTC))):
            raise NotSignedIn(Refusal.SIGN_IN())
        if roles and person.role not in roles:
            raise NotPermitted(Refusal.FOR_A_SUPERVISOR())
        return person

    async def actions(self, request: Request) -> ConsoleActions:
        return ConsoleActions(self._archive, await self.signed_in(request, Role.SUPERVISOR))

    async def with_a_pin(self, request: Request, model: type[SignedT]) -> tuple[ConsoleActions, SignedT]:
        actions = await self.actions(request)
        asked = await body_of(request, model)
        await self.pins.for_an_approval(actions.supervisor.id, asked.pin)
        return actions, asked
