"""GPIO through the kernel's character device. gpiod is not thread-safe, so each board makes its own request."""

import errno
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

from controller.validation import Label
from drivers.board import Board, LampBoard, Pull, SetHigh, poll
from drivers.device import DeviceError, Reports
from drivers.header import Header

if TYPE_CHECKING:
    from gpiod import LineRequest

DEVICES = Path("/dev")

# Pi 5; Pi 4; Pi 3 and Zero 2. Chip numbers move between kernels, and labels do not.
_HEADER_LABELS = ("pinctrl-rp1", "pinctrl-bcm2711", "pinctrl-bcm2835")
_REMEDIES = {
    errno.EBUSY: "A GPIO line is in use. Stop the other program, or turn off I2C, SPI or the UART on that pin.",
    errno.EACCES: "GPIO may not be opened. Add the service's user to the gpio group.",
    errno.EINVAL: "The GPIO chip lacks one of these lines. Check the pin numbers.",
}


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except ImportError:
        raise DeviceError("gpiod 2 is not installed. Install the gpiod extra.") from None
    except ValueError:
        raise DeviceError(_REMEDIES[errno.EINVAL]) from None
    except OSError as error:
        raise DeviceError(_REMEDIES.get(error.errno or 0, "The GPIO chip has gone. Check its connection.")) from None


def chips() -> dict[str, Path]:
    """Every GPIO chip, by its label."""
    found = {}
    with _explained():
        from gpiod import Chip

        for path in sorted(DEVICES.glob("gpiochip*")):
            with Chip(str(path)) as chip:
                found[chip.get_info().label] = path
    return found


def chip_path(label: str | None) -> Path:
    """The device of the chip with that label, or with no label of the Pi's header."""
    found = chips()
    if not (paths := [found[each] for each in ((label,) if label else _HEADER_LABELS) if each in found]):
        name = f"GPIO chip {label}" if label else "the Pi's header"
        raise DeviceError(f"Cannot find {name}. Set chip to a label that `uth doctor` lists.")
    return paths[0]


class _Chip(Header):
    driver: Literal["gpiod"]
    chip: Label | None = None

    @property
    def _is_header(self) -> bool:
        return self.chip in (None, *_HEADER_LABELS)

    @property
    def hardware(self) -> str:
        return super().hardware if self._is_header else f"GPIO chip {self.chip}"

    @property
    def available_pins(self) -> Collection[int]:
        return super().available_pins if self._is_header else range(512)

    def terminal(self, pin: int) -> str:
        return super().terminal(pin) if self._is_header else f"line {pin}"

    @contextmanager
    def _request(self, pins: list[int], **settings: Any) -> Iterator["LineRequest"]:
        from gpiod import Chip, LineSettings

        with (
            Chip(str(chip_path(self.chip))) as chip,
            chip.request_lines({tuple(pins): LineSettings(**settings)}, "uth") as lines,
        ):
            yield lines


class GpiodBoard(_Chip, Board):
    pull: Pull = "up"

    def watch(self) -> Reports:
        pins = self.pins
        with _explained():
            from gpiod.line import Bias, Direction, Value

            bias = {"up": Bias.PULL_UP, "down": Bias.PULL_DOWN, "none": Bias.DISABLED}[self.pull]
            with self._request(pins, direction=Direction.INPUT, bias=bias) as lines:
                yield from poll(
                    lambda: frozenset(
                        pin for pin, value in zip(pins, lines.get_values(pins), strict=True) if value is Value.ACTIVE
                    )
                )


class GpiodLamps(_Chip, LampBoard):
    @contextmanager
    def connect(self) -> Iterator[SetHigh]:
        with _explained():
            from gpiod.line import Direction, Value

            dark = Value(int(self.active == "low"))
            with self._request(self.pins, direction=Direction.OUTPUT, output_value=dark) as lines:
                yield lambda high: lines.set_values({pin: Value(int(pin in high)) for pin in self.pins})
