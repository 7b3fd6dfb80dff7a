"""Trips and the jackpot, which depend on a box's own seven cards alone. These figures are instant."""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations
from math import comb

from controller.game.cards import Card, parse_cards
from controller.game.hands import CHANCES, Category
from controller.game.rules import Rules
from controller.game.settlement import jackpot_win
from controller.game.shapes import DealtSeat
from controller.game.terms import POOLS, Award
from controller.jackpot.pools import MICRO, Pools
from controller.odds.payoffs import Showdown, payoff

_ONE_OF_EACH = {
    Category.STRAIGHT_FLUSH: "9s 8s 7s 6s 5s 2d 3h",
    Category.FOUR_OF_A_KIND: "9s 9h 9d 9c 5s 2d 3h",
    Category.FULL_HOUSE: "9s 9h 9d 5c 5s 2d 3h",
}


def trips_edge(rules: Rules, stake: int) -> Fraction | None:
    """By its paytable: with no cap, and on a hand that is not folded."""
    if not rules.trips:
        return None
    uncapped = rules.model_copy(update={"cap": None})
    gains = {hand: payoff(uncapped, 1, stake, 1, hand, Showdown.TIES) for hand in Category}
    return -sum((CHANCES[hand] * gains[hand] for hand in Category), Fraction()) / stake


@dataclass(frozen=True)
class AwardOdds:
    """`returned` is its part of the return. A pool `pays` its meter, and a fixed award its gain and the stake."""

    award: Award
    chance: Fraction
    pays: int
    returned: Fraction
    break_even: int | None


@dataclass(frozen=True)
class JackpotOdds:
    """Each is a fraction of the stake. `margin` is the house's in the long run, once it has paid for every seed."""

    awards: list[AwardOdds]
    fixed_return: Fraction
    return_at_meters: Fraction
    margin: Fraction


def jackpot_odds(rules: Rules, pools: Pools, meters: Mapping[Award, int]) -> JackpotOdds | None:
    """A pool with no meter given is at its seed. A hand that wins an award is taken never to be folded."""
    if not rules.jackpot.offered:
        return None
    stake, chances, pays = rules.jackpot.stake, dict.fromkeys(Award, Fraction()), {}
    for cards, chance in _winning_hands():
        seat = DealtSeat(seat=1, cards=tuple(cards[:2]), ante=None, play=None, jackpot=stake)
        if win := jackpot_win(rules, seat, cards[2:]):
            award, gain = win
            chances[award] += chance
            pays[award] = meters.get(award, pools.by_award[award].seed) if gain is None else gain + stake
    returns = {award: chances[award] * pays[award] / stake for award in Award if award in pays}
    total, fixed = (
        sum(returns.values(), Fraction()),
        sum((returns[each] for each in returns if each not in POOLS), Fraction()),
    )
    awards = [
        AwardOdds(award, chances[award], pays[award], part, _break_even(award, total - part, chances[award], stake))
        for award, part in returns.items()
    ]
    to_pools = sum(_paid_out(pools, each, stake) for each in awards if each.award in POOLS)
    return JackpotOdds(awards, fixed, total, 1 - fixed - to_pools)


def _break_even(award: Award, from_the_rest: Fraction, chance: Fraction, stake: int) -> int | None:
    return max(0, -((from_the_rest - 1) * stake // chance)) if award in POOLS else None


def _paid_out(pools: Pools, odds: AwardOdds, stake: int) -> Fraction:
    """All that a pool takes in is won in the end, unless a cap keeps it from being paid out as fast."""
    pool = pools.by_award[odds.award]
    taken_in = Fraction(pool.contribution, MICRO) + odds.chance * pool.seed / stake
    return taken_in if pool.cap is None else min(taken_in, odds.chance * pool.cap / stake)


def _winning_hands() -> list[tuple[list[Card], Fraction]]:
    """Hole cards first. For a royal flush it matters where its five cards fall, and each way is as likely."""
    hands = [(list(filter(None, parse_cards(text))), CHANCES[hand]) for hand, text in _ONE_OF_EACH.items()]
    for places in combinations(range(7), 5):
        royal, rest = iter("AKQJT"), iter("23")
        cards = [Card(next(royal) + "s" if place in places else next(rest) + "d") for place in range(7)]
        hands.append((cards, CHANCES[Category.ROYAL_FLUSH] / comb(7, 5)))
    return hands
