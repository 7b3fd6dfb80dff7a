"""The server's second place: a stick that is pulled, fills up, is swapped for a stale one, or loses its last bytes."""

import shutil
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from random import Random

from controller.ops.running_copy import RunningCopy
from controller.ops.second_place import BehindItsCopy, Latest, SecondPlace, notes_in
from controller.problem import Problem


class _SimulatedPlace(SecondPlace):
    """A place that copies files as rsync does, but with no process, so that a seed replays.

    `fault` is why it takes none.
    """

    fault = ""

    def receive(self, *paths: Path, but_for: str | None = None) -> None:
        if self.fault:
            raise Problem(self.fault)
        for path in paths:
            for file in [each for each in path.rglob("*") if each.is_file()] if path.is_dir() else [path]:
                copy = Path(self.address, file.relative_to(path.parent))
                if file.suffix != ".db" or not copy.exists():
                    copy.parent.mkdir(parents=True, exist_ok=True)
                    shutil.copy(file, copy)

    def latest(self, data: Path) -> list[Latest]:
        return notes_in(Path(self.address))


class Stick:
    """The stick, and the server's use of it.

    `entries_in` gives a ledger's entries, and `promised` has those that the product last said the stick holds.
    """

    def __init__(
        self, folder: Path, data: Path, back_up: Callable[[Path], object], entries_in: Callable[[Path], set[str]]
    ) -> None:
        self._data = data
        self._back_up = back_up
        self._entries_in = entries_in
        self._backups = folder / "backups"
        self._folder = folder / "stick"
        self._stale = folder / "stale stick"
        self._folder.mkdir(parents=True)
        self._place = _SimulatedPlace(str(self._folder))
        self._copy: RunningCopy | None = None
        self.promised: set[str] = set()

    @property
    def newest(self) -> Path | None:
        """The backup on the stick that is kept up to date."""
        return next((self._folder / note.backup for note in notes_in(self._folder)), None)

    def start(self) -> bool:
        """Does what the server does as it starts. Returns False if it refuses to start, being behind its copy."""
        self._copy = RunningCopy(self._data, None, self._backups, self._place, lambda: self._back_up(self._backups))
        try:
            self._copy.compare()
        except BehindItsCopy:
            return False
        return True

    def copy(self) -> None:
        if self._copy and self._copy.step(even_if_idle=True):
            self.promised = self._entries_in(self._data)

    def upset(self, random: Random, faults: Counter[str]) -> None:
        mishaps = {"filled up": self._fill, "emptied": self._empty, "swapped for a stale one": self._swap}
        mishaps |= {"had its tail torn": lambda: self._tear(self._folder, random)}
        mishaps |= {"was sent a torn tail": lambda: self._tear(self._backups, random)}
        name = random.choice(["emptied", *mishaps])
        faults[f"stick {name}"] += 1
        mishaps[name]()

    def _fill(self) -> None:
        self._place.fault = "No space left on device."

    def _empty(self) -> None:
        self._place.fault = ""

    def _swap(self) -> None:
        if not self._stale.exists():
            shutil.copytree(self._folder, self._stale)
        self._folder.rename(between := self._folder.with_name("between"))
        self._stale.rename(self._folder)
        between.rename(self._stale)
        self.promised = set()

    def _tear(self, folder: Path, random: Random) -> None:
        for file in sorted(folder.glob("uth-*/since/*"))[-1:]:
            file.write_bytes(file.read_bytes()[: -random.randrange(1, 400)])
            self.promised = set()
