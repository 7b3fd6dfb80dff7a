"""The daily check: it reads every store through, and audits the ledger against the filed rounds.

Run as a program, it takes a site on standard input, rests three quarters of the time, and prints its report.
"""

import asyncio
import os
import signal
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path

import structlog

from controller.jackpot.ledger_store import reading_ledger
from controller.jackpot.schema import LEDGER
from controller.pit.audit import Audit, audit
from controller.pit.pit import Checkup
from controller.pit.schema import ARCHIVE
from controller.storage.database import Damaged
from controller.storage.site import Site
from controller.upkeep.stores import damage_at, stores_at

FIRST_SECONDS = 60
DAILY_SECONDS = 24 * 3600
RETRY_SECONDS = 600
_WORK_SECONDS, _REST_SECONDS = 0.02, 0.06
_MOST_LISTED = 20

log = structlog.get_logger()


def audit_at(site: Site) -> Audit:
    with site.reading(ARCHIVE) as archive:
        archive.execute("SELECT 1 FROM filings LIMIT 1").fetchall()
        with reading_ledger(site) as ledger:
            return audit(ledger, archive)


def check_up(site: Site) -> Checkup:
    damage = dict(damage_at(site))
    found = None
    if {LEDGER, ARCHIVE} <= set(stores_at(site)) - damage.keys():
        found = audit_at(site)
    return Checkup(
        at=datetime.now(UTC),
        damage=list(map(str, damage.values())),
        differences=found.differences[:_MOST_LISTED] if found else [],
        rounds=found.rounds if found else None,
        audit=list(found.lines(_MOST_LISTED)) if found else [],
        was_hindered=not all(isinstance(each, Damaged) for each in damage.values()),
    )


class DailyCheckup:
    """Runs the check each day.

    `latest` is None until the first has ended. One that finds a fault is repeated soon, to see it mended.
    """

    def __init__(self, site: Site) -> None:
        self._site = site
        self.latest: Checkup | None = None

    @property
    def damage(self) -> list[str]:
        return self.latest.damage if self.latest else []

    @property
    def differences(self) -> list[str]:
        found = self.latest.differences if self.latest else []
        return [f"The audit fails. {first} `uth jackpot audit` lists every difference." for first in found[:1]]

    @asynccontextmanager
    async def running(self) -> AsyncIterator[None]:
        async with asyncio.TaskGroup() as tasks:
            checking = tasks.create_task(self._run())
            yield
            checking.cancel()

    async def _run(self) -> None:
        await asyncio.sleep(FIRST_SECONDS)
        was_hindered = False
        while True:
            found = await self._in_another_process()
            if was_hindered or not found.was_hindered:
                self.latest = found
            if not found.is_clean:
                log.error("checkup_failed", problems=found.damage + found.differences)
            was_hindered = found.was_hindered
            await asyncio.sleep(DAILY_SECONDS if found.is_clean else RETRY_SECONDS)

    async def _in_another_process(self) -> Checkup:
        pipe = asyncio.subprocess.PIPE
        where = "folder" if self._site.folder else "database"
        with suppress(OSError, ValueError):
            worker = await asyncio.create_subprocess_exec(
                sys.executable, "-Pm", __name__, where, stdin=pipe, stdout=pipe
            )
            try:
                os.setpriority(os.PRIO_PROCESS, worker.pid, 19)
                # An address may hold a password, so it stays out of the list of processes.
                report, _ = await worker.communicate(str(self._site.location).encode())
                return Checkup.model_validate_json(report)
            finally:
                if worker.returncode is None:
                    worker.kill()
                    await worker.wait()
        unfinished = "The daily check did not finish. Run `uth doctor`, and read the log."
        return Checkup(at=datetime.now(UTC), damage=[unfinished], was_hindered=True)


def _main() -> None:
    signal.signal(signal.SIGPROF, lambda *_: time.sleep(_REST_SECONDS))
    signal.setitimer(signal.ITIMER_PROF, _WORK_SECONDS, _WORK_SECONDS)
    location = sys.stdin.read()
    print(check_up(Site(Path(location) if sys.argv[1] == "folder" else location)).model_dump_json())
    signal.setitimer(signal.ITIMER_PROF, 0)


if __name__ == "__main__":
    _main()
