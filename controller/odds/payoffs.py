"""What a box nets for each hand that it may hold and each way that a showdown may go, as settlement pays it."""

from enum import Enum

from controller.game.hands import Category, Hand
from controller.game.rules import Rules
from controller.game.settlement import gain
from controller.game.shapes import DealtSeat

FOLD, MULTIPLES = 0, (1, 2, 3, 4)


class Showdown(Enum):
    """How the dealer's hand compares with the box's, and whether it qualifies."""

    BEATS_NO_PAIR = (-1, False)
    BEATS_A_QUALIFIER = (-1, True)
    TIES = (0, True)
    LOSES_TO_NO_PAIR = (1, False)
    LOSES_TO_A_QUALIFIER = (1, True)


def payoff(rules: Rules, ante: int, trips: int, multiple: int, category: Category, showdown: Showdown) -> int:
    """Settlement asks of two hands only their order and their categories, so these stand for all that are like them."""
    order, qualifies = showdown.value
    seat = DealtSeat.model_construct(seat=1, cards=(None, None), ante=ante, play=ante * multiple, trips=trips)
    dealer = Hand((order,), Category.PAIR if qualifies else Category.HIGH_CARD, ())
    return gain(rules, seat, Hand((0,), category, ()), dealer)


def payoffs(rules: Rules, ante: int, trips: int) -> list[list[list[int]]]:
    """By the size of Play, where 0 is a fold, then by showdown, then by the box's category."""
    return [
        [[payoff(rules, ante, trips, multiple, category, showdown) for category in Category] for showdown in Showdown]
        for multiple in (FOLD, *MULTIPLES)
    ]
