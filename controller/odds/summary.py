"""A rule set's odds in a few sentences, for someone who is about to check or approve it."""

from collections.abc import Callable
from dataclasses import dataclass

from controller.game.rules import Rules
from controller.game.terms import spoken
from controller.house.currency import Currency
from controller.jackpot.pools import Pools, without_settings
from controller.odds.figures import edges_of, main_game, percent, worries
from controller.odds.progressive import JackpotOdds, jackpot_odds, poor_rows
from controller.odds.side_wagers import quick_edge


@dataclass(frozen=True)
class Summary:
    """Odds in sentences. `warnings` has each wager on which the house would lose."""

    figures: list[str]
    warnings: list[str]


def quick_odds(rules: Rules, pools: Pools, given: Pools, currency: Currency) -> Summary:
    """The odds that need no count of every deal. `given` has the pools whose settings are not defaults."""
    edges = {wager.name: quick_edge(rules, wager, wager.min) for wager in rules.side_wagers.values()}
    figures = [
        f"By its paytable, {name} gives the house {percent(edge)}." for name, edge in edges.items() if edge is not None
    ]
    if jackpot := jackpot_odds(rules, pools, {}) if pools else None:
        examples = without_settings(rules.jackpot, given)
        for name, pool in pools.items():
            source = "" if name in given else ", as an example" if name in examples else ", by default"
            figures.append(f"The {spoken(name)} pool has {pool.in_words(currency)}{source}.")
        figures += [_jackpot_figures(jackpot), *(f"Warning: {row}" for row in poor_rows(jackpot, currency))]
    return Summary(figures, list(worries(edges, jackpot)))


def counted_odds(rules: Rules, advance: Callable[[float], None] = lambda _: None) -> Summary:
    """The odds of the main game and of every side wager beside it. It counts every deal, which takes a while."""
    game = main_game(rules, {}, advance)
    figures = [f"The main game gives the house {percent(game.house_edge)} of the Ante."]
    for name, wager in rules.side_wagers.items():
        if (edge := game.side_edges[name]) is not None and edge != quick_edge(rules, wager, wager.min):
            figures.append(f"In play, {wager.name} gives the house {percent(edge)}.")
    return Summary(figures, list(worries(edges_of(rules, game), None)))


def _jackpot_figures(jackpot: JackpotOdds) -> str:
    return (
        f"The jackpot's fixed awards return {percent(jackpot.fixed_return, 2)}, and after the pools and their seeds "
        f"the house keeps {'at least ' if jackpot.margin_is_a_floor else ''}{percent(jackpot.margin, 2)}"
        f"{', envy aside' if jackpot.envy_return else ''}."
    )
