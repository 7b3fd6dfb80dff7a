"""PINs are slow to check on purpose, so they wait in line."""

import asyncio
from collections.abc import Callable

from controller.game.terms import Person
from controller.staff.lockouts import KeyedAt
from controller.staff.roster import Roster


class PinChecks:
    """The lines in which PINs wait to be checked.

    Anyone can try to sign in, so approvals have a line of their own, which only a signed-in screen can join.
    """

    def __init__(self, roster: Roster, sign_in_at: KeyedAt, approval_at: KeyedAt) -> None:
        self._sign_in_at = sign_in_at
        self._approval_at = approval_at
        self._roster = roster
        self._sign_ins = asyncio.Lock()
        self._approvals = asyncio.Lock()

    async def for_a_sign_in(self, staff_id: str, pin: str) -> Person:
        async with self._sign_ins:
            return await asyncio.to_thread(self._roster.authenticate, staff_id, pin, self._sign_in_at)

    async def in_line(self, change_a_pin: Callable[[], None]) -> None:
        """Changes a PIN in the line for sign-ins, since anyone can try that too."""
        async with self._sign_ins:
            await asyncio.to_thread(change_a_pin)

    async def for_an_approval(self, staff_id: str, pin: str) -> Person:
        async with self._approvals:
            return await asyncio.to_thread(self._roster.authenticate, staff_id, pin, self._approval_at)
