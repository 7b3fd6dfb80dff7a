"""The best five of up to seven cards: its category, its order and its name."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from fractions import Fraction
from math import comb

from controller.game.cards import ACE, DECK, Card
from controller.language import N_, gettext


class Category(StrEnum):
    """The kinds of hand, from lowest to highest."""

    HIGH_CARD = "high_card"
    PAIR = "pair"
    TWO_PAIR = "two_pair"
    THREE_OF_A_KIND = "three_of_a_kind"
    STRAIGHT = "straight"
    FLUSH = "flush"
    FULL_HOUSE = "full_house"
    FOUR_OF_A_KIND = "four_of_a_kind"
    STRAIGHT_FLUSH = "straight_flush"
    ROYAL_FLUSH = "royal_flush"


# How many of the 133,784,560 seven-card hands make each.
SEVEN_CARD_COUNTS = dict(
    zip(
        Category,
        (23_294_460, 58_627_800, 31_433_400, 6_461_620, 6_180_020, 4_047_644, 3_473_184, 224_848, 37_260, 4_324),
        strict=True,
    )
)

CHANCES = {hand: Fraction(count, comb(52, 7)) for hand, count in SEVEN_CARD_COUNTS.items()}

_CATEGORIES = tuple(Category)
# fmt: off
_WORDS = (
    N_("two"), N_("three"), N_("four"), N_("five"), N_("six"), N_("seven"), N_("eight"), N_("nine"), N_("ten"),
    N_("jack"), N_("queen"), N_("king"), N_("ace"),
)
_PLURALS = (
    N_("twos"), N_("threes"), N_("fours"), N_("fives"), N_("sixes"), N_("sevens"), N_("eights"), N_("nines"),
    N_("tens"), N_("jacks"), N_("queens"), N_("kings"), N_("aces"),
)
# fmt: on
_NAMES = {
    Category.HIGH_CARD: N_("{one[0]} high, {one[1]} kicker"),
    Category.PAIR: N_("pair of {many[0]}, {one[2]} kicker"),
    Category.TWO_PAIR: N_("two pair, {many[0]} and {many[2]}, {one[4]} kicker"),
    Category.THREE_OF_A_KIND: N_("three of a kind, {many[0]}, {one[3]} kicker"),
    Category.STRAIGHT: N_("straight, {one[0]} high"),
    Category.FLUSH: N_("flush, {one[0]} high"),
    Category.FULL_HOUSE: N_("full house, {many[0]} full of {many[3]}"),
    Category.FOUR_OF_A_KIND: N_("four of a kind, {many[0]}, {one[4]} kicker"),
    Category.STRAIGHT_FLUSH: N_("straight flush, {one[0]} high"),
    Category.ROYAL_FLUSH: N_("royal flush"),
}


def hand_name(category: Category, best_five: Sequence[Card]) -> str:
    """A hand's name, as a dealer calls it."""
    one = [gettext(_WORDS[card.rank - 2]) for card in best_five]
    many = [gettext(_PLURALS[card.rank - 2]) for card in best_five]
    return gettext(_NAMES[category]).format(one=one, many=many).capitalize()


@dataclass(frozen=True, order=True)
class Hand:
    """The best five of some cards. Hands compare by strength alone, so equal hands tie whatever their suits."""

    strength: tuple[int, ...]
    category: Category = field(compare=False)
    best_five: tuple[Card, ...] = field(compare=False)

    @property
    def name(self) -> str:
        return hand_name(self.category, self.best_five)


def evaluate(cards: Iterable[Card]) -> Hand:
    """The best hand, with the cards that make it. Where those are not needed, `strength` is quicker."""
    left = list(cards)
    if not 5 <= len(left) <= 7:
        raise ValueError(f"a hand is made from 5 to 7 cards, not {len(left)}")
    level, *ranks = _strength(_held(left)).to_bytes(6)
    if (category := _CATEGORIES[level]) in (Category.FLUSH, Category.STRAIGHT_FLUSH, Category.ROYAL_FLUSH):
        suits = [card.suit for card in left]
        left = [card for card in left if suits.count(card.suit) >= 5]
    best_five = []
    for rank in ranks:
        best_five.append(next(card for card in left if card.rank == rank))
        left.remove(best_five[-1])
    return Hand((level, *ranks), category, tuple(best_five))


