"""How long a HID device's reports are, and putting each together from its USB packets."""

from collections import Counter
from collections.abc import Iterator, Mapping

UNNUMBERED = 0

_INPUT, _REPORT_SIZE, _REPORT_ID, _REPORT_COUNT, _PUSH, _POP, _LONG_ITEM = 0x80, 0x74, 0x84, 0x94, 0xA4, 0xB4, 0xFE


def input_lengths(descriptor: bytes) -> dict[int, int]:
    """The bytes in each input report, its id included, by that id."""
    bits = Counter[int]()
    settings = Counter[int]()
    pushed = list[Counter[int]]()
    for tag, value in _items(descriptor):
        if tag == _INPUT:
            bits[settings[_REPORT_ID]] += settings[_REPORT_SIZE] * settings[_REPORT_COUNT]
        elif tag == _PUSH:
            pushed.append(settings.copy())
        elif tag == _POP and pushed:
            settings = pushed.pop()
        else:
            settings[tag] = value
    return {number: (count + 7) // 8 + (0 if number == UNNUMBERED else 1) for number, count in bits.items()}


def _items(descriptor: bytes) -> Iterator[tuple[int, int]]:
    while len(descriptor) > 1:
        prefix = descriptor[0]
        size = descriptor[1] + 2 if prefix == _LONG_ITEM else (0, 1, 2, 4)[prefix & 0x03]
        yield prefix & 0xFC, int.from_bytes(descriptor[1 : 1 + size], "little")
        descriptor = descriptor[1 + size :]


class ReportAssembler:
    """Joins packets into reports.

    A report ends at its length, or with a short packet. One of unknown length is taken to be one packet.
    """

    def __init__(self, lengths: Mapping[int, int], packet_size: int) -> None:
        self._lengths = lengths
        self._packet_size = packet_size
        self.buffer = b""

    def feed(self, packet: bytes) -> bytes:
        """The report that this packet completes, or nothing."""
        if not packet:
            return b""
        report = self.buffer + packet
        length = self._lengths.get(report[0]) or self._lengths.get(UNNUMBERED, 0)
        is_whole = len(report) >= length or len(packet) < self._packet_size
        self.buffer = b"" if is_whole else report
        return report if is_whole else b""
