"""The main game under best play, worked back from the river over every deal there is.

Whatever is summed over boards is summed first as if suits did not matter. Then, for each suit, what it changes on the
boards that have three of it is added. No board has three of two suits, so nothing is counted twice.
"""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from math import comb, gcd
from typing import Any

import numpy as np
from numpy.typing import NDArray

from controller.game.cards import Card
from controller.odds.kinds import BY_RANK, BY_SUIT, Ints, Kinds, Strengths, position_in, ranks_only
from controller.odds.payoffs import MULTIPLES, Table
from controller.odds.showdowns import DEALER_HANDS, showdowns
from controller.problem import Problem

_BOARDS = comb(50, 5)
_FLOPS = comb(50, 3)
_TURNS_AND_RIVERS = comb(47, 2)
_FLOPS_IN_A_BOARD = comb(5, 3)
_BOARDS_AT_ONCE = 128
_THREADS = 2  # numpy lets them run at once. More would take a Pi's every core from its table.
_LARGEST_PAYOFF = 10**9  # Beyond it a sum could pass 64 bits.

Advance = Callable[[float], None]


@dataclass(frozen=True)
class BestPlay:
    """What best play comes to.

    Gains are a round's mean, in minor units. `decisions` is by the size of Play, where 0 is a fold.
    """

    gain: Fraction
    decisions: dict[int, Fraction]
    gain_unseen: dict[int, Fraction]
    _means: dict[tuple[int, int], list[Fraction]]

    def mean_of(self, other: int, hole: tuple[Card, Card]) -> Fraction:
        """The mean of one of the other tables, over every showdown with those hole cards."""
        low, high = sorted(card.rank - 2 for card in hole)
        return self._means[low, high + 13 * (hole[0].suit != hole[1].suit)][other]


