"""An Alpha (BetaBrite) LED sign. It never replies."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass

from drivers.device import IDLE_SECONDS, DeviceError, Reports
from drivers.reports import Online
from drivers.serial_port import Line, SerialSettings, open_line

LONGEST_STRING = 125
REFRESH_SECONDS, SET_UP_SECONDS = 5, 60
STALE = ("JACKPOT METER", "NOT CURRENT", "ASK YOUR DEALER")

_LABELS = "123"
# Text file A, always on, and three string files. Writing a string does not blank the sign, and writing text does.
_ALLOCATE = "E$AAU0100FF00" + "".join(f"{label}BL{LONGEST_STRING:04X}0000" for label in _LABELS)
_SHOW_THE_STRINGS = "AA\x1b b" + "\r".join(f"\x10{label}" for label in _LABELS)


def packet(command: str) -> bytes:
    body = b"\x02" + command.encode("ascii") + b"\x03"
    return b"\0\0\0\0\0\x01Z00" + body + b"%04X\x04" % (sum(body) & 0xFFFF)


def write_string(label: str, text: str) -> bytes:
    """The packet that sets one string. Anything but printable ASCII would be a command to the sign, and is replaced."""
    plain = "".join(character if " " <= character <= "~" else "?" for character in text)
    return packet(f"G{label}{plain[:LONGEST_STRING]}")


def _write_pages(pages: Sequence[str]) -> bytes:
    return b"".join(map(write_string, _LABELS, pages))


def _set_up(line: Line) -> None:
    line.write(packet(_ALLOCATE))
    time.sleep(0.5)  # The sign is deaf while it wipes its memory.
    line.write(packet(_SHOW_THE_STRINGS))


@dataclass(frozen=True)
class AlphaSign:
    """Shows three pages in turn. `pages` gives None when there is nothing current to show.

    A sign that was off when it was set up stays blank, and cannot say so. So it is set up every `set_up_seconds`.
    """

    settings: SerialSettings
    pages: Callable[[], Sequence[str] | None]
    set_up_seconds: float = SET_UP_SECONDS

    def watch(self) -> Reports:
        with open_line(self.settings) as line:
            try:
                while True:
                    _set_up(line)
                    yield Online()
                    yield from self._show(line, until=time.monotonic() + self.set_up_seconds)
            finally:
                with suppress(DeviceError):
                    line.write(_write_pages(STALE))

    def _show(self, line: Line, until: float) -> Reports:
        shown = None
        refresh_at = 0.0
        while time.monotonic() < until:
            if (pages := self.pages() or STALE) != shown or time.monotonic() >= refresh_at:
                line.write(data := _write_pages(shown := pages))
                refresh_at = time.monotonic() + REFRESH_SECONDS
                time.sleep(11 * len(data) / self.settings.baud)  # Or old amounts would queue on a slow line.
            time.sleep(IDLE_SECONDS)
            yield None
