"""A daemon in this process, worked from another thread."""

import asyncio
from pathlib import Path

from controller.game.events import Command
from controller.game.terms import Person
from controller.table.daemon import Daemon
from controller.table.requests import Request
from hil.wire_bench import WireBench


class LoopBench(WireBench):
    """Make it on the daemon's loop."""

    def __init__(self, wires: Path, daemon: Daemon) -> None:
        super().__init__(wires, daemon.settings.data)
        self._daemon, self._loop = daemon, asyncio.get_running_loop()
        self._follower = asyncio.create_task(self._follow())

    def close(self) -> None:
        super().close()
        self._follower.cancel()

    def command(self, command: Command, by: Person, approved_by: Person | None = None, step: int | None = None) -> None:
        asking = self._ask(Request(command, by, approved_by, step))
        asyncio.run_coroutine_threadsafe(asking, self._loop).result(self.patience)

    async def _ask(self, request: Request) -> None:
        await self._daemon.ask(request)
        self._show(self._daemon.screen)

    async def _follow(self) -> None:
        async for _ in self._daemon.screens.follow(heartbeat=1):
            self._show(self._daemon.screen)
