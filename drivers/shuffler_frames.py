"""The frames of the shuffler protocol, in both directions. docs/shuffler-protocol.md defines them."""

import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from drivers.lines import LineSplitter

LONGEST_LINE = 160

_FRAME = re.compile(rb"\$(([0-9A-F]{8}),(\d{1,10}),([A-Z]{1,8}),([0-9A-Za-z? ]*))\*([0-9A-F]{8})$")


class Frame(NamedTuple):
    session: str
    number: int
    kind: str
    text: str = ""

    def encode(self) -> bytes:
        body = f"{self.session},{self.number},{self.kind},{self.text}".encode()
        return b"$%s*%08X\r\n" % (body, zlib.crc32(body))


class FrameDecoder:
    """Turns bytes into frames, with None for a line that is no sound one.

    Rubbish before a frame's `$` is passed over.
    """

    def __init__(self) -> None:
        self._lines = LineSplitter(LONGEST_LINE)

    @property
    def buffer(self) -> bytearray:
        return self._lines.buffer

    def feed(self, data: bytes) -> Iterator[Frame | None]:
        for line in self._lines.feed(data):
            match = _FRAME.search(line or b"")
            if match and zlib.crc32(match[1]) == int(match[6], 16):
                yield Frame(match[2].decode(), int(match[3]), match[4].decode(), match[5].decode())
            else:
                yield None
