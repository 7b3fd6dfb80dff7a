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

    @property
    def supply(self) -> dict[str, str]:
        return {
            "ground": "header pin 6, 9, 14, 20, 25, 30, 34 or 39, joined to the ground of all that is wired here",
            "power": "3.3 V from header pin 1 or 17. Never put 5 V on a GPIO pin, and switch a lamp with a transistor",
        }

    def terminal(self, pin: int) -> str:
        return f"GPIO{pin}, header pin {_POSITIONS[pin]}"
