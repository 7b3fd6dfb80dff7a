"""A shuffler's end of the protocol. It is also the reference for anyone who writes the firmware."""

import secrets
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable
from pathlib import Path

from drivers.shuffler_frames import Frame, FrameDecoder
from drivers.sim.cable import Cable

RESEND_SECONDS = 0.25
BEAT_SECONDS = 0.5


class SimulatedShuffler(Cable):
    """A shuffler on a cable.

    `noise` may alter the bytes that pass in either direction. `heard` is every sound frame from the host.
    """

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.noise: Callable[[bytes], bytes] = lambda data: data
        self.heard: list[Frame] = []
        self.status = "READY"
        self._lock = threading.RLock()
        self._switched_off = threading.Event()
        self.reboot()
        self._firmware = threading.Thread(target=self._run, daemon=True)
        self._firmware.start()

    def reboot(self) -> None:
        with self._lock:
            self._session = secrets.token_hex(4).upper()
            self._number = 0
            self.unacknowledged: deque[Frame] = deque()
            self._send_at = 0.0
            self.report("HELLO", "1")

    def report(self, kind: str, text: str = "") -> None:
        with self._lock:
            self._number += 1
            self.unacknowledged.append(Frame(self._session, self._number, kind, text))

    def draw(self, cards: Iterable[str | None]) -> None:
        faces = [card or "??" for card in cards]
        for first in range(0, len(faces), 5):
            self.report("CARDS", " ".join(faces[first : first + 5]))

    def close(self) -> None:
        self._switched_off.set()
        self._firmware.join()
        super().close()

    def _run(self) -> None:
        decoder = FrameDecoder()
        beat_at = 0.0
        while not self._switched_off.is_set():
            answers = list(filter(None, decoder.feed(self.noise(self.receive(0.01)))))
            now = time.monotonic()
            with self._lock:
                self.heard += answers
                waiting = self.unacknowledged
                if waiting and Frame(self._session, waiting[0].number, "ACK") in answers:
                    waiting.popleft()
                    self._send_at = now
                if waiting and now >= self._send_at:
                    self.send(self.noise(waiting[0].encode()))
                    self._send_at = now + RESEND_SECONDS
                if now >= beat_at:
                    self.send(self.noise(Frame(self._session, 0, "BEAT", self.status).encode()))
                    beat_at = now + BEAT_SECONDS
