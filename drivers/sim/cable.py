"""A serial cable: a pty behind a stable name, as /dev/serial/by-id gives a real one."""

import fcntl
import os
import select
import termios
import threading
import time
import tty
from contextlib import suppress
from pathlib import Path


class Cable:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._ends: tuple[int, int] | None = None
        self._in_use = threading.Lock()
        self.plug_in()

    def plug_in(self) -> None:
        with self._in_use:
            if not self._ends:
                self._ends = device, host = os.openpty()
                tty.setraw(host)
                os.set_blocking(device, False)
                self.path.symlink_to(os.ttyname(host))

    def unplug(self) -> None:
        with self._in_use:
            for end in self._ends or ():
                self.path.unlink(missing_ok=True)
                os.close(end)
            self._ends = None

    def free_the_port(self) -> None:
        """Ends a killed program's exclusive hold, as a real port does by itself."""
        with self._in_use:
            if self._ends:
                fcntl.ioctl(self._ends[1], termios.TIOCNXCL)

    def close(self) -> None:
        self.unplug()

    def send(self, data: bytes) -> None:
        """Sends bytes to the host. Those that nobody is there to take are lost, as on a wire."""
        with self._in_use, suppress(BlockingIOError):
            if self._ends:
                os.write(self._ends[0], data)

    def receive(self, seconds: float) -> bytes:
        """Whatever has come, or nothing after that long."""
        with self._in_use:
            if self._ends and select.select(self._ends[:1], [], [], 0)[0]:
                return os.read(self._ends[0], 4096)
        time.sleep(seconds)
        return b""
