"""The card readers that only talk: a Bee-Tek shoe, and a barcode reader."""

import time
from collections.abc import Iterable
from pathlib import Path

from drivers.sim.cable import Cable

RESHUFFLE_SECONDS = 2.0


def beetek_record(card: str | None) -> bytes:
    """What the shoe sends for a card drawn in the free-dealing mode, or for a misread (None)."""
    if card is None:
        return b" [Game]<Game> \r\n [GameAlarm]<Alarm:E3 Card Not Read> \r\n"
    return f" [Manual Burn Cards]<Card:{card.upper()}> \r\n".encode()


def barcode(card: str) -> str:
    """A card's barcode: a suit digit, then the rank times ten."""
    return f"{'shcd'.index(card[1]) + 1}{'A23456789TJQK'.index(card[0]) + 1:02}0"


class SimulatedShoe(Cable):
    def draw(self, cards: Iterable[str | None]) -> None:
        self.send(b"".join(map(beetek_record, cards)))


class SimulatedScanner(Cable):
    """Sends every code twice, as such readers often do. A card that came back at once would be one that never left."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._misreads = 0
        self._back_at: dict[str, float] = {}

    def draw(self, cards: Iterable[str | None]) -> None:
        for card in cards:
            if card:
                time.sleep(max(0, self._back_at.get(card, 0) - time.monotonic()))
                self._back_at[card] = time.monotonic() + RESHUFFLE_SECONDS
            else:
                self._misreads += 1
            self.send(f"{barcode(card) if card else f'9{self._misreads}'}\r\n".encode() * 2)
