"""The virtual rig, whose disk, link and process can be made to fail at will."""

from collections.abc import Iterator
from contextlib import contextmanager

from controller.journal.writer import Journal
from controller.protocol.jackpot import Batch, Reply, Unreachable
from controller.storage.database import StoreFailure
from controller.table.link.opening import open_link
from controller.table.settings import Settings
from hil.rigs.rig import Part
from hil.rigs.virtual import VirtualRig

CRASH_POINTS = ("before the journal commits", "after the journal commits", "before the ledger", "after the ledger")


class Crash(BaseException):
    """The process is gone. Nothing in the product may catch it."""


class FaultyRig(VirtualRig):
    """A table that fails to order.

    `fuse` is a crash point, and how many times it is passed before the crash. `commit_lies` is a failure of the disk
    after it has taken the write.
    """

    def __init__(self) -> None:
        super().__init__(lambda settings: _Link(self, settings))
        self.fuse: tuple[str, int] | None = None
        self.commit_lies = False
        self._called_with: object = None

    def reach(self, point: str) -> None:
        if self.fuse and self.fuse[0] == point:
            self.fuse = (point, self.fuse[1] - 1) if self.fuse[1] else None
            if not self.fuse:
                raise Crash(point)

    def _open_journal(self) -> Journal:
        self._called_with = None
        return _Journal(self)

    def _plug(self, part: Part, plugged_in: bool) -> None:
        if part not in ("jackpot", "journal"):
            super()._plug(part, plugged_in)

    def _is_time_to_call(self) -> bool:
        """Whether to call the ledger: whenever the daemon's steady polling would find anything, and no more often."""
        state = self.table.state
        is_cut = "jackpot" in self.broken
        situation = (state.round.number, state.round.posted, is_cut)
        is_new = situation != self._called_with
        self._called_with = situation
        return is_new or is_cut != state.is_down("jackpot")


class _Journal(Journal):
    def __init__(self, rig: FaultyRig) -> None:
        super().__init__(rig.data, rig.settings.setup)
        self._rig = rig

    @contextmanager
    def transaction(self) -> Iterator[None]:
        rig = self._rig
        with super().transaction():
            yield
            rig.reach("before the journal commits")
            if "journal" in rig.broken:
                raise StoreFailure("database or disk is full")
        rig.reach("after the journal commits")
        if rig.commit_lies:
            rig.commit_lies = False
            raise StoreFailure("disk I/O error")


class _Link:
    def __init__(self, rig: FaultyRig, settings: Settings) -> None:
        self._rig = rig
        self._real = open_link(settings)

    def exchange(self, batch: Batch) -> Reply:
        if "jackpot" in self._rig.broken:
            raise Unreachable("The link is cut.")
        self._rig.reach("before the ledger")
        reply = self._real.exchange(batch)
        self._rig.reach("after the ledger")
        return reply

    def close(self) -> None:
        self._real.close()
