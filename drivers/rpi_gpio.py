"""The Pi's header through the RPi.GPIO module, from the original package or from rpi-lgpio.

Levels are polled: edge detection fails on kernel 6.6 and later.
"""

import importlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Annotated, Any, Literal

from controller.validation import AnyCase
from drivers.board import Board, poll
from drivers.device import DeviceError, Reports

HEADER = "the Pi's header"
HEADER_PINS = range(2, 28)


@contextmanager
def claim(pins: list[int]) -> Iterator[Any]:
    try:
        gpio = importlib.import_module("RPi.GPIO")
    except ImportError:
        raise DeviceError("RPi.GPIO is not installed. Install the rpi-gpio extra, or rpi-lgpio on a Pi 5.") from None
    except RuntimeError:
        raise DeviceError("RPi.GPIO does not run on this machine. On a Pi 5, install rpi-lgpio instead.") from None
    try:
        gpio.setwarnings(False)
        gpio.setmode(gpio.BCM)
        yield gpio
    except Exception as error:  # rpi-lgpio raises lgpio.error, which has no narrower base.
        raise DeviceError(
            f"GPIO failed ({error}). Check the gpio group, and that nothing else uses the pins."
        ) from None
    finally:
        with suppress(Exception):
            gpio.cleanup(pins)


class RpiGpioBoard(Board):
    PINS = HEADER_PINS

    driver: Literal["rpi-gpio"]
    pull: Annotated[Literal["up", "down", "none"], AnyCase] = "up"

    @property
    def hardware(self) -> str:
        return HEADER

    def watch(self) -> Reports:
        pins = self.pins
        with claim(pins) as gpio:
            pull = {"up": gpio.PUD_UP, "down": gpio.PUD_DOWN, "none": gpio.PUD_OFF}[self.pull]
            gpio.setup(pins, gpio.IN, pull_up_down=pull)
            yield from poll(lambda: frozenset(pin for pin in pins if gpio.input(pin)))
