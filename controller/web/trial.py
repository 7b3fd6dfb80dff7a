"""Starting this release on a copy of a machine's data, with no device, link or sign."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager, closing
from dataclasses import dataclass, replace
from typing import NoReturn

import httpx

from controller.clock import SystemClock
from controller.game.play.holds import Hold
from controller.house.sections import SecureWeb, Web
from controller.journal.writer import Journal
from controller.problem import Problem
from controller.protocol.jackpot import Unreachable
from controller.server.jackpot_endpoint import Suspended
from controller.server.settings import ServerSettings
from controller.staff.roster import Roster
from controller.storage.site import Site
from controller.table.daemon import Daemon
from controller.table.link.opening import open_link, open_pit_link
from controller.table.settings import Settings
from controller.upkeep.stores import damage_at
from controller.web.link_api import serving_link
from controller.web.server import serving, table_fronts


def try_out(settings: Settings | ServerSettings, copy: Site) -> None:
    """Starts this release on the copy. Raises a Problem unless it serves its pages and leaves the copy sound."""
    for certificate in settings.certificates:
        certificate.validity()
    asyncio.run(_try_table(settings, copy) if isinstance(settings, Settings) else _try_server(settings, copy))
    for _, damage in damage_at(copy):
        raise damage


class _NoLink:
    def exchange(self, batch: object) -> NoReturn:
        raise Unreachable("A trial has no link.")

    def send(self, update: object) -> NoReturn:
        self.exchange(update)

    def close(self) -> None:
        pass


@dataclass(frozen=True)
class _WithoutDevices:
    daemon: Daemon

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with self.daemon.scheduling():
            yield

    def stop(self) -> None:
        self.daemon.stop()


async def _try_table(live: Settings, copy: Site) -> None:
    table = live.file.table.model_copy(update={"data": str(copy.location)})
    settings = replace(live, file=live.file.model_copy(update={"table": table, "web": Web(port=0), **_unserved(live)}))
    with ExitStack() as stores:
        journal = stores.enter_context(closing(Journal(settings.data, settings.setup, settings.file.currency)))
        is_linked = settings.file.link
        link = _NoLink() if is_linked else stores.enter_context(closing(open_link(settings)))
        pit = _NoLink() if is_linked else stores.enter_context(closing(open_pit_link(settings, journal)))
        stores.callback((roster := Roster.at(settings.data)).database.close)
        daemon = Daemon(settings, journal, link, pit, roster, SystemClock())
        async with serving(_WithoutDevices(daemon), table_fronts(daemon)) as (address,):
            failure = await _first_to_fail(address, "/", "/api/screen", "/placard")
    if failure or (prompt := daemon.screen.view.prompt).hold == Hold.JOURNAL:
        raise Problem(failure or f"{prompt.text}. {prompt.detail}")


async def _try_server(live: ServerSettings, copy: Site) -> None:
    server = live.file.server.model_copy(update={"data" if copy.folder else "database": str(copy.location)})
    changes = {"server": server, "web": SecureWeb(port=0), **_unserved(live)}
    async with serving_link(replace(live, file=live.file.model_copy(update=changes))) as (service, (address,)):
        failure = await _first_to_fail(address, "/pit", "/meter", "/metrics")
    if failure or (service.trouble and not isinstance(service.trouble, Suspended)):
        raise Problem(failure or str(service.trouble))


def _unserved(settings: Settings | ServerSettings) -> dict[str, object]:
    """The changes that leave out the sign and the console's own port, which the running program has."""
    return {"sign": None, "pit": settings.file.pit.model_copy(update={"web": None})}


async def _first_to_fail(address: str, *routes: str) -> str | None:
    async with httpx.AsyncClient(base_url=address, trust_env=False, timeout=600) as http:
        for route in routes:
            if not (answer := await http.get(route)).is_success:
                return f"{route} answers with HTTP {answer.status_code}."
    return None
