"""One round as it really is on the felt, and whether a screen agrees with it."""

from dataclasses import dataclass
from functools import cached_property
from random import Random
from typing import Any

from controller.game.cards import DECK
from controller.game.round.deal import DealOrder
from controller.game.shapes import SeatResult
from controller.game.terms import Owner, Spot, Wager
from controller.game.view import View
from hil import judge
from hil.judge import STREETS, TrueBox

ALTERED = "a card's record altered into another valid card"


@dataclass
class Truth:
    """The real round. `out` is how many cards have left the deck."""

    rules: dict[str, Any]
    boxes: dict[int, TrueBox]
    places: list[tuple[Owner, int, str]]
    deck: list[str]
    out: int = 0
    has_an_altered_card: bool = False

    @classmethod
    def shuffle(cls, rules: dict[str, Any], order: DealOrder, random: Random) -> "Truth":
        seats = sorted(random.sample(range(1, 7), random.randint(1, 6)))
        boxes = {seat: _box(rules, random) for seat in seats}
        extra = judge.extra_cards(rules, (name for box in boxes.values() for name in box.side))
        truth = cls(
            rules, boxes, judge.places(order, seats, extra), [str(card) for card in random.sample(DECK, len(DECK))]
        )
        if random.random() < 0.02:
            truth._stack_a_royal(random)
        return truth

    def _stack_a_royal(self, random: Random) -> None:
        seat = random.choice(list(self.boxes))
        suit = random.choice("shdc")
        own = [drawn for drawn, place in enumerate(self.places) if place[0] in (seat, "board")]
        for drawn, rank in zip(random.sample(own, 5), "AKQJT", strict=True):
            was = self.deck.index(rank + suit)
            self.deck[drawn], self.deck[was] = self.deck[was], self.deck[drawn]

    def hand(self, owner: Owner) -> list[str]:
        own = sorted((place[1], card) for place, card in zip(self.places, self.deck, strict=False) if place[0] == owner)
        return [card for _, card in own]

    def due_by(self, street: str) -> int:
        return sum(STREETS.index(place[2]) <= STREETS.index(street) for place in self.places)

    def choice(self, seat: int, street: str) -> str:
        box = self.boxes[seat]
        if STREETS.index(box.street) > STREETS.index(street):
            return "check"
        return "play" if box.plays else "fold"

    def chips(self, street: str) -> set[Spot]:
        """The chips that lie on the felt at that street. Jackpot chips are collected once the bets are locked."""
        chips = set()
        for seat, box in self.boxes.items():
            choice = self.choice(seat, street)
            lying = {"fold": [], "check": [Wager.ANTE, Wager.BLIND], "play": [Wager.ANTE, Wager.BLIND, Wager.PLAY]}
            jackpot = [Wager.JACKPOT] if box.jackpot and street == STREETS[0] else []
            chips |= {Spot(seat, wager) for wager in (*lying[choice], *box.side, *jackpot)}
        return chips

    @property
    def excuse(self) -> str | None:
        """Why no table could know that it has the wrong cards."""
        return ALTERED if self.has_an_altered_card else None

    @cached_property
    def verdicts(self) -> dict[int, tuple[dict[str, judge.Call], judge.Row | None]]:
        shared = self.hand("board"), self.hand("dealer"), self.hand("extra")
        return {seat: judge.verdict(self.rules, box, self.hand(seat), *shared) for seat, box in self.boxes.items()}

    def disagreement(self, view: View) -> str | None:
        """How a screen at showdown differs from the felt.

        A card that is unread or still to be checked claims nothing.
        """
        shown = view.felt.hands
        for owner in dict.fromkeys([*shown, *(owner for owner, *_ in self.places if owner != "burn")]):
            hand = shown.get(owner)
            real = self.hand(owner)
            if bool(hand) != bool(real):
                return f"{owner} is shown with{'' if hand else 'out'} a hand"
            is_flagged = view.has_cards_to_confirm and view.prompt.hold
            if (
                hand
                and not is_flagged
                and any(face not in (card, "??", "XX") for face, card in zip(hand.cards, real, strict=True))
            ):
                return f"{owner} is shown {' '.join(hand.cards)}, and was dealt {' '.join(real)}"
        for seat in view.felt.seats:
            if seat.result and (wrong := self.miscall(seat.result)):
                return wrong
            if seat.hand and seat.street != self.boxes[seat.seat].street:
                return f"seat {seat.seat} is shown deciding on {seat.street}, not {self.boxes[seat.seat].street}"
        return None

    def miscall(self, result: SeatResult) -> str | None:
        calls = judge.calls_in(result.model_dump(mode="json"))
        right_calls, row = self.verdicts[result.seat]
        right = right_calls, row and row["name"]
        return (
            None
            if (calls, result.award) == right
            else f"seat {result.seat} is called {calls}, {result.award}, not {right}"
        )


def _box(rules: dict[str, Any], random: Random) -> TrueBox:
    side = [name for name in rules["side"] if random.random() < 0.5]
    jackpot = rules["jackpot"]["offered"] and random.random() < 0.4
    street = random.choice(STREETS if rules["boxes_per_player"] > 1 else STREETS[1:])
    may_fold = street == "river" or (street != "before_deal" and rules["fold"] == "any_street")
    return TrueBox(side, jackpot, not (may_fold and random.random() < 0.3), street)
