"""What every kind of sensor board has in common."""

import time
from abc import abstractmethod
from collections.abc import Callable, Collection
from typing import Annotated, ClassVar, Literal

from pydantic import Field

from controller.validation import AnyCase, Model, Whole
from drivers.device import Reports
from drivers.reports import Levels, Online

POLL_SECONDS = 0.01

Pin = Annotated[Whole, Field(ge=0)]
SpotName = Literal["ante", "blind", "play", "trips", "jackpot"]


class Board(Model):
    """A board and what is wired to it. `invert` lists the pins whose polarity is the other way round."""

    PINS: ClassVar[Collection[int]]

    active: Annotated[Literal["low", "high"], AnyCase] = "low"
    invert: tuple[Pin, ...] = ()
    debounce_ms: Annotated[Whole, Field(ge=0, le=1000)] = 20
    next: Pin | None = None
    seats: dict[int, dict[SpotName, Pin]] = Field(default_factory=dict)

    @property
    @abstractmethod
    def hardware(self) -> str:
        """Equal for two boards that share their pins."""

    @abstractmethod
    def watch(self) -> Reports:
        """As `Device.watch`. The first report after Online gives every level."""

    @property
    def pins(self) -> list[int]:
        wired = [pin for spots in self.seats.values() for pin in spots.values()]
        return wired if self.next is None else [*wired, self.next]

    def is_active(self, pin: int, levels: Levels) -> bool:
        return (pin in levels.high) ^ (self.active == "low") ^ (pin in self.invert)


def poll(read_high: Callable[[], frozenset[int]]) -> Reports:
    yield Online()
    last = None
    while True:
        high = read_high()
        yield None if high == last else Levels(high)
        last = high
        time.sleep(POLL_SECONDS - time.monotonic() % POLL_SECONDS)
