"""The IO-Warrior56: 50 pins, reported as a bitmap on each change."""

import time
from collections.abc import Collection
from typing import Literal

from controller.language import N_
from drivers.board import Board, high_bits
from drivers.device import DeviceError, Reports
from drivers.reports import Levels, Online
from drivers.usb_device import Interface, UsbDevice, UsbId

PORTS = 7
HEARTBEAT_SECONDS = 1.0
ASK_FOR_LEVELS = b"\xff".ljust(64, b"\0")


class IoWarrior(UsbDevice, Board):
    driver: Literal["iowarrior56"]
    vendor: UsbId = 0x07C0
    product: UsbId = 0x1503

    @property
    def available_pins(self) -> Collection[int]:
        return (*range(49), 55)

    def terminal(self, pin: int) -> str:
        return f"P{pin // 8}.{pin % 8}"

    def watch(self) -> Reports:
        with self.claimed(0, 1) as (changes, special):
            changes.write(b"\xff" * PORTS)  # The pins are open-drain: a 1 lets each be an input.
            while True:
                levels = _ask(special)
                yield from (Online(), levels)
                ask_again_at = time.monotonic() + HEARTBEAT_SECONDS
                while time.monotonic() < ask_again_at:
                    report = changes.read()
                    yield Levels(high_bits(report)) if len(report) == PORTS else None


def _ask(special: Interface) -> Levels:
    special.write(ASK_FOR_LEVELS)
    deadline = time.monotonic() + HEARTBEAT_SECONDS
    while time.monotonic() < deadline:
        answer = special.read()
        if answer.startswith(b"\xff") and len(answer) > PORTS:
            return Levels(high_bits(answer[1 : PORTS + 1]))
    raise DeviceError(N_("It has stopped answering. Unplug it and plug it in again."))
