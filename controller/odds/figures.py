"""Every figure of a rule file, and what in them should worry a house."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import partial

from controller.game.rules import TRIPS, Rules
from controller.game.terms import Wager
from controller.odds.payoffs import payoffs
from controller.odds.progressive import JackpotOdds
from controller.odds.side_wagers import quick_edge, showdown_edge, showdown_table
from controller.problem import Problem


@dataclass(frozen=True)
class MainGame:
    """The figures of the main game.

    Edges are fractions of the Ante, or of a side wager's stake. `decisions` is by the size of Play, 0 for a fold.
    """

    stakes: Mapping[str, int]
    house_edge: Fraction
    decisions: dict[int, Fraction]
    side_edges: dict[str, Fraction | None]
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


def sways_the_game(rules: Rules, name: str) -> bool:
    """Whether a side wager changes best play, by sharing a cap with the others or by giving a reason not to fold.

    That takes a second count of every deal, so it is worked out only for the side wager that every felt has.
    """
    wager = rules.side_wagers[name]
    return name == TRIPS and bool(wager.pays) and not (rules.cap is None and wager.live_after_fold)


def main_game(rules: Rules, stakes: Mapping[str, int], advance: Callable[[float], None] = lambda _: None) -> MainGame:
    """Counts every deal. A wager with no stake given has its minimum."""
    try:
        from controller.odds.best_play import best_play
    except ImportError:
        raise Problem("NumPy is not installed. Add it beside uth: pip install numpy") from None
    stakes = {name: least for name, (least, _) in rules.ranges.items()} | dict(stakes)
    wagers = rules.side_wagers
    ante = stakes[Wager.ANTE]
    swaying = [name for name in wagers if sways_the_game(rules, name)]
    tables = {
        name: showdown_table(rules, each, stakes[name]) for name, each in wagers.items() if each.needs_the_showdown
    }
    others = {name: table for name, table in tables.items() if table}

    def step(done: float) -> None:
        advance(done / (1 + len(swaying)))

    alone = best_play(payoffs(rules, {Wager.ANTE: ante}), rules.preflop, list(others.values()), step)
    edges = {name: quick_edge(rules, wager, stakes[name]) for name, wager in wagers.items()}
    for position, name in enumerate(others):
        edges[name] = showdown_edge(rules, wagers[name], stakes[name], partial(alone.mean_of, position))
    for name in swaying:
        beside = best_play(payoffs(rules, {Wager.ANTE: ante, name: stakes[name]}), rules.preflop, advance=step)
        edges[name] = (alone.gain - beside.gain) / stakes[name]
    return MainGame(
        stakes=stakes,
        house_edge=-alone.gain / ante,
        decisions=alone.decisions,
        side_edges=edges,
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
        loses = "may lose the house up to" if jackpot.margin_is_a_floor else "loses the house"
        yield f"The jackpot {loses} {percent(-jackpot.margin, 2)} of its stakes, seeds included."


def edges_of(rules: Rules, game: MainGame) -> dict[str, Fraction | None]:
    """The house's edge on each wager, under its name in a sentence."""
    sides = {wager.name: game.side_edges[name] for name, wager in rules.side_wagers.items()}
    return {"The main game": game.house_edge, **sides, "An unseen box": game.unseen_box_edge}
