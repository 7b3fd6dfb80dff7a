"""What a driver tells the table."""

from dataclasses import dataclass, field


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


Report = Online | Offline | CardSeen | Garbled | Levels
