"""Which kind of showdown comes next."""

from collections.abc import Sequence
from random import Random
from typing import NamedTuple

TEST_LENGTH = 20
_BACK_AFTER = 2


class Attempt(NamedTuple):
    kind: str
    is_right: bool


def in_a_test(kinds: Sequence[str], seed: int, number: int) -> str:
    """The kind of a test's showdown `number`, from 0.

    Each comes in turn, in an order that depends on the seed alone.
    """
    lap, position = divmod(number, len(kinds))
    return Random(f"{seed}/{lap}").sample(kinds, len(kinds))[position]


def in_practice(kinds: Sequence[str], seed: int, so_far: Sequence[Attempt]) -> str:
    """The next kind to practise.

    A kind that was last missed comes back after two others. Otherwise it is the one that has waited longest.
    """
    last_seen = {attempt.kind: position for position, attempt in enumerate(so_far)}
    by_wait = sorted(Random(seed).sample(kinds, len(kinds)), key=lambda kind: last_seen.get(kind, -1))
    is_due = [
        kind
        for kind in by_wait
        if kind in last_seen and not so_far[last_seen[kind]].is_right and len(so_far) - last_seen[kind] > _BACK_AFTER
    ]
    # Someone who misses everything must still meet every kind.
    return is_due[0] if is_due and len(so_far) % 4 else by_wait[0]
