"""What every board of sensors or of lamps has in common."""

import time
from abc import abstractmethod
from collections.abc import Callable, Collection
from contextlib import AbstractContextManager, suppress
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

from controller.validation import AnyCase, Label, Model, Whole
from drivers.device import DeviceError, Reports
from drivers.reports import Levels, Online

POLL_SECONDS = 0.01
LAMP_SECONDS, REFRESH_SECONDS = 0.05, 0.5

Pin = Annotated[Whole, Field(ge=0)]
Polarity = Annotated[Literal["low", "high"], AnyCase]
Pull = Annotated[Literal["up", "down", "none"], AnyCase]
SpotName = Label
SetHigh = Callable[[frozenset[int]], None]


class Hardware(Model):
    @property
    @abstractmethod
    def hardware(self) -> str:
        """What it is, for a person. Two boards that give the same answer share their pins."""

    @property
    @abstractmethod
    def available_pins(self) -> Collection[int]: ...

    @property
    def supply(self) -> dict[str, str]:
        """How it is grounded and powered, for the wiring sheet."""
        return {}

    def terminal(self, pin: int) -> str:
        """A pin as it is marked on the board."""
        return f"pin {pin}"


class Board(Hardware):
    """Sensors. `invert` lists the pins whose polarity is the other way round.

    The switch at `door` is active while the cabinet is shut, so a cut wire reads as an open door.
    """

    active: Polarity = "low"
    invert: tuple[Pin, ...] = ()
    debounce_ms: Annotated[Whole, Field(ge=0, le=1000)] = 20
    next: Pin | None = None
    door: Pin | None = None
    seats: dict[int, dict[SpotName, Pin]] = Field(default_factory=dict)

    @abstractmethod
    def watch(self) -> Reports:
        """Reports the sensors, as `Device.watch` does. The first Levels after Online gives every pin."""

    @property
    def pins(self) -> list[int]:
        wired = [pin for spots in self.seats.values() for pin in spots.values()]
        return [*wired, *(pin for pin in (self.next, self.door) if pin is not None)]

    def is_active_high(self, pin: int) -> bool:
        return (self.active == "high") != (pin in self.invert)

    def is_active(self, pin: int, levels: Levels) -> bool:
        return (pin in levels.high) == self.is_active_high(pin)


class LampBoard(Hardware):
    active: Polarity = "high"
    alert: Pin | None = None
    jackpot: dict[int, Pin] = Field(default_factory=dict)

    @abstractmethod
    def connect(self) -> AbstractContextManager[SetHigh]:
        """Connects, and gives a function that sets the pins. Both raise DeviceError."""

    @property
    def pins(self) -> list[int]:
        return [*self.jackpot.values()] if self.alert is None else [*self.jackpot.values(), self.alert]

    def high_for(self, lit: Collection[int]) -> frozenset[int]:
        return frozenset(pin for pin in self.pins if (pin in lit) == (self.active == "high"))


@dataclass(frozen=True)
class LampDriver:
    """Keeps a board's lamps as `lit` says. It writes even when nothing changes, to notice an unplug."""

    board: LampBoard
    lit: Callable[[], Collection[int]]

    def watch(self) -> Reports:
        with self.board.connect() as set_high:
            shown = None
            refresh_at = 0.0
            try:
                while True:
                    if (high := self.board.high_for(self.lit())) != shown or time.monotonic() >= refresh_at:
                        set_high(shown := high)
                        refresh_at = time.monotonic() + REFRESH_SECONDS
                        yield Online()
                    time.sleep(LAMP_SECONDS)
                    yield None
            finally:
                with suppress(DeviceError, OSError):
                    set_high(self.board.high_for(()))


def poll(read_high: Callable[[], frozenset[int]]) -> Reports:
    yield Online()
    last = None
    while True:
        high = read_high()
        yield None if high == last else Levels(high)
        last = high
        time.sleep(POLL_SECONDS - time.monotonic() % POLL_SECONDS)


def high_bits(bitmap: bytes) -> frozenset[int]:
    """The pins that are high in a bitmap. Bit b of byte n is pin 8n + b."""
    number = int.from_bytes(bitmap, "little")
    return frozenset(pin for pin in range(number.bit_length()) if number >> pin & 1)


def bitmap_of(high: Collection[int], size: int) -> bytes:
    return sum(1 << pin for pin in high).to_bytes(size, "little")
