"""What a box nets for each hand that it may hold and each way that a showdown may go, as settlement pays it."""

from collections.abc import Mapping
from enum import Enum

from controller.game.hands import Category, Hand
from controller.game.rules import Rules
from controller.game.settlement import gain
from controller.game.shapes import DealtSeat
from controller.game.terms import Street, Wager

MULTIPLES = Street.BEFORE_DEAL.multiples

Table = list[list[int]]
"""By showdown, then by the box's category."""


class Showdown(Enum):
    """How the dealer's hand compares with the box's, and whether it qualifies."""

    BEATS_NO_PAIR = (-1, False)
    BEATS_A_QUALIFIER = (-1, True)
    TIES = (0, True)
    LOSES_TO_NO_PAIR = (1, False)
    LOSES_TO_A_QUALIFIER = (1, True)

    @property
    def is_a_win(self) -> bool:
        return self.value[0] < 0


def payoff(rules: Rules, stakes: Mapping[str, int], multiple: int, category: Category, showdown: Showdown) -> int:
    """What a box nets in one kind of showdown.

    Settlement asks of two hands only their order and their categories, so these stand for all that are like them.
    """
    order, qualifies = showdown.value
    seat = DealtSeat.model_validate({"seat": 1, "cards": (None, None), "play": stakes[Wager.ANTE] * multiple, **stakes})
    dealer = Hand((order,), Category.PAIR if qualifies else Category.HIGH_CARD, ())
    return gain(rules, seat, Hand((0,), category, ()), dealer)


def payoffs(rules: Rules, stakes: Mapping[str, int]) -> list[Table]:
    """A table of payoffs for each size of Play, where 0 is a fold."""
    return [
        [[payoff(rules, stakes, multiple, category, showdown) for category in Category] for showdown in Showdown]
        for multiple in range(max(*MULTIPLES, *rules.preflop) + 1)
    ]
