"""What a driver tells the table."""

from dataclasses import dataclass, field
from threading import Event
from typing import Literal


@dataclass(frozen=True)
class Online:
    pass


@dataclass(frozen=True)
class Offline:
    message: str


@dataclass(frozen=True)
class CardSeen:
    """A card written as `Th`, or None for one that passed but could not be read."""

    card: str | None = field(repr=False)


@dataclass(frozen=True)
class Garbled:
    """Bytes that were no record. One may have been lost among them."""


@dataclass(frozen=True)
class Levels:
    """The pins that read high. Raw: polarity and debouncing come later."""

    high: frozenset[int]


@dataclass(frozen=True)
class Packet:
    """A numbered report from a reader that sends it again until `stored` is set."""

    session: str
    number: int
    cards: tuple[str | None, ...] = field(default=(), repr=False)
    deck_count: int | None = None
    mishap: Literal["jam", "door"] | None = None
    stored: Event = field(default_factory=Event, compare=False, repr=False)


@dataclass(frozen=True)
class Retried:
    """A damaged frame that will be sent again. It loses nothing, but many of them mean a bad line."""


Report = Online | Offline | CardSeen | Garbled | Levels | Packet | Retried
