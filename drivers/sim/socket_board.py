"""The far end of `SocketBoard` and `SocketLamps`."""

import socket
import threading
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from drivers.board import bitmap_of, high_bits
from drivers.socket_board import FRAME_BYTES


class SimulatedBoard:
    """A board on a socket. `driven_high` is what the host last wrote."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.driven_high: frozenset[int] = frozenset()
        self._levels = bytes(FRAME_BYTES)
        self._lock = threading.Lock()
        self._listener: socket.socket | None = None
        self._host: socket.socket | None = None
        self.plug_in()

    def set_high(self, pins: Collection[int]) -> None:
        with self._lock:
            self._levels = bitmap_of(pins, FRAME_BYTES)
            self._send()

    def plug_in(self) -> None:
        with self._lock:
            if not self._listener:
                self._listener = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
                self._listener.bind(str(self.path))
                self._listener.listen()
                threading.Thread(target=self._serve, args=(self._listener,), daemon=True).start()

    def unplug(self) -> None:
        with self._lock:
            if self._listener:
                self.path.unlink()
            for end in filter(None, (self._listener, self._host)):
                with suppress(OSError):
                    end.shutdown(socket.SHUT_RDWR)
            self._listener = None
            self._host = None
            self.driven_high = frozenset()

    def _serve(self, listener: socket.socket) -> None:
        with listener, suppress(OSError):
            while True:
                with listener.accept()[0] as host, suppress(OSError):
                    with self._lock:
                        if listener is not self._listener:
                            return
                        self._host = host
                        self._send()
                    while frame := host.recv(FRAME_BYTES):
                        self.driven_high = high_bits(frame) if host is self._host else frozenset()

    def _send(self) -> None:
        if self._host:
            with suppress(OSError):
                self._host.send(self._levels)
