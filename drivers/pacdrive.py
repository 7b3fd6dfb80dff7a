"""The PacDrive: 16 lamps, set by one control transfer."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import Literal

from drivers.board import LampBoard, SetHigh
from drivers.usb_device import TIMEOUT_MS, UsbDevice, UsbId

_SET_REPORT = (0x21, 0x09, 0x0200, 0)


def pacdrive_report(lit: Collection[int]) -> bytes:
    return sum(1 << (lamp - 1) for lamp in lit).to_bytes(4, "big")


class PacDrive(UsbDevice, LampBoard):
    driver: Literal["pacdrive"]
    vendor: UsbId = 0xD209
    product: UsbId = 0x1500

    @property
    def available_pins(self) -> Collection[int]:
        return range(1, 17)

    def terminal(self, pin: int) -> str:
        return f"output {pin}"

    @contextmanager
    def connect(self) -> Iterator[SetHigh]:
        with self.claimed(0) as (interface,):
            yield lambda high: interface.device.ctrl_transfer(*_SET_REPORT, pacdrive_report(high), TIMEOUT_MS)
