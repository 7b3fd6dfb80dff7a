"""The Bee-Tek electronic shoe. It only talks: there is no checksum, sequence number or acknowledgement."""

import re
from collections.abc import Iterator
from typing import Literal

from drivers.device import Reports
from drivers.reports import CardSeen, Garbled, Online
from drivers.serial_port import SerialSettings, open_line

LONGEST_RECORD = 96

# Only a warning may come with no heading. Any other record that lacks one has lost bytes.
_RECORD = re.compile(rb"(?:\[[^\[\]<>]*\] *|(?=<W0x))<([^\[\]<>]*)>$", re.IGNORECASE)
_CARD = re.compile(rb"(10|[2-9TJQKA])([SHDC])")
_PADDING = b" \t\0\r\n"


class BeeTekDecoder:
    def __init__(self) -> None:
        self.buffer = bytearray()
        self._overflowed = False
        self._unpaired_misread: bytes | None = None

    def feed(self, data: bytes) -> Iterator[CardSeen | Garbled]:
        for byte in data:
            if self.buffer or byte not in _PADDING:
                self.buffer.append(byte)
            if len(self.buffer) > LONGEST_RECORD:
                del self.buffer[0]
                self._overflowed = True
            if self.buffer and byte in b">\r\n":
                yield from self._finish()

    def fall_silent(self) -> Iterator[Garbled]:
        """Reports half a record that nothing has followed. It was a card, and no later record will come to show it."""
        if self.buffer:
            self.buffer = bytearray()
            self._overflowed = False
            yield Garbled()

    def _finish(self) -> Iterator[CardSeen | Garbled]:
        record = _RECORD.search(bytes(self.buffer))
        overflowed = self._overflowed
        self.buffer = bytearray()
        self._overflowed = False
        if not record or record.start() or overflowed:
            yield Garbled()
        if record:
            yield from self._read(record[1].strip().upper())

    def _read(self, body: bytes) -> Iterator[CardSeen | Garbled]:
        if body.startswith(b"CARD:"):
            self._unpaired_misread = None
            card = _CARD.fullmatch(body.removeprefix(b"CARD:").strip())
            yield CardSeen((card[1].replace(b"10", b"T") + card[2].lower()).decode() if card else None)
        elif body == b"GAME" or body.startswith(b"ALARM:E3"):
            # One misread may come as a failed read, as an alarm, or as one of each.
            is_second_half = self._unpaired_misread not in (None, body[:4])
            self._unpaired_misread = None if is_second_half else body[:4]
            if not is_second_half:
                yield CardSeen(None)
        elif not body.startswith(b"W0X"):
            yield Garbled()


class BeeTekShoe(SerialSettings):
    driver: Literal["beetek"]

    def watch(self) -> Reports:
        decoder = BeeTekDecoder()
        with open_line(self) as line:
            yield Online()
            while True:
                yield from decoder.feed(line.read())
                if line.is_silent:
                    yield from decoder.fall_silent()
                yield None
