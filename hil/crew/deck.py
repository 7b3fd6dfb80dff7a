"""The simulated deck: shuffled, stacked where asked, and dealt in the table's own order."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from random import Random

from controller.game.cards import DECK, Card, parse_cards, repeated
from controller.game.round.deal import DealOrder, Place, hand_of
from controller.game.terms import Owner, Wager
from controller.game.view import View
from controller.problem import Problem

Stack = Mapping[Owner, Sequence[Card | None]]


def stack_of(hands: Mapping[Owner, str]) -> Stack:
    """The stack for those hands. `??`, or leaving a card out, lets the shuffle choose it."""
    try:
        stack = {owner: parse_cards(text) for owner, text in hands.items()}
    except ValueError as error:
        raise Problem(str(error)) from None
    if any(len(cards) > (5 if owner in ("board", "extra") else 2) for owner, cards in stack.items()):
        raise Problem("A hand has two cards, the board five, and there are five extra cards at most.")
    if twice := repeated(card for cards in stack.values() for card in cards):
        raise Problem(f"{twice} is stacked twice. A deck has one of each card.")
    return stack


@dataclass
class SimulatedDeck:
    """One table's deck.

    `stack` and `unshuffled` apply to the next deal, and to that one only. With `waits_for_its_seats`, a stack is kept
    for the first deal in which each seat that it names has a bet.
    """

    order: DealOrder
    random: Random
    stack: Stack = field(default_factory=dict)
    unshuffled: bool = False
    drawn: list[Card] = field(default_factory=list)
    left: list[Card] = field(default_factory=list)
    plan: list[Place] = field(default_factory=list)
    round: int = 0
    waits_for_its_seats: bool = False
    _dealt_stack: Stack = field(default_factory=dict)

    def is_in_play(self, view: View) -> bool:
        gathered = view.phase == "betting" and not view.prompt.hold
        return view.felt.number == self.round and bool(self.drawn) and not gathered

    def draw(self, view: View, count: int = 1) -> list[Card]:
        if not self.is_in_play(view):
            self._shuffle(view)
        cards = self.left[:count]
        self.left = self.left[count:]
        self.drawn += cards
        return cards

    def hand(self, owner: Owner) -> list[Card]:
        return hand_of(owner, self.plan, self.drawn)

    def follow_the_lock(self, view: View) -> None:
        """Plans the deal again for the locked bets, which can still change after a card that came too early."""
        self.plan = self._plan_for(view)

    def gather(self, view: View) -> None:
        """Takes back a deal that never counted, and with it any stack. One that an earlier round used stays used."""
        self.drawn = []
        if self.round == view.felt.number:
            self.stack = self.stack or self._dealt_stack

    def _plan_for(self, view: View) -> list[Place]:
        seats = [seat.seat for seat in view.felt.seats if seat.spots[Wager.ANTE].wagered]
        return self.order.plan(seats, len(view.felt.extra.cards) if view.felt.extra else 0)

    def _shuffle(self, view: View) -> None:
        self.plan = self._plan_for(view)
        self.drawn = []
        self.round = view.felt.number
        absent = {owner for owner, cards in self.stack.items() if any(cards)} - {place.owner for place in self.plan}
        self._dealt_stack, self.stack = ({}, self.stack) if absent and self.waits_for_its_seats else (self.stack, {})
        stacked = [[*self._dealt_stack.get(place.owner, ()), *[None] * 5][place.position] for place in self.plan]
        rest = [card for card in DECK if card not in stacked]
        if not self.unshuffled:
            self.random.shuffle(rest)
        self.left = [card or rest.pop(0) for card in stacked] + rest
        self.unshuffled = False
