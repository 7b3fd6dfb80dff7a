"""A real daemon on a real clock, whose screens come when they come."""

import threading
from collections.abc import Callable

from controller.game.view import View
from controller.table.requests import Screen
from controller.table.wiring import DISK
from hil.bench import Bench

PATIENCE_SECONDS = 30.0


class LiveBench(Bench):
    def __init__(self) -> None:
        super().__init__()
        self.patience = PATIENCE_SECONDS
        self._screen: Screen | None = None
        self.is_gone = False
        self._redrawn = threading.Condition()

    @property
    def screen(self) -> Screen:
        return self.wait_for_screen(lambda _: True)

    @property
    def view(self) -> View:
        return self.screen.view

    def wait(self, until: Callable[[View], object]) -> None:
        self.wait_for_screen(lambda screen: until(screen.view))

    def wait_for_devices(self) -> None:
        """Until each has been found, or found missing if it is meant to be."""

        def found(view: View) -> bool:
            faults = [notice.text for notice in view.notices if notice.kind == "fault" and DISK not in notice.text]
            lost = any(spot.sensor == "lost" for seat in view.felt.seats for spot in seat.spots.values())
            unexplained = [text for text in faults if not self.broken or "Connecting" in text]
            return ("sensors" in self.broken or not lost) and not unexplained

        self.wait(found)

    def wait_for_screen(self, until: Callable[[Screen], object]) -> Screen:
        with self._redrawn:
            self._redrawn.wait_for(lambda: self.is_gone or (self._screen and until(self._screen)), self.patience)
            if self._screen and until(self._screen):
                return self._screen
            stuck = self._screen and not self.is_gone and f"The table stays at: {self._screen.view.prompt.text}"
            raise TimeoutError(stuck or "The table does not answer.")

    def _show(self, screen: Screen | None, gone: bool = False) -> None:
        with self._redrawn:
            self._screen, self.is_gone = screen, gone
            self._redrawn.notify_all()
