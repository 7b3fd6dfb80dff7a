"""Bytes into lines, with a bounded buffer."""

from collections.abc import Iterator


class LineSplitter:
    """CR, LF or both end a line. One that is too long comes out as None."""

    def __init__(self, longest: int) -> None:
        self._longest = longest
        self.buffer = bytearray()

    def feed(self, data: bytes) -> Iterator[bytes | None]:
        for byte in data:
            if byte not in b"\r\n":
                self.buffer.append(byte)
                del self.buffer[self._longest + 1 :]
            elif self.buffer:
                line, self.buffer = bytes(self.buffer), bytearray()
                yield line if len(line) <= self._longest else None
