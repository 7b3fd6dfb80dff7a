"""A clock that moves only when it is told to, and an event loop that runs on it."""

import asyncio
import selectors
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any, TypeVarTuple

ArgumentsT = TypeVarTuple("ArgumentsT")


@dataclass
class VirtualClock:
    seconds: float = 0
    boot: datetime = datetime(2030, 1, 1, tzinfo=UTC)

    def now(self) -> datetime:
        return self.boot + timedelta(seconds=self.seconds)

    def monotonic(self) -> float:
        return self.seconds


class _NeverWaits(selectors.SelectSelector):
    def __init__(self, clock: VirtualClock) -> None:
        super().__init__()
        self._clock = clock

    def select(self, timeout: float | None = None) -> list[tuple[selectors.SelectorKey, int]]:
        if timeout is None:
            raise TimeoutError("Nothing more is going to happen.")
        self._clock.seconds += timeout
        return []


class VirtualLoop(asyncio.SelectorEventLoop):
    """An event loop on a virtual clock.

    Work for a thread is done on the loop. It starts after one `lag`, and its result comes after another.
    """

    def __init__(self, lag: Callable[[], float]) -> None:
        self.clock = VirtualClock()
        self._lag = lag
        super().__init__(_NeverWaits(self.clock))

    def time(self) -> float:
        return self.clock.seconds

    def run_for(self, seconds: float) -> None:
        self.call_later(seconds, self.stop)
        self.run_forever()

    def run_in_executor(
        self, executor: Any, func: Callable[[*ArgumentsT], Any], *args: *ArgumentsT
    ) -> asyncio.Future[Any]:
        outcome = self.create_future()

        def finish(settle: Callable[[Any], None], value: object) -> None:
            if not outcome.cancelled():
                settle(value)

        def work() -> None:
            try:
                if not outcome.cancelled():
                    result = func(*args)
                    self.call_later(self._lag(), finish, outcome.set_result, result)
            except Exception as error:
                self.call_later(self._lag(), finish, outcome.set_exception, error)

        self.call_later(self._lag(), work)
        return outcome