def best_play(
    payoffs: list[Table],
    preflop: Sequence[int] = (3, 4),
    others: Sequence[Table] = (),
    advance: Advance = lambda _: None,
) -> BestPlay:
    """Works out the best play under those payoffs. A tie at the river counts as a fold.

    `advance` is given fractions of the work as they are done. `others` are tables that sway no decision, and are summed
    on the way.
    """
    sizes = len(payoffs) - 1
    payoffs = [*payoffs, *others]
    unit = gcd(*np.array(payoffs, object).flat)
    if np.abs(np.array(payoffs, object)).max() > unit * _LARGEST_PAYOFF:
        raise Problem("Those stakes and odds are too large to work out. Give a smaller or rounder stake.")
    table = (np.array(payoffs, object) // unit).astype(np.int64)
    strengths = Strengths()
    advance(0.15)
    plain = _Layer(BY_RANK, table, strengths, None, lambda done: advance(0.05 * done))
    suited = _Layer(BY_SUIT, table, strengths, plain, lambda done: advance(0.8 * done))
    total = Fraction()
    unseen = np.zeros(len(table) - 1, object)
    decisions = dict.fromkeys(sorted({*preflop, *MULTIPLES, 0}, reverse=True), Fraction())
    scale = Fraction(unit, _BOARDS * DEALER_HANDS)
    means = {}
    flops = np.array(list(combinations(range(52), 3)))
    flop_keys = [_keys(flops, suit) for suit in (None, *range(4))]
    for hole, share in _starting_hands():
        is_free = ~np.isin(flops, hole).any(axis=1)
        views = zip((plain, *[suited] * 4), flop_keys, (None, *range(4)), strict=True)
        parts = [layer.look(_keys(np.array(hole), suit), keys[is_free]) for layer, keys, suit in views]
        played, regret, folds = (sum(each) for each in zip(*parts, strict=True))
        value, own = _decide(np.asarray(played), np.asarray(regret), np.asarray(folds), preflop)
        means[hole] = [each * scale for each in np.asarray(played)[sizes:]]
        total = total + share * value
        unseen = unseen + share * played
        decisions |= {multiple: decisions[multiple] + share * chance for multiple, chance in own.items()}
    gains = {multiple: each * scale for multiple, each in zip(MULTIPLES, unseen, strict=False)}
    return BestPlay(total * scale, decisions, gains, means)


def _decide(
    played: NDArray[Any], regret: Ints, folds: Ints, preflop: Sequence[int]
) -> tuple[Fraction, dict[int, Fraction]]:
    """The value and the decisions of one starting hand.

    `played` is the sum over boards at each size of Play. The others are by flop.
    """
    checks = regret > 0
    waiting = played[1] + Fraction(sum(regret[checks].tolist()), _FLOPS_IN_A_BOARD)
    early = max(sorted(preflop, reverse=True), key=lambda multiple: played[multiple - 1])
    if played[early - 1] >= waiting:
        return Fraction(played[early - 1]), {early: Fraction(1)}
    checked = Fraction(int(checks.sum()), _FLOPS)
    folded = Fraction(int(folds[checks].sum()), _FLOPS * _TURNS_AND_RIVERS)
    return waiting, {2: 1 - checked, 1: checked - folded, 0: folded}


def _starting_hands() -> list[tuple[tuple[int, int], Fraction]]:
    """One of each of the 169, as cards numbered by suit and then rank, with its chance."""
    pairs = [((rank, 13 + rank), 6) for rank in range(13)]
    others = [each for low, high in combinations(range(13), 2) for each in (((low, high), 4), ((low, 13 + high), 12))]
    return [(hole, Fraction(ways, comb(52, 2))) for hole, ways in pairs + others]


def _keys(cards: Ints, suit: int | None) -> Ints:
    return np.asarray(BY_SUIT.keys[cards % 13 + 13 * (cards // 13 == suit)].sum(axis=-1))


class _Layer:
    """Sums over the boards of one sort. With a layer `beneath`, of how they differ from that.

    `regret` is what playing 2x on the flop gives up, against checking and choosing at the river.
    """

    def __init__(
        self, kinds: Kinds, table: Ints, strengths: Strengths, beneath: "_Layer | None", advance: Advance
    ) -> None:
        self._kinds = kinds
        self._boards = kinds.sets(5)
        self._flops = kinds.sets(3, still_to_come=2)
        self._hole_counts = np.eye(len(kinds.keys), dtype=np.int64)[np.array(kinds.pairs)].sum(axis=0)
        shape = len(self._boards.keys), len(kinds.pair_keys)
        self._regret = np.empty(shape, np.int64)
        self._folds = np.empty(shape, np.int8)
        self._values = np.empty((len(table), *shape) if not beneath else 0, np.int64)
        self._played = np.zeros((len(table) - 1, shape[1]), object)
        self._by_flop = np.empty((2, len(self._flops.keys), shape[1]), np.int64)
        batches = [slice(first, first + _BOARDS_AT_ONCE) for first in range(0, shape[0], _BOARDS_AT_ONCE)]
        with ThreadPoolExecutor(_THREADS) as threads:
            for played in threads.map(lambda batch: self._add_rivers(batch, table, strengths, beneath), batches):
                self._played += played.astype(object)
                advance(0.7 / len(batches))
            for flop, sums in enumerate(threads.map(self._over_turns_and_rivers, range(len(self._flops.keys)))):
                self._by_flop[:, flop] = sums
                advance(0.3 / len(self._flops.keys))
        self._played //= np.maximum(kinds.ways(self._hole_counts), 1)

    def _add_rivers(self, which: slice, table: Ints, strengths: Strengths, beneath: "_Layer | None") -> Ints:
        """Fills those boards' rows, and returns their sum at each size of Play."""
        boards = self._boards[which]
        faring = showdowns(self._kinds, boards, strengths)
        values = sum(table[:, each].take(faring.categories, axis=1) * count for each, count in enumerate(faring.counts))
        regret, folds = _at_the_river(np.asarray(values))
        if beneath:
            plain = beneath.values_for(boards.keys, self._kinds.pair_keys)
            plain_regret, plain_folds = _at_the_river(plain)
            values = values - plain
            regret = regret - plain_regret
            folds = folds - plain_folds
        else:
            self._values[:, which] = values
        self._regret[which] = regret
        self._folds[which] = folds
        deals = faring.ways * self._kinds.ways(boards.counts)[:, None]
        return np.asarray(np.einsum("mbh,bh->mh", np.asarray(values)[1:], deals))

    def values_for(self, board_keys: Ints, hole_keys: Ints) -> Ints:
        rows = position_in(self._boards.keys, ranks_only(board_keys))
        return self._values[:, rows].take(position_in(self._kinds.pair_keys, ranks_only(hole_keys)), axis=2)

    def _over_turns_and_rivers(self, flop: int) -> list[Ints]:
        kinds = self._kinds
        keys = self._flops.keys[flop] + self._kinds.pair_keys
        rows = position_in(self._boards.keys, keys)
        (endings,) = np.nonzero(self._boards.keys[rows] == keys)
        left = np.maximum(kinds.copies - self._flops.counts[flop] - self._hole_counts, 0).astype(np.int8)
        ways = kinds.ways_to_draw_two(left, endings).T
        return [
            np.einsum("eh,eh->h", each[rows[endings]], ways, dtype=np.int64) for each in (self._regret, self._folds)
        ]

    def look(self, hole_key: Ints, flop_keys: Ints) -> tuple[NDArray[Any], Ints, Ints]:
        hole = position_in(self._kinds.pair_keys, hole_key)
        rows = position_in(self._flops.keys, flop_keys)
        regret, folds = self._by_flop[:, :, hole].take(rows, axis=1) * (self._flops.keys[rows] == flop_keys)
        return self._played[:, hole], regret, folds


def _at_the_river(values: Ints) -> tuple[Ints, NDArray[np.int8]]:
    folded, once, twice, *_ = values
    return np.maximum(folded, once) - twice, (folded >= once).astype(np.int8)
