"""The card readers that only talk: a Bee-Tek shoe, and a barcode reader."""

from collections.abc import Iterable
from pathlib import Path

from drivers.sim.cable import Cable


def beetek_record(card: str | None) -> bytes:
    """For a card drawn in the free-dealing mode, or a misread (None)."""
    if card is None:
        return b" [Game]<Game> \r\n [GameAlarm]<Alarm:E3 Card Not Read> \r\n"
    return f" [Manual Burn Cards]<Card:{card.upper()}> \r\n".encode()


def barcode(card: str) -> str:
    """A suit digit, then the rank times ten."""
    return f"{'shcd'.index(card[1]) + 1}{'A23456789TJQK'.index(card[0]) + 1:02}0"


class SimulatedShoe(Cable):
    def draw(self, cards: Iterable[str | None]) -> None:
        self.send(b"".join(map(beetek_record, cards)))


class SimulatedScanner(Cable):
    """Sends every code twice, as such readers often do."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._misreads = 0

    def draw(self, cards: Iterable[str | None]) -> None:
        for card in cards:
            self._misreads += card is None
            self.send(f"{barcode(card) if card else f'9{self._misreads}'}\r\n".encode() * 2)
