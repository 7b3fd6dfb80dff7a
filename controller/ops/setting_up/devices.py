"""The devices that are attached, and how one is named to `uth init`.

A device is written as its driver and then any keys of its section, as in `modbus port=/dev/ttyUSB0 unit=2`. A board may
also have `pins`, which are those that are in use.
"""

import re
import shlex
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from pydantic import TypeAdapter, ValidationError
from serial.tools.list_ports import comports

from controller.problem import Problem
from controller.table.wiring import AnyBoard, AnyLamps, AnyReader
from controller.validation import explain
from drivers import gpiod_lines, usb_device
from drivers.board import Board, LampBoard
from drivers.device import DeviceError
from drivers.header import HEADER
from drivers.keyboard_reader import keyboards
from drivers.modbus import Modbus

_IN_HEX = ("vendor", "product", "address")
_AS_TEXT = ("port", "path", "codes", "serial", "usb_port", "chip", "no_read")
# The header's other pins belong to I2C and to the serial console.
_FREE_ON_THE_HEADER = [*range(4, 14), *range(16, 28)]
_MODBUS_INPUTS, _MODBUS_OUTPUTS = 32, 8


class Offer(NamedTuple):
    """Something that is attached, as it would be written, and what that is."""

    written: str
    what: str


def serial_ports() -> Iterator[Offer]:
    stable = {str(link.resolve()): str(link) for link in Path("/dev/serial/by-id").glob("*")}
    return (Offer(stable.get(port.device, port.device), port.description) for port in comports())


def readers() -> Iterator[Offer]:
    for vendor, product, name in dict.fromkeys((each.vendor, each.product, each.name) for each in keyboards()):
        yield Offer(f"keyboard vendor={vendor:#06x} product={product:#06x}", f"{name}, if that is a reader")
    kinds = {"codes": "a barcode or RFID reader", "beetek": "a Bee-Tek shoe", "shuffler": "a shuffler"}
    for port, _ in serial_ports():
        yield from (Offer(f"{driver} port={port}", what) for driver, what in kinds.items())


def sensor_boards() -> Iterator[Offer]:
    for port, _ in serial_ports():
        yield Offer(f"modbus port={port} unit=1 function=3 address=0xC0", "an N4DIH32")
        yield Offer(f"modbus port={port} unit=1 function=2 pins=0-7", "another Modbus board, with eight inputs")
    yield from _others("iowarrior56", 0x07C0, 0x1503, "an IO-Warrior56")


def lamp_boards() -> Iterator[Offer]:
    for port, _ in serial_ports():
        yield Offer(f"modbus port={port} unit=2", "a Modbus board with eight outputs")
    yield from _others("pacdrive", 0xD209, 0x1500, "a PacDrive")


def _others(driver: str, vendor: int, product: int, what: str) -> Iterator[Offer]:
    with suppress(DeviceError):
        if any((each.idVendor, each.idProduct) == (vendor, product) for each in usb_device.attached()):
            yield Offer(driver, what)
    with suppress(DeviceError):
        gpiod_lines.chip_path(None)
        yield Offer("gpiod", HEADER)


@dataclass(frozen=True)
class Device:
    """A device as it was named. `keys` are for its section of the table file."""

    keys: dict[str, Any]
    pins: list[int]

    @property
    def as_toml(self) -> dict[str, Any]:
        return {key: InHex(value) if key in _IN_HEX else value for key, value in self.keys.items()}

    def reader(self, **more: object) -> Any:
        return _checked(AnyReader, self.keys | more)

    def sensors(self, pins: list[int]) -> Board:
        """The board with those pins in use, whatever for."""
        board: Board = _checked(AnyBoard, self.keys | {"seats": {1: {str(pin): pin for pin in pins}}})
        return board

    def lamps(self, pins: list[int]) -> LampBoard:
        board: LampBoard = _checked(AnyLamps, self.keys | {"jackpot": {pin: pin for pin in pins}})
        return board


class InHex(int):
    """A number that people know in hexadecimal."""


def read_device(written: str) -> Device:
    driver, *pairs = shlex.split(written) or [""]
    keys: dict[str, Any] = {"driver": driver.lower()}
    for key, _, value in (pair.partition("=") for pair in pairs):
        if not value:
            raise Problem(f"{key!r:.40} has no value. Write the driver, and then each key as key=value.")
        is_a_number = key not in _AS_TEXT and re.fullmatch("0x[0-9a-f]+|[0-9]+", value, re.IGNORECASE)
        keys[key] = int(value, 16 if "x" in value.lower() else 10) if is_a_number else value
    pins = _pins_in(str(keys.pop("pins"))) if "pins" in keys else []
    return Device(keys, pins)


def read_sensors(written: str) -> Device:
    device = read_device(written)
    board = device.sensors(device.pins)
    usual = range(_MODBUS_INPUTS) if isinstance(board, Modbus) else board.available_pins
    return _with_pins(device, board, _FREE_ON_THE_HEADER if board.hardware == HEADER else list(usual))


def read_lamps(written: str) -> Device:
    device = read_device(written)
    board = device.lamps(device.pins)
    if board.hardware == HEADER and not device.pins:
        raise Problem("Name the lamps' pins, as in `gpiod pins=20-25,17`. Driving a sensor's pin could harm the Pi.")
    return _with_pins(
        device, board, list(range(_MODBUS_OUTPUTS) if isinstance(board, Modbus) else board.available_pins)
    )


def _with_pins(device: Device, board: Board | LampBoard, usual: list[int]) -> Device:
    if lacking := [pin for pin in device.pins if pin not in board.available_pins]:
        raise Problem(f"That board has no pin {lacking[0]}. See its pins in docs/devices.md.")
    return Device(device.keys, device.pins or usual)


def _pins_in(written: str) -> list[int]:
    pins: list[int] = []
    for part in written.split(","):
        if not (ends := re.fullmatch(r"([0-9]{1,3})(?:-([0-9]{1,3}))?", part)):
            raise Problem(f"pins: {part!r:.20} is not a pin. Write them as 0-7,12.")
        pins += range(int(ends[1]), int(ends[2] or ends[1]) + 1)
    return list(dict.fromkeys(pins))


def _checked(kind: Any, keys: dict[str, Any]) -> Any:
    try:
        return TypeAdapter(kind).validate_python(keys)
    except ValidationError as error:
        raise Problem(" ".join(explain(error, keys))) from None
