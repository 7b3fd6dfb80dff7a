"""A card-reading shuffler that speaks our own protocol."""

import re
import time
from collections.abc import Iterator
from typing import Literal

from controller.language import N_
from drivers.device import DeviceError, Reports
from drivers.reports import Offline, Online, Packet, Report, Retried
from drivers.serial_port import Line, SerialSettings, open_line
from drivers.shuffler_frames import Frame, FrameDecoder

SILENCE_SECONDS = 2.0
STORE_SECONDS = 0.5

_STATUS: dict[str, Online | Offline] = {
    "READY": Online(),
    "JAM": Offline(N_("The shuffler is jammed. Clear it.")),
    "DOOR": Offline(N_("The shuffler's door is open. Close it.")),
}


class Shuffler(SerialSettings):
    driver: Literal["shuffler"]

    def watch(self) -> Reports:
        decoder = FrameDecoder()
        heard_at = time.monotonic()
        with open_line(self) as line:
            while time.monotonic() - heard_at < SILENCE_SECONDS:
                for frame in decoder.feed(line.read()):
                    if frame:
                        yield from _take(frame, line)
                        heard_at = time.monotonic()
                    else:
                        yield Retried()
                yield None
        raise DeviceError(N_("The shuffler is silent. Check its power, its cable and the baud rate."))


def _take(frame: Frame, line: Line) -> Iterator[Report]:
    if frame.kind == "BEAT":
        yield _STATUS.get(frame.text, Offline(N_("The shuffler is not ready. Look at its panel.")))
    elif frame.kind != "ACK":
        yield (packet := _packet(frame))
        if packet.stored.wait(STORE_SECONDS):
            line.write(Frame(frame.session, frame.number, "ACK").encode())


def _packet(frame: Frame) -> Packet:
    """A frame as a report. HELLO, and any kind that is not known, carries nothing but its number."""
    cards = [card if re.fullmatch("[2-9TJQKA][shdc]", card) else None for card in frame.text.split()]
    count = int(frame.text) if re.fullmatch(r"\d{1,3}", frame.text) else 0
    return Packet(
        frame.session,
        frame.number,
        cards=tuple(cards) if frame.kind == "CARDS" else (),
        deck_count=count if frame.kind == "DECK" else None,
        mishap="jam" if frame.kind == "JAM" else "door" if frame.kind == "DOOR" else None,
    )
