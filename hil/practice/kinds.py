"""The kinds of showdown that dealers get wrong, and how one of each is dealt.

A kind names some cards that make it likely, and says whether a box's showdown is of that kind. Rounds are dealt with
those cards among the box's seven until one is. So a kind that a house's rules cannot give is never found, and left out.
"""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random

from controller.game.cards import DECK, RANKS, SUITS, Card
from controller.game.hands import Category
from controller.game.money import parse_odds
from controller.game.rules import Rules
from controller.game.rules.holding import Holding
from controller.game.settlement import holding_of, settle
from controller.game.shapes import DealtRound, DealtSeat, Outcome, SeatResult
from controller.game.terms import Street, Wager
from controller.language import N_

BOXES = 2
_TRIES_TO_FIND_ONE = 1500
_ANTES = (1, 2, 3, 3, 4, 5, 5, 7, 9, 10, 15, 25)
_STREETS = (Street.PREFLOP, Street.FLOP, Street.RIVER)


@dataclass(frozen=True)
class Box:
    """One box of a showdown, as a kind looks at it."""

    rules: Rules
    seat: DealtSeat
    holding: Holding
    result: SeatResult

    @property
    def ranks(self) -> list[int]:
        return [card.rank for card in self.holding.hand.best_five]

    def wins(self, wager: str) -> bool:
        return wager in self.result.wagers and self.result.wagers[wager].outcome is Outcome.WIN


@dataclass(frozen=True)
class Kind:
    name: str
    fits: Callable[[Box], object]
    cards: Callable[[Random], list[Card]] = lambda _: []
    suits_any_wager: bool = False
    """Whether its cards may as well be among the extra cards."""
    folds: bool = False
    stakes_the_most: bool = False


def _of_ranks(random: Random, *counts: int) -> list[Card]:
    """Gives so many cards of one rank, so many of another, and so on."""
    ranks = random.sample(RANKS, len(counts))
    return [
        Card(rank + suit) for rank, count in zip(ranks, counts, strict=True) for suit in random.sample(SUITS, count)
    ]


def _suited(random: Random, ranks: str | list[str]) -> list[Card]:
    suit = random.choice(SUITS)
    return [Card(rank + suit) for rank in ranks]


def _a_wheel(random: Random) -> list[Card]:
    return [Card(rank + random.choice(SUITS)) for rank in "A2345"]


def _a_paying_hand(random: Random) -> list[Card]:
    lowest = random.randrange(len(RANKS) - 4)
    run = RANKS[lowest : lowest + 5]
    return random.choice(
        [
            *(_of_ranks(random, *counts) for counts in ((3,), (3,), (3, 2), (3, 2), (4,))),
            [Card(rank + random.choice(SUITS)) for rank in run],
            _suited(random, random.sample(RANKS, 5)),
            _suited(random, run),
        ]
    )


def _is_decided_by_a_kicker(box: Box) -> bool:
    ours = box.holding.hand
    theirs = box.holding.dealer or box.holding.hand
    made = {Category.PAIR: 2, Category.TWO_PAIR: 4, Category.THREE_OF_A_KIND: 3}.get(ours.category)
    return bool(made) and ours != theirs and ours.strength[: 1 + (made or 0)] == theirs.strength[: 1 + (made or 0)]


def _is_counterfeited(box: Box) -> bool:
    one, other = (card.rank for card in box.holding.hole)
    return one == other and box.holding.hand.category is Category.TWO_PAIR and box.ranks.count(one) < 2


def _pays_a_fraction(box: Box) -> bool:
    """Whether odds such as 3:2 fall on a stake that is no whole number of their chips."""
    for wager, (least, _) in (box.rules.ranges | {Wager.BLIND: box.rules.ranges[Wager.ANTE]}).items():
        if (
            box.wins(wager)
            and (box.seat.stakes[wager] or 0) // least % parse_odds(box.result.wagers[wager].odds).denominator
        ):
            return True
    return False


def _has_a_side_win(box: Box) -> bool:
    return any(map(box.wins, (*box.rules.side_names, Wager.JACKPOT)))


def _has_a_paying_hand(box: Box) -> bool:
    """Whether its cards fit a row of one of its side wagers, which a fold may or may not have lost."""
    placed = [wager for name, wager in box.rules.side_wagers.items() if name in box.seat.stakes]
    return any(wager.winning_row(box.holding, has_folded=False) for wager in placed)


