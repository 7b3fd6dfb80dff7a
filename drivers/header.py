"""The Pi's 40-pin header, whichever library reaches it."""

from collections.abc import Collection

from drivers.board import Hardware

# From BCM number to position. GPIO 0 and 1 belong to the HAT's EEPROM.
_POSITIONS = dict(
    enumerate((3, 5, 7, 29, 31, 26, 24, 21, 19, 23, 32, 33, 8, 10, 36, 11, 12, 35, 38, 40, 15, 16, 18, 22, 37, 13), 2)
)

HEADER = "the Pi's header"


class Header(Hardware):
    @property
    def hardware(self) -> str:
        return HEADER

    @property
    def available_pins(self) -> Collection[int]:
        return _POSITIONS.keys()

    def terminal(self, pin: int) -> str:
        return f"GPIO{pin}, header pin {_POSITIONS[pin]}"
