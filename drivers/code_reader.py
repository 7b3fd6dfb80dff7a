"""Barcode and RFID readers. Those on a serial port send each code on a line, or between STX and ETX."""

import re
import time
from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping
from functools import reduce
from operator import xor
from typing import Annotated, Literal, Self

from pydantic import Field, PrivateAttr

from controller.validation import Label, Model, Whole
from drivers.device import Reports
from drivers.lines import LineSplitter
from drivers.reports import CardSeen, Garbled, Online
from drivers.serial_port import SerialSettings, open_line

LONGEST_CODE = 64
_MOST_IN_RANGE = 256

_ENDS, _WRAPPING = b"\r\n\x03", b" \t\0\x02"


def has_sound_checksum(code: str) -> bool:
    """Whether a code is as an RDM6300 sends a tag: five bytes in hex, then their XOR."""
    return bool(re.fullmatch("[0-9A-F]{12}", code)) and reduce(xor, bytes.fromhex(code)) == 0


class CodeDecoder:
    """Gives each code once, in capitals, however often the reader repeats it while its card is in range.

    `no_read` is the reader's word for a card that it could not read, so it is never taken for a repeat.
    """

    def __init__(self, repeat_seconds: float, no_read: str | None = None, ignore: Iterable[str] = ()) -> None:
        self._lines = LineSplitter(LONGEST_CODE, _ENDS)
        self._repeat_seconds = repeat_seconds
        self._no_read = no_read and no_read.upper()
        self._ignored = {text.upper() for text in ignore}
        self._in_range: dict[str, float] = {}

    @property
    def buffer(self) -> bytearray:
        return self._lines.buffer

    def feed(self, data: bytes, now: float = 0) -> Iterator[str | Garbled]:
        for line in self._lines.feed(data):
            code = None if line is None else line.strip(_WRAPPING).decode("latin-1")
            if code is None or not (code.isascii() and code.isprintable()):
                yield Garbled()
            elif code and code.upper() not in self._ignored and not self._is_a_repeat(code.upper(), now):
                yield code.upper()

    def fall_silent(self) -> Iterator[Garbled]:
        """Reports half a code that nothing has followed, since it was a card."""
        unfinished = self.buffer.strip(_WRAPPING)
        self._lines = LineSplitter(LONGEST_CODE, _ENDS)
        if unfinished:
            yield Garbled()

    def _is_a_repeat(self, code: str, now: float) -> bool:
        # Without the time limit, a round that began with the last round's last card would lose it.
        recent = [(each, at) for each, at in self._in_range.items() if now - at <= self._repeat_seconds]
        self._in_range = dict(recent[-_MOST_IN_RANGE:])
        was_in_range = self._in_range.pop(code, None) is not None
        self._in_range[code] = now
        return was_in_range and code != self._no_read


class Codes(Model):
    """What every reader of codes has, however it is attached."""

    codes: Annotated[str, Field(min_length=1, max_length=1000)]
    repeat_ms: Annotated[Whole, Field(ge=0, le=10_000)] = 1500
    no_read: Label | None = None
    ignore: tuple[Label, ...] = ()

    _cards: Mapping[str, str] = PrivateAttr(default_factory=dict)

    def knowing(self, cards: Mapping[str, str]) -> Self:
        """This reader with its table from code to card."""
        reader = self.model_copy()
        reader._cards = cards
        return reader

    @property
    def has_checksums(self) -> bool:
        """Whether the codes carry checksums. Only the deck can say, since a barcode may be twelve digits too."""
        return bool(self._cards) and all(map(has_sound_checksum, self._cards))

    @property
    def seconds_to_forget(self) -> float:
        """The time after which a code that comes again is surely a card, and not a repeat."""
        return self.repeat_ms / 1000 + 0.5

    def decoder(self) -> CodeDecoder:
        return CodeDecoder(self.repeat_ms / 1000, self.no_read, self.ignore)

    def report_of(self, read: str | Garbled) -> CardSeen | Garbled:
        if not isinstance(read, str):
            return read
        is_damaged = not has_sound_checksum(read) and read != (self.no_read or "").upper() and self.has_checksums
        return Garbled() if is_damaged else CardSeen(self._cards.get(read))

    @abstractmethod
    def read_codes(self) -> Iterator[str | Garbled | Online | None]:
        """Reports as `Device.watch` does, with each code in place of its card."""

    def watch(self) -> Reports:
        for read in self.read_codes():
            yield self.report_of(read) if isinstance(read, str) else read


class CodeReader(SerialSettings, Codes):
    driver: Literal["codes"]

    def read_codes(self) -> Iterator[str | Garbled | Online | None]:
        decoder = self.decoder()
        with open_line(self) as line:
            yield Online()
            while True:
                yield from decoder.feed(line.read(), time.monotonic())
                if line.is_silent:
                    yield from decoder.fall_silent()
                yield None
