"""Keeping the second place within seconds of a running table or server.

Run as a program, it makes a backup of the settings file that it is given.
"""

import os
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import structlog

from controller.ops.backup import back_up_whole
from controller.ops.later_entries import LaterEntries, Reaches
from controller.ops.second_place import BehindItsCopy, SecondPlace, open_round_in, refuse_if_behind, send
from controller.ops.settings_files import settings_in
from controller.problem import Problem
from controller.server.settings import ServerSettings
from controller.table.settings import Settings
from controller.upkeep import copy_state
from controller.upkeep.backup_folder import COPIED, backups_in
from controller.upkeep.ownership import is_the_same, owner_of

STEP_SECONDS = 2
# With nothing new to send, this is how soon a stick that was pulled or swapped is noticed.
IDLE_SECONDS = 30
_SECONDS_BETWEEN_FAILED_BACKUPS, _SECONDS_TO_STOP = 60, 10

log = structlog.get_logger()


class RunningCopy:
    """Sends each new entry to the second place.

    It follows the newest backup that has been sent and that the stores go on from, and calls `back_up` if there is
    none. Any newer backup is given each entry too, though it is not sent, so the newest always has the most.
    """

    def __init__(
        self, data: Path, table: str | None, backups: Path, place: SecondPlace, back_up: Callable[[], object]
    ) -> None:
        self._data = data
        self._table = table
        self._backups = backups
        self._place = place
        self._back_up = back_up
        self._has_compared = False
        self._later: LaterEntries | None = None
        self._newer: list[LaterEntries] = []
        self._chosen_from: list[tuple[Path, bool]] = []
        self._sent: Reaches | None = None
        self._backup_failed_at: float | None = None

    def compare(self) -> None:
        """Refuses once if the second place is ahead.

        Nothing is sent until this has passed, or older data would bury the later.
        """
        if not self._has_compared:
            refuse_if_behind(self._data, self._table, self._place)
            self._has_compared = True

    def step(self, even_if_idle: bool = False) -> bool:
        """Sends what is new, and returns whether the second place then has it all. Blocks."""
        try:
            self._step(even_if_idle)
        except (Problem, OSError) as problem:
            if copy_state.note_failure(self._data, str(problem)):
                log.error("copy_failed", cause=str(problem))
            # What comes back may be another stick.
            self._sent = None
            self._has_compared = False
            return False
        return True

    def _step(self, even_if_idle: bool) -> None:
        self.compare()
        later = self._follow()
        reaches = later.add_from(self._data)
        for newer in self._newer:
            newer.add_from(self._data)
        if reaches == self._sent and not even_if_idle:
            return
        if not (later.backup / COPIED).exists() and (number := open_round_in(later.backup, self._data)):
            raise Problem(f"The first backup waits for round {number} to close.")
        copy_state.note_sending(self._data)
        send(later, reaches, self._place)
        copy_state.note_sent(self._data)
        self._sent = reaches

    def _follow(self) -> LaterEntries:
        standing = self._standing()
        if self._later and standing == self._chosen_from and self._later.can_follow(self._data):
            return self._later
        if not (later := self._newest_to_follow()):
            copy_state.note_sending(self._data)
            later = self._new_backup()
        self._later = later
        self._newer = list(self._to_follow(each for each in backups_in(self._backups) if each.name > later.backup.name))
        self._chosen_from = standing
        self._sent = None
        return later

    def _standing(self) -> list[tuple[Path, bool]]:
        """Each backup, and whether it has been sent. One that has not may still be on its way, so it comes last."""
        found = [(backup, (backup / COPIED).exists()) for backup in backups_in(self._backups)]
        return sorted(found, key=lambda each: not each[1])

    def _newest_to_follow(self) -> LaterEntries | None:
        return next(self._to_follow(backup for backup, _ in self._standing()), None)

    def _to_follow(self, backups: Iterable[Path]) -> Iterator[LaterEntries]:
        """Those of the backups that this machine's stores go on from."""
        owner = owner_of(self._data)
        for later in map(LaterEntries, backups):
            with suppress(Problem):
                if is_the_same(later.owner, owner) and later.can_follow(self._data):
                    yield later

    def _new_backup(self) -> LaterEntries:
        failed_at = self._backup_failed_at
        if failed_at is None or time.monotonic() - failed_at > _SECONDS_BETWEEN_FAILED_BACKUPS:
            self._backup_failed_at = time.monotonic()
            self._back_up()
        if not (later := self._newest_to_follow()):
            raise Problem("No backup could be made. Run `uth backup`, and read what it says.")
        self._backup_failed_at = None
        return later


@contextmanager
def copying(config: Path, settings: Settings | ServerSettings) -> Iterator[Callable[[], None]]:
    """Gives a function that starts the copy, to be called once the stores are open. Raises BehindItsCopy."""
    data = settings.site.folder
    address = settings.file.backup.copy_to
    if not (data and address):
        yield lambda: None
        return
    table = settings.file.table.id if isinstance(settings, Settings) else None
    copy = RunningCopy(data, table, settings.backups, SecondPlace(address), lambda: _back_up_aside(config))
    try:
        copy.compare()
    except BehindItsCopy:
        raise
    except Problem as problem:
        log.error("copy_failed", cause=str(problem))
    stopping = threading.Event()
    # A stick that hangs must not keep the program from ending.
    thread = threading.Thread(target=_run, args=(copy, stopping), name="running copy", daemon=True)
    try:
        yield thread.start
    finally:
        stopping.set()
        if thread.is_alive():
            thread.join(_SECONDS_TO_STOP)


def _run(copy: RunningCopy, stopping: threading.Event) -> None:
    """Keeps sending. It goes once more after a stop, so that a clean one leaves nothing unsent."""
    looked_at = time.monotonic()
    is_last = False
    while not is_last:
        is_last = stopping.is_set()
        if is_due := time.monotonic() - looked_at > IDLE_SECONDS:
            looked_at = time.monotonic()
        copy.step(even_if_idle=is_due)
        stopping.wait(STEP_SECONDS)


def _back_up_aside(config: Path) -> None:
    """Makes a backup in another process, since checking one reads every entry."""
    subprocess.run(
        [sys.executable, "-Pm", __name__, config], stdin=subprocess.DEVNULL, capture_output=True, check=False
    )


if __name__ == "__main__":
    os.nice(10)
    back_up_whole(Path(sys.argv[1]), settings_in(Path(sys.argv[1])), None, keep=None)
