"""Any HID device that reports its inputs as a bitmap, such as a gamepad encoder."""

import errno
from collections.abc import Collection
from typing import Annotated, Literal

from pydantic import Field

from controller.validation import Whole
from drivers.board import Board, Polarity, high_bits
from drivers.device import Reports
from drivers.reports import Levels, Online
from drivers.usb_device import TIMEOUT_MS, Interface, UsbDevice

Byte = Annotated[Whole, Field(ge=0, le=255)]

_LONGEST_REPORT = 64
_GET_REPORT = (0xA1, 0x01)
_INPUT_REPORT = 0x0100


class HidBoard(UsbDevice, Board):
    """With a `report_id`, other reports are passed over, and the id counts as byte 0."""

    driver: Literal["hid"]
    active: Polarity = "high"
    interface: Byte = 0
    report_id: Byte | None = None

    @property
    def available_pins(self) -> Collection[int]:
        return range(8 * _LONGEST_REPORT)

    def terminal(self, pin: int) -> str:
        return f"byte {pin // 8}, bit {pin % 8}"

    def watch(self) -> Reports:
        pins, last = frozenset(self.pins), None
        with self.claimed(self.interface) as (interface,):
            yield Online()
            report = self._present_state(interface)
            while True:
                is_ours = len(report) > max(pins) // 8 and self.report_id in (None, report[0])
                # Many encoders repeat themselves, and have axes that jitter.
                high = high_bits(report) & pins if is_ours else last
                yield Levels(high) if high is not None and high != last else None
                last, report = high, interface.read()

    def _present_state(self, interface: Interface) -> bytes:
        """A board that will not say has unknown levels until its first report."""
        try:
            which = _INPUT_REPORT | (self.report_id or 0)
            return bytes(
                interface.device.ctrl_transfer(*_GET_REPORT, which, self.interface, _LONGEST_REPORT, TIMEOUT_MS)
            )
        except OSError as error:
            if error.errno in (errno.EPIPE, errno.ETIMEDOUT):
                return b""
            raise
