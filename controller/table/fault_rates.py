"""How much a device may say before it counts as faulty, and is ignored until it is quiet.

Every report that the game hears is written to the disk, and a sensor's change makes the dealer's commands wait.
"""

import math
from collections import deque
from dataclasses import dataclass

from controller.game.cards import DECK

WINDOW_SECONDS, QUIET_SECONDS = 600.0, 10.0


@dataclass(frozen=True)
class Limit:
    """A limit of `most` in one round and within WINDOW_SECONDS.

    Those within `burst_seconds` of one another count as one.
    """

    most: int
    burst_seconds: float = 0


DAMAGED_RECORDS = Limit(30)
CARDS = Limit(10 * len(DECK))
DROPS = Limit(20)
CHANGES = Limit(60, burst_seconds=0.2)


class Rate:
    """How fast one kind of report is coming. `quiet_at` is set while it is over its limit."""

    def __init__(self, limit: Limit) -> None:
        self._limit = limit
        self._round_number = 0
        self._times = deque[float](maxlen=limit.most)
        self._counted_at = -math.inf
        self.quiet_at: float | None = None

    @property
    def is_over(self) -> bool:
        return self.quiet_at is not None

    def count(self, at: float, round_number: int) -> None:
        if round_number != self._round_number:
            self._round_number = round_number
            self._times.clear()
        if at - self._counted_at >= self._limit.burst_seconds:
            self._counted_at = at
            self._times.append(at)
        if self.is_over or (len(self._times) == self._limit.most and at - self._times[0] < WINDOW_SECONDS):
            self.quiet_at = at + QUIET_SECONDS

    def end_if_quiet(self, now: float) -> bool:
        if self.quiet_at is None or now < self.quiet_at:
            return False
        self.quiet_at = None
        self._times.clear()
        return True
