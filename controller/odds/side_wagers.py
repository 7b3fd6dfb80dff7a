"""The edge on a side wager by its paytable: with no cap, for a box that stays to the showdown."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import combinations
from math import comb

from controller.game.cards import DECK, Card
from controller.game.hands import Category, Hand
from controller.game.rules import Rules
from controller.game.rules.holding import Holding
from controller.game.rules.hole_ranges import parse_row
from controller.game.rules.side_wagers import SideWager
from controller.odds.deals import deals
from controller.odds.payoffs import Showdown, Table

_ANY_HAND = Hand((1,), Category.HIGH_CARD, ())
_A_WORSE_HAND = Hand((0,), Category.HIGH_CARD, ())

MeanOf = Callable[[tuple[Card, Card]], Fraction]


def quick_edge(rules: Rules, wager: SideWager, stake: int) -> Fraction | None:
    """A wager's edge by its paytable, or None for one that pays nothing or needs the showdown."""
    if wager.needs_the_showdown or not wager.pays:
        return None
    classes = _hole_classes(wager) if wager.cards == "hole" else deals()
    if wager.extra_cards:
        # Any cards from the deck fall as the board's do.
        classes = [(replace(each, extra=each.board[: wager.extra_cards]), chance) for each, chance in classes]
    return 1 - sum((chance * _returned(rules, wager, stake, each) for each, chance in classes), Fraction()) / stake


def showdown_table(rules: Rules, wager: SideWager, stake: int) -> Table | None:
    """A wager's table for the count of every showdown, or None if a showdown and the box's category cannot decide the
    pay.
    """
    if wager.cards == "hole" and not any(parse_row(row)[1] for row in wager.pays):
        return [[int(showdown.is_a_win)] * len(Category) for showdown in Showdown]
    if wager.cards not in ("seven", "beaten"):
        return None
    # The box and the dealer are dealt alike, so the dealer is beaten with a hand as often as the box is.
    is_beaten = wager.cards == "beaten"
    counted = 1 if is_beaten else -1
    times = 2 if is_beaten and not wager.only_if_won else 1
    on_seven = wager.model_copy(update={"cards": "seven", "only_if_won": False})
    paid = [times * _returned(rules, on_seven, stake, Holding((), (), Hand((), hand, ()))) for hand in Category]
    return [paid if showdown.value[0] == counted else [0] * len(paid) for showdown in Showdown]


def showdown_edge(rules: Rules, wager: SideWager, stake: int, mean_of: MeanOf) -> Fraction:
    """The edge of a wager that needs the showdown.

    `mean_of` gives the mean of its `showdown_table` for two hole cards.
    """
    returned = Fraction()
    for hole in combinations(DECK, 2):
        winning = Holding(hole, (), _ANY_HAND, (), _A_WORSE_HAND)
        returned += mean_of(hole) * (_returned(rules, wager, stake, winning) if wager.cards == "hole" else 1)
    return 1 - returned / comb(52, 2) / stake


def _returned(rules: Rules, wager: SideWager, stake: int, holding: Holding) -> int:
    row = wager.winning_row(holding, has_folded=False)
    return stake + rules.rounding.win(stake, row[1]) if row else 0


def _hole_classes(wager: SideWager) -> Iterator[tuple[Holding, Fraction]]:
    """Each class of hole cards, with its chance.

    The dealer's cards are told apart only by which of the rows that name them they fit.
    """
    rows = [(own, dealers) for own, dealers in map(parse_row, wager.pays) if dealers]
    for hole in combinations(DECK, 2):
        named = [dealers for own, dealers in rows if frozenset(hole) in own]
        alike: dict[tuple[bool, ...], list[frozenset[Card]]] = {}
        for theirs in frozenset[frozenset[Card]]().union(*named):
            if theirs.isdisjoint(hole):
                alike.setdefault(tuple(theirs in dealers for dealers in named), []).append(theirs)
        classes = [(tuple(each[0]), len(each)) for each in alike.values()]
        for theirs_, count in [*classes, ((), comb(50, 2) - sum(count for _, count in classes))]:
            yield Holding(hole, (), _ANY_HAND, theirs_), Fraction(count, comb(52, 2) * comb(50, 2))
