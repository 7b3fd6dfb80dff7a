"""The far end of `SocketBoard`."""

import socket
import threading
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from drivers.socket_board import FRAME_BYTES


class SimulatedSensors:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._bitmap = 0
        self._lock = threading.Lock()
        self._listener: socket.socket | None = None
        self._host: socket.socket | None = None
        self.plug_in()

    @property
    def plugged_in(self) -> bool:
        return self._listener is not None

    def set_high(self, pins: Iterable[int]) -> None:
        with self._lock:
            self._bitmap = sum(1 << pin for pin in set(pins))
            self._send()

    def plug_in(self) -> None:
        with self._lock:
            if not self._listener:
                self._listener = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
                self._listener.bind(str(self.path))
                self._listener.listen()
                threading.Thread(target=self._accept, args=(self._listener,), daemon=True).start()

    def unplug(self) -> None:
        with self._lock:
            if self._listener:
                self.path.unlink()
                self._listener.shutdown(socket.SHUT_RDWR)
                self._listener.close()
            self._listener = None
            self._replace_host(None)

    def _accept(self, listener: socket.socket) -> None:
        with suppress(OSError):
            while True:
                host, _ = listener.accept()
                with self._lock:
                    self._replace_host(host if listener is self._listener else None)
                    self._send()

    def _replace_host(self, host: socket.socket | None) -> None:
        if self._host:
            self._host.close()
        self._host = host

    def _send(self) -> None:
        if self._host:
            with suppress(OSError):
                self._host.send(self._bitmap.to_bytes(FRAME_BYTES, "little"))