def strength(cards: Sequence[Card]) -> int:
    """Seven cards as one number that orders them. Its six bytes are the category, then the ranks of the best five."""
    if len(cards) != 7:
        raise ValueError("a strength is of exactly seven cards")
    return _strength(_held(cards))


def category_of(strength: int) -> Category:
    return _CATEGORIES[strength >> 40]


_HIGH_CARD, _PAIR, _TWO_PAIR, _THREE, _STRAIGHT, _FLUSH, _FULL_HOUSE, _FOUR, _STRAIGHT_FLUSH, _ROYAL_FLUSH = (
    level << 40 for level in range(len(Category))
)

# A set of ranks is 13 bits, the two lowest. A set of cards is one of those for each suit.
_CARD_BITS = {card: 1 << position for position, card in enumerate(DECK)}
_RANK_BITS = {rank: 1 << rank - 2 for rank in range(2, ACE + 1)}
_ALL_RANKS = sum(_RANK_BITS.values())


def _tabulate() -> tuple[list[int], list[int], list[int]]:
    """For every set of ranks: its five highest, a byte each; its best straight; and its strength if it is one suit."""
    highest = [0]
    for rank in _RANK_BITS:
        highest += [rank << 32 | lower >> 8 for lower in highest]
    straights = [0] * len(highest)
    for top in range(5, ACE + 1):
        run = [rank if rank > 1 else ACE for rank in range(top, top - 5, -1)]
        needed = sum(_RANK_BITS[rank] for rank in run)
        found = int.from_bytes(run)
        straights = [found if ranks & needed == needed else lower for ranks, lower in enumerate(straights)]
    flushes = [_as_one_suit(five, run) for five, run in zip(highest, straights, strict=True)]
    return highest, straights, flushes


def _as_one_suit(five: int, run: int) -> int:
    """The strength of one suit's cards, from their highest five and any straight. It is 0 for fewer than five."""
    if run:
        return (_ROYAL_FLUSH if run >> 32 == ACE else _STRAIGHT_FLUSH) | run
    return _FLUSH | five if five & 0xFF else 0


_HIGHEST, _STRAIGHTS, _FLUSHES = _tabulate()


def _held(cards: Sequence[Card]) -> int:
    held = 0
    try:
        for card in cards:
            held |= _CARD_BITS[card]
    except KeyError:
        raise ValueError("a hand is made from five to seven cards, and from nothing else") from None
    if held.bit_count() != len(cards):
        raise ValueError("a hand cannot hold the same card twice")
    return held


def _strength(held: int) -> int:
    s = held & _ALL_RANKS
    h = held >> 13 & _ALL_RANKS
    d = held >> 26 & _ALL_RANKS
    c = held >> 39
    # Seven cards that hold a flush or a straight have no room for a full house or four of a kind.
    if flush := _FLUSHES[s] or _FLUSHES[h] or _FLUSHES[d] or _FLUSHES[c]:
        return flush
    if straight := _STRAIGHTS[ranks := s | h | d | c]:
        return _STRAIGHT | straight
    pairs = ranks ^ s ^ h ^ d ^ c
    # Multiplying a rank by 0x0101 writes it into two bytes, and shifting kickers right drops the lowest of them.
    if threes := (s & h | d & c) & (s & d | h & c):
        if four := s & h & d & c:
            return _FOUR | (_HIGHEST[four] >> 32) * 0x0101010100 | _HIGHEST[ranks ^ four] >> 32
        three = _HIGHEST[threes] >> 32
        if full_of := _HIGHEST[(threes | pairs) ^ _RANK_BITS[three]] >> 32:
            return _FULL_HOUSE | three * 0x0101010000 | full_of * 0x0101
        return _THREE | three * 0x0101010000 | _HIGHEST[ranks ^ threes] >> 24
    if not pairs:
        return _HIGH_CARD | _HIGHEST[ranks]
    high, low = divmod(_HIGHEST[pairs] >> 24, 0x100)
    if low:
        kickers = ranks ^ _RANK_BITS[high] ^ _RANK_BITS[low]
        return _TWO_PAIR | high * 0x0101000000 | low * 0x010100 | _HIGHEST[kickers] >> 32
    return _PAIR | high * 0x0101000000 | _HIGHEST[ranks ^ pairs] >> 16
