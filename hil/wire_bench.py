"""Simulated devices: a pty for the reader, and a socket each for the sensors and the lamps."""

from collections.abc import Iterable
from pathlib import Path

from drivers.sim.readers import SimulatedScanner, SimulatedShoe
from drivers.sim.shuffler import SimulatedShuffler
from drivers.sim.socket_board import SimulatedBoard
from hil.bench import Part, StoreLocks, pins_of
from hil.live_bench import LiveBench
from hil.rigs.rig import READERS


class Wires:
    def __init__(self, folder: Path, data: Path, reader: str = "beetek") -> None:
        self.shoe: SimulatedShoe | SimulatedScanner | SimulatedShuffler = READERS[reader](folder / "shoe")
        self.sensors, self.lamps = SimulatedBoard(folder / "sensors"), SimulatedBoard(folder / "lamps")
        self._locks = StoreLocks(data)

    def plug(self, part: Part, plugged_in: bool) -> None:
        if part in ("jackpot", "journal"):
            self._locks.set_working(part, plugged_in)
        else:
            device = self.shoe if part == "shoe" else self.sensors if part == "sensors" else self.lamps
            (device.plug_in if plugged_in else device.unplug)()

    def close(self) -> None:
        self._locks.close()
        self.shoe.close()
        self.sensors.unplug()
        self.lamps.unplug()


class WireBench(LiveBench):
    def __init__(self, folder: Path, data: Path, reader: str = "beetek") -> None:
        super().__init__()
        self.data, self._wires = data, Wires(folder, data, reader)
        self.shoe, self.sensors, self.lamps = self._wires.shoe, self._wires.sensors, self._wires.lamps

    def close(self) -> None:
        self._wires.close()

    def draw(self, cards: Iterable[str | None]) -> None:
        self.shoe.draw(cards)

    def send_from_shoe(self, data: bytes) -> None:
        self.shoe.send(data)

    def _send_levels(self) -> None:
        self.sensors.set_high(pins_of(self.covered))

    def _plug(self, part: Part, plugged_in: bool) -> None:
        self._wires.plug(part, plugged_in)
