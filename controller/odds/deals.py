"""Every way that a box's seven cards can fall, in the few hundred classes that any wager on them can tell apart.

A class is its categories on the flop, the turn, all seven and the board, and whether the board plays. `deals.txt` has
one deal of each, hole cards first, and how many there are. `python -m tests.odds.count_deals` counts them afresh.
"""

from fractions import Fraction
from functools import cache
from math import comb
from pathlib import Path

from controller.game.cards import Card
from controller.game.rules.holding import Holding

DEALS = comb(52, 2) * comb(50, 3) * 47 * 46
FILE = Path(__file__).with_suffix(".txt")


@cache
def deals() -> list[tuple[Holding, Fraction]]:
    """One deal of each class, with the chance of that class."""
    lines = [line.split() for line in FILE.read_text().splitlines()]
    classes = [([Card(face) for face in faces], int(count)) for *faces, count in lines]
    return [(Holding.of(cards[:2], cards[2:]), Fraction(count, DEALS)) for cards, count in classes]
