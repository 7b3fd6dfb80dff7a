"""One box's cards at showdown, and the hands that a wager may be judged on."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Self

from controller.game.cards import Card
from controller.game.hands import Category, Hand, evaluate
from controller.language import N_

OwnCards = Literal["flop", "turn", "seven", "board"]

SPOKEN_CARDS = {
    "hole": N_("the two hole cards"),
    "flop": N_("the hole cards and the flop"),
    "turn": N_("the hole cards, the flop and the turn"),
    "seven": N_("the best five of seven cards"),
    "board": N_("the board alone"),
    "extra": N_("the best five of the hole cards and {count} extra cards"),
    "beaten": N_("the beaten hand, the box's or the dealer's"),
}


@dataclass(frozen=True)
class Holding:
    """A box's cards, with the best five of all seven as its `hand`. The jackpot is judged without the dealer's."""

    hole: Sequence[Card]
    board: Sequence[Card]
    hand: Hand
    dealer_hole: Sequence[Card] = ()
    dealer: Hand | None = None
    extra: Sequence[Card] = ()

    @classmethod
    def of(
        cls, hole: Sequence[Card], board: Sequence[Card], dealer_hole: Sequence[Card] = (), extra: Sequence[Card] = ()
    ) -> Self:
        dealer = evaluate([*dealer_hole, *board]) if dealer_hole else None
        return cls(hole, board, evaluate([*hole, *board]), dealer_hole, dealer, extra)

    @property
    def beats_the_dealer(self) -> bool:
        return self.dealer is not None and self.hand > self.dealer

    @property
    def plays_the_board(self) -> bool:
        return self.hand == evaluate(self.board)

    def category_on(self, cards: OwnCards | Literal["beaten", "extra"]) -> Category | None:
        """The hand that those cards make. A tie has no beaten hand, and gives None."""
        match cards:
            case "seven":
                return self.hand.category
            case "board":
                return evaluate(self.board).category
            case "extra":
                return evaluate([*self.hole, *self.extra]).category
            case "beaten":
                return min(self.hand, self.dealer).category if self.dealer and self.dealer != self.hand else None
            case _:
                return evaluate([*self.hole, *self.board[: 3 if cards == "flop" else 4]]).category
