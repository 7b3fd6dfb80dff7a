"""Sets of two hole cards in poker's range notation: `AKs`, `TT+`, `22-KK`, `A2o-A5o`, `AhAd`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import product

from controller.game.cards import RANKS, SUITS, Card, parse_card

Holes = frozenset[frozenset[Card]]

_KIND = f"([{RANKS}])([{RANKS}])([SO]?)"
_EXACT = re.compile(f"([{RANKS}][SHDC])" * 2)
_SPAN = re.compile(rf"{_KIND}(?:(\+)|[-–]{_KIND})?")


@lru_cache(maxsize=256)
def parse_row(row: str) -> tuple[Holes, Holes | None]:
    """The box's cards, and the dealer's if the row names them, as `AA vs AA` does. Raises ValueError."""
    own, *dealers = (_parse_range(side) for side in re.split(r"\bVS\b\.?", row.upper().replace("10", "T"), maxsplit=1))
    return own, dealers[0] if dealers else None


def _parse_range(text: str) -> Holes:
    words = re.sub(r"\s*([-–])\s*", r"\1", text).replace(",", " ").split()
    return frozenset(hole for word in words or [""] for hole in _holes_of(word))


def _holes_of(word: str) -> Iterator[frozenset[Card]]:
    if (exact := _EXACT.fullmatch(word)) and exact[1] != exact[2]:
        yield frozenset(map(parse_card, exact.groups()))
    elif (span := _SPAN.fullmatch(word)) and (ranks := _ranks_in(span)):
        for (high, low), (one, other) in product(ranks, product(SUITS, repeat=2)):
            if span[3] != ("O" if one == other else "S") and (high, one) != (low, other):
                yield frozenset((Card(RANKS[high] + one), Card(RANKS[low] + other)))
    else:
        raise ValueError(f"{word!r:.20} is not two hole cards. Write them as AA, AKs, AKo, TT+, 22-KK or AhAd.")


def _ranks_in(span: re.Match[str]) -> list[tuple[int, int]]:
    """The pairs of ranks in a span, where either the lower card rises or both do. Empty if its ends fit neither way."""
    start = end = _high_first(span[1], span[2])
    if span[4]:
        end = (len(RANKS) - 1,) * 2 if start[0] == start[1] else (start[0], start[0] - 1)
    elif span[5]:
        end = _high_first(span[5], span[6])
    (high, low), (top, last) = sorted((start, end))
    if span[7] not in (None, span[3]) or (span[3] == "S" and high == low) or (high == low) != (top == last):
        return []
    if high == top:
        return [(high, each) for each in range(low, last + 1)]
    return [(high + step, low + step) for step in range(top - high + 1)] if top - high == last - low else []


def _high_first(one: str, other: str) -> tuple[int, int]:
    return max(map(RANKS.index, (one, other))), min(map(RANKS.index, (one, other)))
