"""Time is passed in, so that the same table and ledger run on a virtual clock."""

import time
from datetime import UTC, datetime
from typing import Protocol


class Clock(Protocol):
    def now(self) -> datetime:
        """The time, for people to read. Most Pis have no battery clock, so it may jump either way."""
        ...

    def monotonic(self) -> float:
        """Seconds that never run backwards, for timing intervals."""
        ...


class SystemClock:
    def now(self) -> datetime:
        return datetime.now(UTC)

    def monotonic(self) -> float:
        return time.monotonic()
