"""A real daemon on a real clock, with a pty for its shoe and a socket for its sensors."""

import threading
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Literal

from controller.game.view import View
from controller.table.requests import Screen
from drivers.sim.readers import SimulatedScanner, SimulatedShoe
from drivers.sim.shuffler import SimulatedShuffler
from drivers.sim.socket_board import SimulatedBoard
from hil.bench import Bench

PATIENCE_SECONDS = 30.0
READERS: dict[str, type[SimulatedShoe | SimulatedScanner | SimulatedShuffler]] = {
    "beetek": SimulatedShoe,
    "codes": SimulatedScanner,
    "shuffler": SimulatedShuffler,
}


class WireBench(Bench):
    def __init__(self, wires: Path, data: Path, reader: str = "beetek") -> None:
        super().__init__(data)
        self.shoe = READERS[reader](wires / "shoe")
        self.sensors, self.lamps = SimulatedBoard(wires / "sensors"), SimulatedBoard(wires / "lamps")
        self.patience = PATIENCE_SECONDS
        self._screen: Screen | None = None
        self._gone = False
        self._redrawn = threading.Condition()

    def close(self) -> None:
        super().close()
        self.shoe.close()
        self.sensors.unplug()
        self.lamps.unplug()

    @property
    def view(self) -> View:
        return self._wait_for(lambda _: True).view

    def wait(self, until: Callable[[View], object]) -> None:
        self._wait_for(lambda screen: until(screen.view))

    def wait_for_devices(self) -> None:
        def found(view: View) -> bool:
            lost = any(spot.sensor == "lost" for seat in view.felt.seats for spot in seat.spots.values())
            return not lost and not any(notice.kind == "fault" for notice in view.notices)

        self.wait(found)

    def draw(self, cards: Iterable[str | None]) -> None:
        self.shoe.draw(cards)

    def send_from_shoe(self, data: bytes) -> None:
        self.shoe.send(data)

    def _send_levels(self, high: frozenset[int]) -> None:
        self.sensors.set_high(high)

    def _plug(self, part: Literal["shoe", "sensors"], plugged_in: bool) -> None:
        device = self.shoe if part == "shoe" else self.sensors
        (device.plug_in if plugged_in else device.unplug)()

    def _show(self, screen: Screen | None, gone: bool = False) -> None:
        with self._redrawn:
            self._screen, self._gone = screen, gone
            self._redrawn.notify_all()

    def _wait_for(self, until: Callable[[Screen], object]) -> Screen:
        with self._redrawn:
            self._redrawn.wait_for(lambda: self._gone or (self._screen and until(self._screen)), self.patience)
            if self._screen and until(self._screen):
                return self._screen
            raise TimeoutError(f"The table stays at: {self._screen and self._screen.view.prompt.text}")
