"""Cards that make a given hand. They are only candidates: the judge says which row each deal reaches."""

from collections.abc import Iterator
from itertools import combinations
from random import Random
from typing import NamedTuple

from controller.game.cards import DECK
from hil import judge

# Seven cards whose first five make the hand, and two with which the dealer beats it if the first two are the box's.
_EXAMPLES = {
    "royal_flush": ("As Ks Qs Js Ts 2h 7d", "7c 3d"),
    "straight_flush": ("5h 6h 7h 8h 9h 2c Kd", "Th Jh"),
    "four_of_a_kind": ("7c 7d 7h 7s Kc Kd 2h", "Kh Ks"),
    "full_house": ("8c 8d 8h Ks Kd 2c 5h", "Kh 2d"),
    "flush": ("3d 9d Qd 8d 5d 2c Js", "Ad 4d"),
    "straight": ("5c 6d 7h 8s 9c 2d Kh", "Td Js"),
    "three_of_a_kind": ("4c 4d 4h 9s Kd 2c Jh", "9c 9d"),
    "two_pair": ("5c 9d 5h 9s Kd 2c Jh", "Kh Js"),
    "pair": ("Qc Qd 2h 9s 7d 4c Jh", "Ks Kd"),
    "high_card": ("Ac 7d 2h 9s Kd 4c Jh", "Ks 3d"),
}
HANDS = tuple(_EXAMPLES)
_DEALERS_TRIED = 20


class Deal(NamedTuple):
    hole: list[str]
    board: list[str]
    dealer: list[str]
    extra: tuple[str, ...] = ()

    @classmethod
    def of(cls, hole: str, board: str, dealer: str) -> "Deal":
        return cls(hole.split(), board.split(), dealer.split())

    @property
    def rest(self) -> list[str]:
        return deck_without(*self.hole, *self.board, *self.dealer)


def deck_without(*taken: str) -> list[str]:
    """A deck less those cards. It is always shuffled in the same way, so that two runs of one file deal alike."""
    rest: list[str] = [card for card in DECK if card not in taken]
    Random(" ".join(taken)).shuffle(rest)
    return rest


def pairs_from(cards: list[str]) -> list[list[str]]:
    return [cards[first : first + 2] for first in range(0, len(cards) - 1, 2)]


def making(hand: str) -> Iterator[Deal]:
    """Deals with the hand's five cards in each of the 21 ways that they can lie, against one dealer after another."""
    seven, better = (cards.split() for cards in _EXAMPLES[hand])
    for places in combinations(range(7), 5):
        five = iter(seven[:5])
        others = iter(seven[5:])
        laid = [next(five if place in places else others) for place in range(7)]
        for dealer in [*pairs_from(deck_without(*seven))[:_DEALERS_TRIED], better]:
            yield Deal(laid[:2], laid[2:], dealer)


def making_with_extra(hand: str, count: int) -> Iterator[Deal]:
    """Deals with the hand's five cards in the hole and among so many extra cards, on board after board."""
    own = _EXAMPLES[hand][0].split()[: 2 + count]
    rest = deck_without(*own)
    for first in range(_DEALERS_TRIED):
        yield Deal(own[:2], rest[first : first + 5], rest[first + 5 : first + 7], tuple(own[2:]))


def holding(row: str) -> Iterator[Deal]:
    """Deals with every two hole cards of a row such as `AKs` or `AA vs KK`, against each hand that it names."""
    own, *dealers = judge.ranges_of(row)
    holes = [list[str](two) for two in combinations(DECK, 2)]
    named = [two for two in holes if dealers and judge.is_in(dealers[0], two)]
    for hole in (two for two in holes if judge.is_in(own, two)):
        choices = [two for two in named if not {*two} & {*hole}] if dealers else pairs_from(deck_without(*hole))
        for dealer in choices[:_DEALERS_TRIED]:
            yield Deal(hole, deck_without(*hole, *dealer)[:5], dealer)
