"""The simulated reader that a table file calls for."""

from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path

from controller.game.cards import Card
from controller.house import code_file
from controller.table.settings import Settings
from drivers.code_reader import CodeReader
from drivers.sim.cable import Cable
from drivers.sim.readers import SimulatedScanner, SimulatedShoe
from drivers.sim.shuffler import SimulatedShuffler


class CodeFileScanner(Cable):
    """Sends each card's first code in a code file. It sends it twice, unless the table would count both."""

    def __init__(self, path: Path, settings: CodeReader, codes: Mapping[str, Card]) -> None:
        super().__init__(path)
        self._code_of: dict[str, str] = {card: code for code, card in reversed(list(codes.items()))}
        self._strange_codes = (code for number in count(91) if (code := str(number)) not in (*codes, *settings.ignore))
        self._times = 2 if settings.repeat_ms else 1

    def draw(self, cards: Iterable[str | None]) -> None:
        for card in cards:
            self.send(f"{self._code_of[card] if card else next(self._strange_codes)}\r\n".encode() * self._times)


Reader = SimulatedShoe | SimulatedScanner | CodeFileScanner | SimulatedShuffler
READERS: dict[str, type[SimulatedShoe | SimulatedScanner | SimulatedShuffler]] = {
    "beetek": SimulatedShoe,
    "codes": SimulatedScanner,
    "shuffler": SimulatedShuffler,
}


def codes_of(settings: Settings) -> dict[str, Card]:
    """None at all, for a reader that names its cards."""
    if not isinstance(reader := settings.file.reader, CodeReader):
        return {}
    return code_file.read_codes(code_file.find(reader.codes, settings.folder))


def reader_for(settings: Settings, path: Path) -> Reader:
    if isinstance(reader := settings.file.reader, CodeReader):
        return CodeFileScanner(path, reader, codes_of(settings))
    return READERS[reader.driver](path)
