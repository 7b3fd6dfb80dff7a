"""Any HID device that reports its inputs as a bitmap, such as a gamepad encoder."""

import errno
import time
from collections.abc import Collection, Iterator, Mapping
from itertools import chain
from typing import Annotated, Literal

from pydantic import Field

from controller.validation import Whole
from drivers.board import Board, Polarity, high_bits
from drivers.device import DeviceError, Reports
from drivers.hid_reports import UNNUMBERED, ReportAssembler, input_lengths
from drivers.reports import Levels, Online
from drivers.usb_device import TIMEOUT_MS, Interface, UsbDevice

Byte = Annotated[Whole, Field(ge=0, le=255)]

_LONGEST_REPORT, _LONGEST_DESCRIPTOR = 64, 4095
_GET_REPORT = (0xA1, 0x01)
_INPUT_REPORT = 0x0100
_GET_DESCRIPTOR = (0x81, 0x06)
_REPORT_DESCRIPTOR = 0x2200
_MOST_SECONDS_BETWEEN_PACKETS = 0.5


class HidBoard(UsbDevice, Board):
    """A HID board of sensors. With a `report_id`, other reports are passed over, and the id counts as byte 0."""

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
        pins = frozenset(self.pins)
        last = None
        with self.claimed(self.interface) as (interface,):
            lengths = input_lengths(_ask(interface, _GET_DESCRIPTOR, _REPORT_DESCRIPTOR, _LONGEST_DESCRIPTOR))
            if self.report_id is None and sum(map(self._holds_every_pin, lengths.values())) > 1:
                raise DeviceError(f"It sends the reports {sorted(lengths)}. Set report_id to the one with the sensors.")
            # A board that will not say has unknown levels until its first report.
            present = _ask(interface, _GET_REPORT, _INPUT_REPORT | (self.report_id or UNNUMBERED), _LONGEST_REPORT)
            yield Online()
            lengths = lengths or {self.report_id or UNNUMBERED: len(present)}
            for report in chain([present], _whole_reports(interface, lengths)):
                is_ours = self._holds_every_pin(len(report)) and self.report_id in (None, report[0])
                # Many encoders repeat themselves, and have axes that jitter.
                high = high_bits(report) & pins if is_ours else last
                yield Levels(high) if high is not None and high != last else None
                last = high

    def _holds_every_pin(self, length: int) -> bool:
        return length > max(self.pins) // 8


def _ask(interface: Interface, request: tuple[int, int], which: int, longest: int) -> bytes:
    """Makes one control request. The answer is empty if the board refuses, by a stall, silence or a broken transfer."""
    try:
        return bytes(interface.device.ctrl_transfer(*request, which, interface.number, longest, TIMEOUT_MS))
    except OSError as error:
        if error.errno == errno.ENODEV:
            raise
        return b""


def _whole_reports(interface: Interface, lengths: Mapping[int, int]) -> Iterator[bytes]:
    """Each report, or nothing while there is none.

    It reads a packet at a time, since a longer read can time out half way.
    """
    assembler = ReportAssembler(lengths, interface.endpoint(inward=True).wMaxPacketSize)
    heard_at = time.monotonic()
    while True:
        if packet := interface.read():
            heard_at = time.monotonic()
        elif assembler.buffer and time.monotonic() - heard_at > _MOST_SECONDS_BETWEEN_PACKETS:
            raise DeviceError("It sent half a report. Check its cable.")
        yield assembler.feed(packet)
