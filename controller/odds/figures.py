"""Every figure of a rule file, and what in them should worry a house."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction

from controller.game.rules import Rules
from controller.odds.payoffs import payoffs
from controller.odds.side_wagers import JackpotOdds, trips_edge
from controller.problem import Problem


@dataclass(frozen=True)
class MainGame:
    """Edges are fractions of the Ante, or of the Trips stake. `decisions` is by the size of Play, where 0 is a fold."""

    ante: int
    trips: int
    house_edge: Fraction
    decisions: dict[int, Fraction]
    trips_edge: Fraction | None
    unseen_box_edges: dict[int, Fraction]

    @property
    def average_wager(self) -> Fraction:
        return 2 + sum((multiple * chance for multiple, chance in self.decisions.items()), Fraction())

    @property
    def element_of_risk(self) -> Fraction:
        return self.house_edge / self.average_wager

    @property
    def unseen_box_edge(self) -> Fraction | None:
        return min(self.unseen_box_edges.values(), default=None)


def trips_sways_the_game(rules: Rules) -> bool:
    """It shares a cap with the other wagers, or gives a reason not to fold."""
    return bool(rules.trips) and not (rules.cap is None and rules.trips_live_after_fold)


def main_game(rules: Rules, ante: int, trips: int, advance: Callable[[float], None] = lambda _: None) -> MainGame:
    try:
        from controller.odds.best_play import best_play
    except ImportError:
        raise Problem("NumPy is not installed. Add it beside uth: pip install numpy") from None
    passes = 1 + trips_sways_the_game(rules)
    alone, *beside = (
        best_play(payoffs(rules, ante, stake), lambda done: advance(done / passes)) for stake in (0, trips)[:passes]
    )
    return MainGame(
        ante=ante,
        trips=trips,
        house_edge=-alone.gain / ante,
        decisions=alone.decisions,
        trips_edge=(alone.gain - beside[0].gain) / trips if beside else trips_edge(rules, trips),
        unseen_box_edges={size: -gain / ante for size, gain in alone.gain_unseen.items() if rules.has_unseen_boxes},
    )


def percent(part: Fraction, places: int = 4) -> str:
    return f"{float(round(100 * part, places)):.{places}f}%"


def worries(edges: dict[str, Fraction | None], jackpot: JackpotOdds | None) -> Iterator[str]:
    for wager, edge in edges.items():
        if edge is not None and edge < 0:
            yield f"{wager} favours the player, by {percent(-edge)}."
    if jackpot and jackpot.return_at_meters > 1:
        yield f"The jackpot wager favours the player: it returns {percent(jackpot.return_at_meters, 2)}."
    if jackpot and jackpot.margin < 0:
        yield f"The jackpot loses the house {percent(-jackpot.margin, 2)} of its stakes, seeds included."
