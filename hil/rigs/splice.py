"""Carries a simulated reader's bytes on to a real line, and the answers back."""

import os
import select
import threading
from contextlib import suppress

from drivers.sim.cable import Cable


class Splice:
    """Joins a simulated reader to `line`, an open file descriptor, which stays the caller's to close."""

    def __init__(self, reader: Cable, line: int) -> None:
        self._near = os.open(reader.path, os.O_RDWR | os.O_NOCTTY)
        self._far = line
        self._cut = threading.Event()
        self._pump = threading.Thread(target=self._carry, daemon=True)
        self._pump.start()

    def close(self) -> None:
        self._cut.set()
        self._pump.join()
        os.close(self._near)

    def _carry(self) -> None:
        with suppress(OSError):
            while not self._cut.is_set():
                for end in select.select([self._near, self._far], [], [], 0.05)[0]:
                    if not (data := os.read(end, 256)):
                        return
                    os.write(self._far if end == self._near else self._near, data)
