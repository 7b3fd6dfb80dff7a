"""Simulated sensors and lamps, for test tables only: a Unix socket that carries all levels as eight bytes."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from socket import AF_UNIX, SOCK_SEQPACKET, socket
from typing import Literal

from controller.language import N_
from drivers.board import Board, Hardware, LampBoard, SetHigh, bitmap_of, high_bits
from drivers.device import IDLE_SECONDS, DeviceError, Reports
from drivers.reports import Levels, Online

FRAME_BYTES = 8


class Simulated(Hardware):
    driver: Literal["simulated"]
    path: str

    @property
    def hardware(self) -> str:
        return f"simulated at {self.path}"

    @property
    def available_pins(self) -> Collection[int]:
        return range(8 * FRAME_BYTES)

    @contextmanager
    def _wire(self) -> Iterator[socket]:
        try:
            with socket(AF_UNIX, SOCK_SEQPACKET) as wire:
                wire.settimeout(IDLE_SECONDS)
                wire.connect(self.path)
                yield wire
        except OSError:
            raise DeviceError(N_("Unplugged. Plug it in again.")) from None


class SocketBoard(Simulated, Board):
    def watch(self) -> Reports:
        with self._wire() as wire:
            yield Online()
            while True:
                yield _receive(wire)


class SocketLamps(Simulated, LampBoard):
    @contextmanager
    def connect(self) -> Iterator[SetHigh]:
        with self._wire() as wire:
            wire.settimeout(5)
            wire.recv(FRAME_BYTES)  # The board's greeting. Left unread, it would turn a clean close into a reset.
            yield lambda high: wire.sendall(bitmap_of(high, FRAME_BYTES))


def _receive(wire: socket) -> Levels | None:
    with suppress(TimeoutError):
        if frame := wire.recv(FRAME_BYTES):
            return Levels(high_bits(frame))
        raise ConnectionResetError
    return None
