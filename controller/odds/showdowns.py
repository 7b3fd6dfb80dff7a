"""On each board, how every hand fares against the dealer's 990.

The hands are ranked once. Those below a hand are then counted, less those that share one of its two cards.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from controller.odds.kinds import Ints, Kinds, Sets, Strengths

DEALER_HANDS = 990


@dataclass(frozen=True)
class Showdowns:
    """How hands fare, by board and then by pair of hole cards. `counts` has an array for each `Showdown`, in order."""

    ways: Ints
    categories: Ints
    counts: list[NDArray[Any]]


def showdowns(kinds: Kinds, boards: Sets, strengths: Strengths) -> Showdowns:
    left = kinds.copies - boards.counts
    (first, second) = kinds.pairs
    size = len(kinds.keys)
    ways = kinds.ways_to_draw_two(left)
    ranked = strengths.of(boards.keys[:, None] + kinds.pair_keys)
    pair_of = np.empty((size, size), np.int64)
    pair_of[first, second] = pair_of[second, first] = np.arange(len(first))
    # For one card of each kind: the hands that it makes with each other kind, and how many there are.
    with_a_card = ranked[:, pair_of]
    partners = np.maximum(left[:, None, :] - np.eye(size, dtype=np.int64), 0)

    def unblocked(of_all: NDArray[Any], of_a_card: NDArray[Any]) -> NDArray[Any]:
        return np.asarray(of_all - of_a_card[:, first, second] - of_a_card[:, second, first])

    below, up_to = map(unblocked, _below_and_up_to(ranked, ways), _below_and_up_to(with_a_card, partners))
    up_to += 1  # The hand itself was taken away once for each of its cards.
    has_no_pair = ranked < strengths.lowest_qualifier
    with_no_pair = (partners * has_no_pair[:, pair_of]).sum(axis=2)
    no_pair = (ways * has_no_pair).sum(axis=1)[:, None] - with_no_pair[:, first] - with_no_pair[:, second] + has_no_pair
    beaten = np.minimum(below, no_pair)
    ahead = np.maximum(no_pair - up_to, 0)
    counts = [beaten, below - beaten, up_to - below, ahead, DEALER_HANDS - up_to - ahead]
    return Showdowns(ways, strengths.categories[ranked], counts)


def _below_and_up_to(values: NDArray[np.int16], weights: Ints) -> tuple[NDArray[np.int16], NDArray[np.int16]]:
    """For each value, the weight in its row of those that are less, and of those that are no more."""
    order = np.argsort(values, axis=-1, kind="stable")
    order += np.arange(0, values.size, values.shape[-1]).reshape(*values.shape[:-1], 1)
    ordered = values.take(order)
    own = weights.astype(np.int16).take(order)
    total = np.cumsum(own, axis=-1, dtype=np.int16)
    ends_a_run = np.ones(values.shape, bool)
    ends_a_run[..., :-1] = ordered[..., :-1] != ordered[..., 1:]
    below = np.empty(values.shape, np.int16)
    up_to = np.empty(values.shape, np.int16)
    below.put(order, np.maximum.accumulate((total - own) * np.roll(ends_a_run, 1, axis=-1), axis=-1))
    up_to.put(order, np.minimum.accumulate(np.where(ends_a_run, total, 2**15 - 1)[..., ::-1], axis=-1)[..., ::-1])
    return below, up_to
