"""Simulated sensors, for test tables only: a Unix socket that sends all its levels as eight bytes on each change."""

from socket import AF_UNIX, SOCK_SEQPACKET, socket
from typing import Literal

from drivers.board import Board
from drivers.device import IDLE_SECONDS, DeviceError, Reports
from drivers.reports import Levels, Online

FRAME_BYTES = 8


class SocketBoard(Board):
    PINS = range(8 * FRAME_BYTES)

    driver: Literal["simulated"]
    path: str

    @property
    def hardware(self) -> str:
        return self.path

    def watch(self) -> Reports:
        try:
            with socket(AF_UNIX, SOCK_SEQPACKET) as wire:
                wire.connect(self.path)
                wire.settimeout(IDLE_SECONDS)
                yield Online()
                while True:
                    yield self._receive(wire)
        except OSError:
            raise DeviceError("The simulated board is unplugged. Plug it in again.") from None

    def _receive(self, wire: socket) -> Levels | None:
        try:
            frame = wire.recv(FRAME_BYTES)
        except TimeoutError:
            return None
        if not frame:
            raise ConnectionResetError
        bitmap = int.from_bytes(frame, "little")
        return Levels(frozenset(pin for pin in self.PINS if bitmap >> pin & 1))
