"""The simulated reader that a table file calls for."""

import time
from collections.abc import Iterable, Mapping
from functools import reduce
from itertools import count
from operator import xor
from pathlib import Path

from controller.game.cards import Card
from controller.house import code_file
from controller.table.settings import Settings
from drivers.code_reader import Codes
from drivers.keyboard_reader import KeyboardReader
from drivers.sim.cable import Cable
from drivers.sim.keyboard import as_key_events
from drivers.sim.readers import SimulatedScanner, SimulatedShoe
from drivers.sim.shuffler import SimulatedShuffler

_SECONDS_A_KEY = 0.001


class CodeBook:
    """What a reader sends for a card: its first code in a code file. That comes twice, unless both would count."""

    def __init__(self, settings: Codes, codes: Mapping[str, Card]) -> None:
        self._code_of: dict[str, str] = {card: code for code, card in reversed(list(codes.items()))}
        tags = map(_with_a_checksum if settings.has_checksums else str, count(91))
        self._strange_codes = (code for code in tags if code not in (*codes, *settings.ignore))
        self._times = 2 if settings.repeat_ms else 1

    def lines_for(self, cards: Iterable[str | None]) -> bytes:
        codes = [self._code_of[card] if card else next(self._strange_codes) for card in cards]
        return b"".join(f"{code}\r\n".encode() * self._times for code in codes)


def _with_a_checksum(number: int) -> str:
    """A sound tag of another deck. One with no checksum would be a damaged record, and not an unread card."""
    tag = number.to_bytes(5)
    return f"{tag.hex()}{reduce(xor, tag):02x}".upper()


class CodeFileScanner(Cable):
    def __init__(self, path: Path, book: CodeBook) -> None:
        super().__init__(path)
        self._book = book

    def draw(self, cards: Iterable[str | None]) -> None:
        for card in cards:
            self.send(self._book.lines_for([card]))


class CodeFileKeyboard(CodeFileScanner):
    def send(self, data: bytes) -> None:
        # Key events are long, and a pty holds few of them.
        for key in data:
            super().send(as_key_events(bytes([key])))
            time.sleep(_SECONDS_A_KEY)


Reader = SimulatedShoe | SimulatedScanner | CodeFileScanner | SimulatedShuffler
READERS: dict[str, type[SimulatedShoe | SimulatedScanner | SimulatedShuffler]] = {
    "beetek": SimulatedShoe,
    "codes": SimulatedScanner,
    "shuffler": SimulatedShuffler,
}


def codes_of(settings: Settings) -> dict[str, Card]:
    """The card that each of a reader's codes stands for. A reader that names its cards has no codes."""
    if not isinstance(reader := settings.file.reader, Codes):
        return {}
    return code_file.read_codes(code_file.find(reader.codes, settings.folder))


def reader_for(settings: Settings, path: Path) -> Reader:
    if isinstance(reader := settings.file.reader, Codes):
        kind = CodeFileKeyboard if isinstance(reader, KeyboardReader) else CodeFileScanner
        return kind(path, CodeBook(reader, codes_of(settings)))
    return READERS[reader.driver](path)
