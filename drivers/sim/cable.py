"""A serial cable: a pty behind a stable name, as /dev/serial/by-id gives a real one."""

import os
import select
import tty
from contextlib import suppress
from pathlib import Path


class Cable:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._ends: tuple[int, int] | None = None
        self.plug_in()

    @property
    def plugged_in(self) -> bool:
        return self._ends is not None

    def plug_in(self) -> None:
        if not self._ends:
            self._ends = device, host = os.openpty()
            tty.setraw(host)
            os.set_blocking(device, False)
            self.path.symlink_to(os.ttyname(host))

    def unplug(self) -> None:
        if ends := self._ends:
            self._ends = None
            self.path.unlink()
            for end in ends:
                os.close(end)

    def send(self, data: bytes) -> None:
        """Bytes that nobody is there to take are lost, as on a wire."""
        if self._ends:
            with suppress(BlockingIOError):
                os.write(self._ends[0], data)

    def receive(self, timeout: float) -> bytes:
        ends = self._ends
        with suppress(OSError):
            if select.select(ends[:1] if ends else [], [], [], timeout)[0] and ends:
                return os.read(ends[0], 4096)
        return b""
