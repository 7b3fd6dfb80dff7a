"""What the jackpot wager returns. It depends on a box's own seven cards alone, so these figures are instant."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import ceil

from controller.game.hands import Category
from controller.game.money import MICRO
from controller.game.rules import Rules
from controller.game.rules.progressive import PoolPart, Row
from controller.game.settlement import award_gain, jackpot_row
from controller.game.shapes import DealtSeat
from controller.house.currency import Currency
from controller.jackpot.pools import Pool
from controller.odds.deals import deals


@dataclass(frozen=True)
class RowOdds:
    """One row's odds.

    `returned` is its part of the return. It `pays` its share of the meter, or its gain and the stake.
    """

    row: Row
    chance: Fraction
    pays: int
    returned: Fraction


@dataclass(frozen=True)
class PoolOdds:
    """One pool's odds.

    `break_even` is the meter at which the wager returns its stake, with the other pools as they stand.
    """

    meter: int
    break_even: int | None


@dataclass(frozen=True)
class JackpotOdds:
    """The jackpot wager's odds.

    Each figure is a fraction of the stake, and leaves out envy but for `envy_return`, which is from each other box.
    `margin` is the house's in the long run, once it has paid for every seed. A share leaves a meter under its seed only
    at times, so with shares it is a floor: it supposes that each is taken at the seed, and topped up in full.
    """

    rows: list[RowOdds]
    pools: dict[str, PoolOdds]
    fixed_return: Fraction
    return_at_meters: Fraction
    envy_return: Fraction
    margin: Fraction

    @property
    def margin_is_a_floor(self) -> bool:
        return any(each.row.share not in (None, MICRO) for each in self.rows)


def jackpot_odds(rules: Rules, pools: Mapping[str, Pool], meters: Mapping[str, int]) -> JackpotOdds | None:
    """Works out the jackpot's odds.

    A pool with no meter given is at its seed. A hand that wins an award is taken never to be folded.
    """
    if not rules.jackpot.offered:
        return None
    stake = rules.jackpot.stake
    chances = dict.fromkeys(rules.jackpot.rows, Fraction())
    meters = {name: meters.get(name, pool.seed) for name, pool in pools.items()}
    seat = DealtSeat(seat=1, cards=(None, None), ante=None, play=None, jackpot=stake)
    for holding, chance in deals():
        if row := jackpot_row(rules, seat.model_copy(update={"cards": holding.hole}), holding.board):
            chances[row] += chance
    rows = []
    for row, chance in chances.items():
        pays = _share_of(row, meters[row.pool]) if row.pool else (award_gain(rules, seat, row) or 0) + stake
        rows.append(RowOdds(row, chance, pays, chance * pays / stake))
    by_pool = {name: [each for each in rows if each.row.pool == name] for name in (None, *pools)}
    returns = {name: sum((each.returned for each in own), Fraction()) for name, own in by_pool.items()}
    total = sum(returns.values(), Fraction())
    margin = 1 - returns[None]
    figures = {}
    for name, pool in pools.items():
        drawn = sum((each.chance * (each.row.share or 0) for each in by_pool[name]), Fraction()) / MICRO / stake
        figures[name] = PoolOdds(meters[name], max(0, ceil((1 - total + returns[name]) / drawn)) if drawn else None)
        # All that a pool takes in is won in the end, unless a cap keeps it from being paid out as fast.
        taken_in = Fraction(pool.contribution, MICRO) + drawn * pool.seed
        margin -= taken_in if pool.cap is None else min(taken_in, drawn * pool.cap)
    envy = sum((each.chance * each.row.envy for each in rows), Fraction()) / stake
    return JackpotOdds(rows, figures, returns[None], total, envy, margin)


def _share_of(row: Row, meter: int) -> int:
    return PoolPart(pool=row.pool or "", shares=(row.share or 0,)).price(meter)


def poor_rows(at_seeds: JackpotOdds, currency: Currency) -> Iterator[str]:
    """Warns of rows that are never paid, and of pools that can pay less than a worse hand."""
    level = list(Category).index
    for each in at_seeds.rows:
        worse = [other for other in at_seeds.rows if level(other.row.hand) < level(each.row.hand) and other.chance]
        best = max(worse, key=lambda other: other.pays, default=None)
        if not each.chance:
            yield f"jackpot.rows: {each.row.hand_in_words} is never paid, since a row above it always fits first."
        elif best and best.pays > each.pays and (each.row.pool or best.row.pool):
            yield (
                f"With the pools at their seeds, {each.row.hand_in_words.lower()} wins {currency.format(each.pays)}, "
                f"less than {best.row.hand_in_words.lower()} at {currency.format(best.pays)}."
            )
