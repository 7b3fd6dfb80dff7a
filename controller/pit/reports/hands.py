"""How often each hand was dealt, beside how often it should be.

Hands in one round share a board, so they are not independent, and a test that took them to be would cry wolf. Rounds
are. So each round gives one number from 0 to 1, the share of the hands in question that made the category, and
Hoeffding's bound says how unlikely their mean is. It holds at any size of sample, and however the hands of a round are
related. Every test in a report together raises a false alarm at most once in FAIR_REPORTS_TO_AN_ALARM.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from controller.game.hands import CHANCES, Category
from controller.game.terms import spoken
from controller.pit.hand_index import DIGITS, PLACES
from controller.pit.reports.sheet import Cell, Kind, Sheet, SheetName

FAIR_REPORTS_TO_AN_ALARM = 1000

_DEALER, _PLAYERS = "the dealer", "the players"
_COLUMNS: dict[str, Kind] = {
    "Hand": "text",
    "Dealer": "count",
    "Dealer expected": "decimal",
    "Players": "count",
    "Players expected": "decimal",
    "Departure": "text",
}


@dataclass
class _Tally:
    rounds: int = 0
    hands: Counter[Category] = field(default_factory=Counter)
    shares: dict[Category, float] = field(default_factory=lambda: dict.fromkeys(Category, 0))

    def add(self, digits: str, hands_a_round: int) -> None:
        counts = {category: digits.count(digit) for category, digit in DIGITS.items()}
        self.rounds += sum(counts.values()) // hands_a_round
        for category, count in counts.items():
            self.hands[category] += count
            self.shares[category] += count / hands_a_round

    def beside_expected(self, category: Category) -> tuple[int, float]:
        return self.hands[category], self.hands.total() * float(CHANCES[category])

    def surprise(self, category: Category) -> float:
        """How unlikely this tally is: a fair deck is this far out, on this side, with a chance of at most e to the
        minus this.
        """
        seen = min(1, self.shares[category] / self.rounds)
        chance = float(CHANCES[category])
        return self.rounds * sum(q * math.log(q / p) for q, p in ((seen, chance), (1 - seen, 1 - chance)) if q)


class HandCounts:
    """The hands of a period. `tallies` are by table, where None is the whole pit, and by whose hands they are."""

    def __init__(self) -> None:
        self.tallies = defaultdict[tuple[str | None, str], _Tally](_Tally)

    def add(self, rounds: Iterable[tuple[str, int, str]]) -> None:
        """Counts rounds. Each item is a table, a number of boxes, and the hand indexes of such rounds, run together."""
        alike = defaultdict(list)
        for table, boxes, hands in rounds:
            alike[table, boxes].append(hands)
        for (table, boxes), indexes in alike.items():
            joined = "".join(indexes)
            dealers, *seats = (joined[place::PLACES] for place in range(PLACES))
            for where in (None, table):
                self.tallies[where, _DEALER].add(dealers, 1)
                self.tallies[where, _PLAYERS].add("".join(seats), boxes)
            for seat, digits in enumerate(seats, start=1):
                self.tallies[table, f"seat {seat}"].add(digits, 1)


def frequencies(counts: HandCounts) -> Sheet:
    tallies = counts.tallies
    departures = list(_departures({key: tally for key, tally in tallies.items() if tally.rounds}))
    dealer = tallies[None, _DEALER]
    players = tallies[None, _PLAYERS]
    flagged = {hand: "Look into it" for hand, _ in departures}
    rows: list[list[Cell]] = [
        [spoken(hand), *dealer.beside_expected(hand), *players.beside_expected(hand), flagged.get(hand, "")]
        for hand in reversed(Category)
    ]
    verdict = "" if departures else "Nothing here is beyond what a fair deck does."
    return Sheet(SheetName.HANDS, "Hand frequencies", _COLUMNS, rows, verdict, [text for _, text in departures])


def _departures(tallies: dict[tuple[str | None, str], _Tally]) -> Iterator[tuple[Category, str]]:
    tests = 2 * len(Category) * len(tallies)
    has_one_table = len({table for table, _ in tallies if table}) == 1
    for (table, whose), tally in tallies.items():
        for hand in Category:
            if (table or not has_one_table) and tally.surprise(hand) > math.log(tests * FAIR_REPORTS_TO_AN_ALARM):
                where = f"At table {table}" if table else "Across the pit"
                count = "{:,} times, where {:,.1f} would be usual".format(*tally.beside_expected(hand))
                yield hand, f"{where}, {whose} had {spoken(hand).lower()} {count}."
