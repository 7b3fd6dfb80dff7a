"""A virtual bench whose disk, link and process can be made to fail at will."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from controller.journal.writer import Journal
from controller.protocol.jackpot import Batch, Reply, Unreachable
from controller.storage.database import StoreFailure
from controller.table.link.opening import open_link
from controller.table.settings import Settings
from hil.bench import Part
from hil.virtual_bench import VirtualBench

CRASH_POINTS = ("before the journal commits", "after the journal commits", "before the ledger", "after the ledger")


class Crash(BaseException):
    """The process is gone. Nothing in the product may catch it."""


class FaultyBench(VirtualBench):
    """`fuse` is a crash point, and how many times it is passed before the crash. `commit_lies` is a failure of the
    disk after it has taken the write.
    """

    def __init__(self, data: Path, **changes: Mapping[str, Any]) -> None:
        self.fuse: tuple[str, int] | None = None
        self.commit_lies = False
        self._called_with: object = None
        super().__init__(data, lambda settings: _Link(self, settings), **changes)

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
        """Whenever the daemon's steady polling would find anything, and no more often."""
        state, is_cut = self.table.state, "jackpot" in self.broken
        situation = (state.round.number, state.round.posted, is_cut)
        is_new, self._called_with = situation != self._called_with, situation
        return is_new or is_cut != state.is_down("jackpot")


class _Journal(Journal):
    def __init__(self, bench: FaultyBench) -> None:
        super().__init__(bench.data, bench.settings.setup)
        self._bench = bench

    @contextmanager
    def transaction(self) -> Iterator[None]:
        bench = self._bench
        with super().transaction():
            yield
            bench.reach("before the journal commits")
            if "journal" in bench.broken:
                raise StoreFailure("database or disk is full")
        bench.reach("after the journal commits")
        if bench.commit_lies:
            bench.commit_lies = False
            raise StoreFailure("disk I/O error")


class _Link:
    def __init__(self, bench: FaultyBench, settings: Settings) -> None:
        self._bench, self._real = bench, open_link(settings)

    def exchange(self, batch: Batch) -> Reply:
        if "jackpot" in self._bench.broken:
            raise Unreachable("The link is cut.")
        self._bench.reach("before the ledger")
        reply = self._real.exchange(batch)
        self._bench.reach("after the ledger")
        return reply

    def close(self) -> None:
        self._real.close()
