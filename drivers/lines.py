"""Bytes into lines, with a bounded buffer."""

from collections.abc import Iterator


class LineSplitter:
    """Splits bytes into lines at any run of `ends`. A line that is too long comes out as None."""

    def __init__(self, longest: int, ends: bytes = b"\r\n") -> None:
        self._longest = longest
        self._ends = ends
        self.buffer = bytearray()

    def feed(self, data: bytes) -> Iterator[bytes | None]:
        for byte in data:
            if byte not in self._ends:
                self.buffer.append(byte)
                del self.buffer[self._longest + 1 :]
            elif self.buffer:
                line = bytes(self.buffer)
                self.buffer = bytearray()
                yield line if len(line) <= self._longest else None
