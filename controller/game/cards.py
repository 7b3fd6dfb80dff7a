"""Cards, as the table writes them and as people type them."""

import re
from collections.abc import Iterable
from enum import StrEnum
from functools import cached_property
from typing import TYPE_CHECKING, Annotated

from pydantic import PlainSerializer, PlainValidator

RANKS = "23456789TJQKA"
SUITS = "shdc"
ACE = 14
UNREAD = "??"
FEWEST_EXTRA_CARDS, MOST_EXTRA_CARDS = 3, 5

_SUIT_SIGNS = str.maketrans("♠♥♦♣♤♡♢♧", SUITS * 2, "\ufe0e\ufe0f")
_SEPARATORS = re.compile(r"[\s,]+")


class _CardBase(StrEnum):
    @cached_property
    def rank(self) -> int:
        """2 to 14, the ace high."""
        return RANKS.index(self[0]) + 2

    @property
    def suit(self) -> str:
        return self[1]

    def __repr__(self) -> str:
        # Whatever prints a state by accident, a traceback say, must not turn a card over.
        return "<card>"


if TYPE_CHECKING:

    class Card(_CardBase): ...

else:
    Card = _CardBase("Card", {rank + suit: rank + suit for suit in SUITS for rank in RANKS})

DECK: tuple[Card, ...] = tuple(Card)
NEW_DECK = tuple(Card(rank + suit) for suit in SUITS for rank in "A23456789TJQK")
NEW_DECK_ORDER = "ace to king of spades, then hearts, diamonds and clubs"


def parse_card(text: str) -> Card:
    """Read `Th`, `TH`, `th`, `10h` or `T♥`."""
    if card := Card.__members__.get(text):
        return card
    plain = text.strip().translate(_SUIT_SIGNS).replace("10", "T")
    try:
        return Card(plain[:1].upper() + plain[1:].lower())
    except ValueError:
        raise ValueError(
            f"{text!r:.20} is not a card. Write a rank (2-9, T, J, Q, K, A) then a suit (s, h, d, c), as in Th."
        ) from None


def parse_cards(text: str) -> tuple[Card | None, ...]:
    """Read cards parted by spaces or commas. `??` is an unread card, and comes back as None."""
    return tuple(None if word == UNREAD else parse_card(word) for word in _SEPARATORS.split(text) if word)


def write_cards(cards: Iterable[Card | None]) -> str:
    return " ".join(card or UNREAD for card in cards)


def repeated(cards: Iterable[Card | None]) -> Card | None:
    """The first card that comes twice, if any does."""
    seen = set()
    for card in filter(None, cards):
        if card in seen:
            return card
        seen.add(card)
    return None


def _from(least: int, most: int) -> PlainValidator:
    def read(value: object) -> tuple[Card | None, ...]:
        text = write_cards(value) if isinstance(value, tuple) else value
        if not isinstance(text, str):
            raise ValueError('write the cards as one string, as in "As Kd".')
        cards = parse_cards(text)
        if not least <= len(cards) <= most:
            count = least if least == most else f"{least} to {most}"
            raise ValueError(f"{count} cards are needed, and there are {len(cards)}.")
        return cards

    return PlainValidator(read, json_schema_input_type=str)


_AS_TEXT = PlainSerializer(write_cards, return_type=str)
HoleCards = Annotated[tuple[Card | None, ...], _from(2, 2), _AS_TEXT]
BoardCards = Annotated[tuple[Card | None, ...], _from(5, 5), _AS_TEXT]
ExtraCards = Annotated[tuple[Card | None, ...], _from(FEWEST_EXTRA_CARDS, MOST_EXTRA_CARDS), _AS_TEXT]
