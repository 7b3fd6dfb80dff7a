"""Time is passed in, so that the same table and ledger run on a virtual clock."""

import time
from datetime import UTC, datetime
from typing import Protocol


class Clock(Protocol):
    def now(self) -> datetime:
        """For people to read. Most Pis have no battery clock, so it may jump either way."""
        ...

    def monotonic(self) -> float:
        """For intervals."""
        ...


class SystemClock:
    def now(self) -> datetime:
        return datetime.now(UTC)

    def monotonic(self) -> float:
        return time.monotonic()
