"""Watching what goes wrong slowly on one machine: its disk, its backups and its certificates."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from controller.feed import wait_for
from controller.house.certificates import Certificate
from controller.house.fingerprints import release_version
from controller.house.sections import BackupSection, DiskSection
from controller.pit.pit import Checkup
from controller.problem import Problem
from controller.protocol.pit import BACKUP, CERTIFICATE, SECOND_PLACE, Upkeep
from controller.storage.disk import disk_warning, free_bytes
from controller.upkeep import copy_state
from controller.upkeep.backup_folder import last_made_and_copied

LOOK_SECONDS = 5


@dataclass(frozen=True)
class UpkeepWatch:
    """What to watch on one machine.

    `data` is None for stores in PostgreSQL. A test table is backed up only if its file has a `[backup]`.
    """

    data: Path | None
    disk: DiskSection
    backups: Path
    backup: BackupSection
    certificates: list[Certificate]
    is_live: bool

    def look(self, checkup: Checkup | None = None) -> Upkeep:
        """How the machine stands now. It blocks, so call it from a thread."""
        now = datetime.now(UTC)
        made, copied = last_made_and_copied(self.backups, now)
        warnings = {
            BACKUP: self._backup_warning(made, copied, now),
            SECOND_PLACE: self._second_place_warning(now),
            CERTIFICATE: " ".join(filter(None, (each.warning(now) for each in self.certificates))),
        }
        return Upkeep(
            version=release_version(),
            free_mb=free_bytes(self.data) // 1_000_000 if self.data else None,
            is_disk_low=bool(self.data and disk_warning(self.data, self.disk.warn_below_mb)),
            backed_up_at=made,
            copied_at=copied,
            checked_at=checkup.at if checkup else None,
            is_check_clean=not checkup or checkup.is_clean,
            certificate_expires_at=min(self._expiries(), default=None),
            warnings={subject: text for subject, text in warnings.items() if text},
        )

    async def run(
        self, checkup: Callable[[], Checkup | None], tell: Callable[[Upkeep], None], stopping: asyncio.Event
    ) -> None:
        while not stopping.is_set():
            tell(await asyncio.to_thread(self.look, checkup()))
            await wait_for(stopping, LOOK_SECONDS)

    def _backup_warning(self, made: datetime | None, copied: datetime | None, now: datetime) -> str | None:
        if not (self.backup.warn_after_hours and (self.is_live or self.backup.model_fields_set)):
            return None
        since = now - timedelta(hours=self.backup.warn_after_hours)
        remedy = "Run `uth backup`, and read what it says."
        if not made:
            return f"No backup has been made. {remedy}"
        if made < since:
            return f"The last good backup is from {made:%Y-%m-%d %H:%M} UTC. {remedy}"
        if self.backup.copy_to and (not copied or copied < since):
            return f"No backup {f'since {copied:%Y-%m-%d %H:%M} UTC ' if copied else ''}has left this machine. {remedy}"
        return None

    def _second_place_warning(self, now: datetime) -> str | None:
        if self.backup.copy_to:
            return copy_state.warning(self.data, now) if self.data else None
        if self.is_live and self.backup.warn_after_hours:
            return "There is none, so all that this machine holds would die with its disk. Set backup.copy_to."
        return None

    def _expiries(self) -> Iterator[datetime]:
        for certificate in self.certificates:
            with suppress(Problem):
                yield certificate.validity().expires_at
