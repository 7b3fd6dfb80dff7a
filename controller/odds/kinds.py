"""Cards that play alike are one kind, and are counted rather than listed.

With no three of a suit on the board, only ranks matter: 13 kinds of four cards. With three, one suit matters too: 13
kinds of three cards outside it, and 13 of one card in it. That leaves 6,175 boards and 36,608, of 2,598,960.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, combinations_with_replacement
from math import comb

import numpy as np
from numpy.typing import NDArray

from controller.game.cards import RANKS, Card
from controller.game.hands import Category, category_of, evaluate, strength

Ints = NDArray[np.int64]

# A key counts each rank in base five, and above that marks the ranks that are in the suit. Keys add up.
_IN_SUIT_AT = 31
_RANK_KEYS = 5 ** np.arange(13, dtype=np.int64)
_BINOMIALS = np.array([[comb(n, k) for k in range(6)] for n in range(5)])


def ranks_only(keys: Ints) -> Ints:
    return keys & (1 << _IN_SUIT_AT) - 1


def position_in(ordered: Ints, keys: Ints) -> Ints:
    """Where each key is among ordered ones.

    A key that is not there stands for cards that no deck holds. It gets some position, and always no weight.
    """
    return np.minimum(np.searchsorted(ordered, keys), len(ordered) - 1)


@dataclass(frozen=True)
class Sets:
    """Ways of holding some cards, in order of key. `counts` has how many of each kind."""

    keys: Ints
    counts: Ints

    def __getitem__(self, which: slice) -> "Sets":
        return Sets(self.keys[which], self.counts[which])


@dataclass(frozen=True)
class Kinds:
    keys: Ints
    copies: Ints
    least_in_suit: int

    def sets(self, size: int, still_to_come: int = 0) -> Sets:
        """The ways of holding that many cards that can still become a board of this sort."""
        members = np.array(list(combinations_with_replacement(range(len(self.keys)), size)))
        counts = (members[:, :, None] == np.arange(len(self.keys))).sum(axis=1, dtype=np.int8)
        is_possible = (counts <= self.copies).all(axis=1) & (
            counts[:, 13:].sum(axis=1) + still_to_come >= self.least_in_suit
        )
        keys = self.keys[members[is_possible]].sum(axis=1)
        order = np.argsort(keys)
        return Sets(keys[order], counts[is_possible][order].astype(np.int64))

    @cached_property
    def pairs(self) -> tuple[Ints, Ints]:
        first, second = np.triu_indices(len(self.keys))
        order = np.argsort(self.keys[first] + self.keys[second], kind="stable")
        return first[order], second[order]

    @cached_property
    def pair_keys(self) -> Ints:
        return self.keys[self.pairs[0]] + self.keys[self.pairs[1]]

    def ways(self, counts: Ints) -> Ints:
        """How many sets of real cards each stands for."""
        return np.asarray(_BINOMIALS[self.copies, counts].prod(axis=-1))

    def ways_to_draw_two(self, left: Ints, which: Ints | slice = slice(None)) -> Ints:
        first, second = (kinds[which] for kinds in self.pairs)
        is_a_pair = first == second
        return np.asarray(left[..., first] * (left[..., second] - is_a_pair) >> is_a_pair)


BY_RANK = Kinds(_RANK_KEYS, np.full(13, 4), least_in_suit=0)
BY_SUIT = Kinds(
    np.concatenate([_RANK_KEYS, _RANK_KEYS + (1 << _IN_SUIT_AT + np.arange(13))]),
    np.repeat([3, 1], 13),
    least_in_suit=3,
)


class Strengths:
    """Every seven-card hand's place in the order of hands, from the table's own evaluator."""

    def __init__(self) -> None:
        sevens = BY_RANK.sets(7)
        ranks_held = np.repeat(np.tile(np.arange(13), len(sevens.keys)), sevens.counts.ravel()).reshape(-1, 7)
        # With the suits taken in turn, no five share one and no card comes twice.
        by_place = np.array([[Card(rank + suit) for rank in RANKS] for suit in "shdcshd"], object)
        plain = [strength(cards) for cards in by_place[np.arange(7), ranks_held].tolist()]
        flushes = np.zeros(1 << 13, np.int64)
        for ranks in (each for size in (5, 6, 7) for each in combinations(range(13), size)):
            hand = evaluate(Card(RANKS[rank] + "s") for rank in ranks)
            flushes[sum(1 << rank for rank in ranks)] = int.from_bytes(hand.strength)
        ordered, places = np.unique(np.concatenate([plain, flushes]), return_inverse=True)
        self._keys, self._plain, self._flushes = sevens.keys, *np.split(places.astype(np.int16), [len(plain)])
        self.categories = np.array([list(Category).index(category_of(each)) for each in ordered.tolist()])
        self.lowest_qualifier = int(np.argmax(self.categories > 0))

    def of(self, keys: Ints) -> NDArray[np.int16]:
        plain = self._plain[position_in(self._keys, ranks_only(keys))]
        return np.asarray(np.maximum(plain, self._flushes[keys >> _IN_SUIT_AT & 0x1FFF]))
