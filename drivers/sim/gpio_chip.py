"""A GPIO chip in place of gpiod's, for machines whose kernel has no gpio-sim. The settings are gpiod's own."""

import errno
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

from gpiod import LineSettings
from gpiod.line import Direction, Value


class SimulatedChip:
    """A chip that comes back from each unplug under a new number, as a real one may."""

    def __init__(self, folder: Path, label: str = "pinctrl-rp1") -> None:
        self.label = label
        self.claimed: dict[int, LineSettings] = {}
        self.driven_high: frozenset[int] = frozenset()
        self._folder = folder
        self._number = 3
        self._high: Collection[int] = ()
        self.plug_in()

    def plug_in(self) -> None:
        self._number += 1
        self._node = self._folder / f"gpiochip{self._number}"
        self._node.touch()

    def unplug(self) -> None:
        self._node.unlink(missing_ok=True)
        self.driven_high = frozenset()

    def set_high(self, pins: Collection[int]) -> None:
        self._high = pins

    @contextmanager
    def installed(self) -> Iterator[None]:
        with (
            patch("gpiod.Chip", lambda _: nullcontext(self)),
            patch("drivers.gpiod_lines.DEVICES", self._folder),
        ):
            yield

    def get_info(self) -> SimpleNamespace:
        return SimpleNamespace(label=self.label)

    @contextmanager
    def request_lines(self, config: Mapping[tuple[int, ...], LineSettings], _: str) -> Iterator[SimpleNamespace]:
        wanted = {pin: settings for pins, settings in config.items() for pin in pins}
        node = self._node
        if wanted.keys() & self.claimed.keys():
            raise OSError(errno.EBUSY, "Device or resource busy")

        def require(direction: Direction, pins: Collection[int]) -> None:
            if not node.exists():
                raise OSError(errno.ENODEV, "No such device")
            if any(wanted[pin].direction is not direction for pin in pins):
                raise OSError(errno.EPERM, "Operation not permitted")

        def get_values(pins: Collection[int]) -> list[Value]:
            require(Direction.INPUT, pins)
            return [Value(int(pin in self._high)) for pin in pins]

        def set_values(values: Mapping[int, Value]) -> None:
            require(Direction.OUTPUT, values)
            self.driven_high = frozenset(pin for pin, value in values.items() if value is Value.ACTIVE)

        self.claimed |= wanted
        try:
            yield SimpleNamespace(get_values=get_values, set_values=set_values)
        finally:
            for pin in wanted:
                del self.claimed[pin]
