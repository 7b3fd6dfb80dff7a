"""Barcode and RFID readers, which send one code a line."""

import math
import time
from collections.abc import Iterator, Mapping
from typing import Annotated, Literal

from pydantic import Field, PrivateAttr

from controller.validation import Whole
from drivers.device import Reports
from drivers.lines import LineSplitter
from drivers.reports import CardSeen, Garbled, Online
from drivers.serial_port import SerialSettings, open_line

LONGEST_CODE = 64

# Many RFID readers wrap each code in STX and ETX.
_WRAPPING = b" \t\0\x02\x03"


class CodeDecoder:
    """Gives each code once, in capitals, however often the reader repeats it while the card is passing."""

    def __init__(self, repeat_seconds: float) -> None:
        self._lines, self._repeat_seconds = LineSplitter(LONGEST_CODE), repeat_seconds
        self._last: tuple[str, float] = ("", -math.inf)

    @property
    def buffer(self) -> bytearray:
        return self._lines.buffer

    def feed(self, data: bytes, now: float = 0) -> Iterator[str | Garbled]:
        for line in self._lines.feed(data):
            code = None if line is None else line.strip(_WRAPPING).decode("latin-1")
            if code is None or not (code.isascii() and code.isprintable()):
                yield Garbled()
            elif code:
                (last, seen_at), self._last = self._last, (code.upper(), now)
                # Without the time limit, a round that began with the last round's last card would lose it.
                if code.upper() != last or now - seen_at > self._repeat_seconds:
                    yield code.upper()


class CodeReader(SerialSettings):
    driver: Literal["codes"]
    codes: Annotated[str, Field(min_length=1, max_length=1000)]
    repeat_ms: Annotated[Whole, Field(ge=0, le=10_000)] = 1500

    _cards: Mapping[str, str] = PrivateAttr(default_factory=dict)

    def knowing(self, cards: Mapping[str, str]) -> "CodeReader":
        """This reader with its table from code to card."""
        reader = self.model_copy()
        reader._cards = cards
        return reader

    def read_codes(self) -> Iterator[str | Garbled | Online | None]:
        decoder = CodeDecoder(self.repeat_ms / 1000)
        with open_line(self) as line:
            yield Online()
            while True:
                yield from decoder.feed(line.read(), time.monotonic())
                yield None

    def watch(self) -> Reports:
        for read in self.read_codes():
            yield CardSeen(self._cards.get(read)) if isinstance(read, str) else read
