"""An Alpha sign's memory, filled from its wire."""

import re
from pathlib import Path

from drivers.sim.cable import Cable

_PACKET = re.compile(rb"\0{5}\x01Z00(\x02([^\x03]*)\x03)([0-9A-F]{4})\x04")


class SimulatedSign(Cable):
    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._heard = b""
        self._files: dict[str, str] = {}

    @property
    def pages(self) -> list[str]:
        """What it shows, having read all that has come."""
        self._heard += self.receive(0)
        while packet := _PACKET.search(self._heard):
            self._heard = self._heard[packet.end() :]
            if sum(packet[1]) & 0xFFFF == int(packet[3], 16):
                self._obey(packet[2].decode("ascii"))
        text = self._files.get("A", "").removeprefix("\x1b b")
        return re.sub("\x10(.)", lambda call: self._files.get(call[1], ""), text).split("\r")

    def power_up(self) -> None:
        """Starts again with an empty memory, having heard nothing that came before."""
        while self.receive(0):
            pass
        self._heard = b""
        self._files = {}

    def _obey(self, command: str) -> None:
        if command.startswith("E$"):
            self._files = dict.fromkeys(command[2::11], "")
        elif command[0] in "AG" and command[1] in self._files:
            self._files[command[1]] = command[2:]