def _wins_a_pool(box: Box) -> bool:
    """Whether the box has a royal and a jackpot wager. One that wins no pool, where another would, counts too."""
    return Wager.JACKPOT in box.seat.stakes and box.holding.hand.category is Category.ROYAL_FLUSH


KINDS = {
    "kicker": Kind(N_("Kickers"), _is_decided_by_a_kicker),
    "board": Kind(N_("The board plays"), lambda box: box.holding.plays_the_board),
    "counterfeit": Kind(N_("A counterfeited pair"), _is_counterfeited, lambda random: _of_ranks(random, 2, 2, 2)),
    "wheel": Kind(N_("The wheel"), lambda box: box.ranks == [5, 4, 3, 2, 14], _a_wheel),
    "no_qualifier": Kind(
        N_("No qualifier"), lambda box: box.holding.dealer and box.holding.dealer.category is Category.HIGH_CARD
    ),
    "odd_stake": Kind(N_("An odd stake"), _pays_a_fraction, lambda random: _suited(random, random.sample(RANKS, 5))),
    "fold": Kind(N_("Side wagers on a fold"), _has_a_paying_hand, _a_paying_hand, folds=True),
    "side": Kind(N_("Side wagers"), _has_a_side_win, _a_paying_hand, suits_any_wager=True),
    "cap": Kind(N_("The cap"), lambda box: box.result.withheld_by_cap, _a_paying_hand, stakes_the_most=True),
    "pool": Kind(N_("Which jackpot award"), _wins_a_pool, lambda random: _suited(random, "AKQJT")),
}


def kinds_under(rules: Rules) -> list[str]:
    """The names of the kinds that can come up under those rules."""
    random = Random(0)
    return [name for name, kind in KINDS.items() if any(_try(rules, kind, random) for _ in range(_TRIES_TO_FIND_ONE))]


def deal(rules: Rules, kind: Kind, random: Random) -> DealtRound:
    """A showdown in which one of the boxes is of that kind, which must be among `kinds_under` those rules."""
    while not (dealt := _try(rules, kind, random)):
        pass
    return dealt


def _try(rules: Rules, kind: Kind, random: Random) -> DealtRound | None:
    wanted = kind.cards(random)
    deck = random.sample([card for card in DECK if card not in wanted], len(DECK) - len(wanted))
    extra_cards = rules.extra_cards_for(rules.side)
    lie_in_the_extra = kind.suits_any_wager and extra_cards and random.random() < 0.5
    count = 2 + (extra_cards if lie_in_the_extra else 5)
    own = random.sample([*wanted, *(deck.pop() for _ in range(count - len(wanted)))], count)
    others = [deck.pop() for _ in range(5 if lie_in_the_extra else extra_cards)]
    board, extra = (others, own[2:]) if lie_in_the_extra else (own[2:], others)
    chosen = random.randrange(BOXES)
    seats = []
    for position in range(BOXES):
        is_chosen = position == chosen
        cards = tuple(own[:2]) if is_chosen else (deck.pop(), deck.pop())
        stakes = _stakes(rules, random, kind if is_chosen else None)
        seats.append(DealtSeat.model_validate({"seat": position + 1, "cards": cards, **stakes}))
    is_dealt = rules.extra_cards_for(wager for seat in seats for wager in seat.stakes)
    dealer = deck.pop(), deck.pop()
    dealt = DealtRound(board=tuple(board), dealer=dealer, extra=tuple(extra) if is_dealt else None, seats=seats)
    box = Box(rules, seats[chosen], holding_of(dealt, seats[chosen]), settle(rules, dealt).seats[chosen])
    return dealt if kind.fits(box) else None


def _stakes(rules: Rules, random: Random, kind: Kind | None) -> dict[str, object]:
    """The stakes of the box that is of that kind or, with no kind, of any other box."""
    stakes = {
        str(wager): most if kind and kind.stakes_the_most else min(most, least * random.choice(_ANTES))
        for wager, (least, most) in rules.ranges.items()
        if wager == Wager.ANTE or random.random() < (0.8 if kind else 0.4)
    }
    if rules.jackpot.offered and random.random() < 0.5:
        stakes[Wager.JACKPOT.value] = rules.jackpot.stake
    if kind.folds if kind else random.random() < 0.15:
        return {**stakes, "play": 0, "street": Street.RIVER}
    street = random.choice(_STREETS)
    return {**stakes, "play": stakes[Wager.ANTE] * random.choice(rules.multiples(street)), "street": street}
