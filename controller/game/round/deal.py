"""The deal: the order in which a house deals, and where each card from the reader has landed."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal, NamedTuple, Self, TypeVar

from pydantic import BeforeValidator, PlainSerializer, StrictInt, model_validator

from controller.game.cards import DECK, Card
from controller.game.round.draft import Draft
from controller.game.round.phases import Phase
from controller.game.terms import Owner, Street
from controller.game.wording import Noted, Phrase
from controller.validation import AnyCase, MachineModel, Model

GAP: Literal["gap"] = "gap"
Read = Card | Literal["gap"] | None
"""A card, a card that could not be read (None), or a spell in which cards may have passed unseen."""


class Place(NamedTuple):
    """Where one card lies: whose it is, and its position from the left."""

    owner: Owner
    position: int

    @property
    def name(self) -> Phrase:
        if isinstance(self.owner, int):
            return Noted.SEAT(seat=self.owner)
        if self.owner == "extra":
            return Noted.EXTRA_CARD(number=self.position + 1)
        board = (Noted.FLOP_LEFT, Noted.FLOP_MIDDLE, Noted.FLOP_RIGHT, Noted.TURN, Noted.RIVER)
        return {"dealer": Noted.DEALER, "burn": Noted.BURN, "board": board[self.position]}[self.owner]()

    def __str__(self) -> str:
        return str(self.name)


CardT = TypeVar("CardT")


def hand_of(owner: Owner, plan: Sequence[Place], drawn: Sequence[CardT]) -> list[CardT]:
    """The cards that have landed in one hand so far, from left to right."""
    landed = {place.position: card for place, card in zip(plan, drawn, strict=False) if place.owner == owner}
    return [landed[position] for position in sorted(landed)]


class DealOrder(Model):
    hands: Annotated[Literal["singly", "packets"], AnyCase] = "singly"
    board: Annotated[Literal["first", "after_hands", "by_street"], AnyCase] = "after_hands"
    burn_before: tuple[Literal["hands", "flop", "turn"], ...] = ()
    spread: tuple[StrictInt, ...] = (1, 2, 3, 4, 5)

    @model_validator(mode="after")
    def _spread_is_possible(self) -> Self:
        if sorted(self.spread) != [1, 2, 3, 4, 5]:
            raise ValueError("spread must name the places 1 to 5 once each, as in [3, 2, 1, 5, 4].")
        if max(self.spread[:3]) > 3 and (self.board == "by_street" or "turn" in self.burn_before):
            raise ValueError("the flop is a packet of its own here, so spread must start with places 1 to 3.")
        return self

    def plan(self, seats: Sequence[int], extra_cards: int = 0) -> list[Place]:
        """Every place that gets a card when those seats play, in dealing order."""
        owners: list[Owner] = [*sorted(seats), "dealer"]
        if self.hands == "packets":
            hands = [Place(owner, position) for owner in owners for position in (0, 1)]
        else:
            hands = [Place(owner, position) for position in (0, 1) for owner in owners]
        if "hands" in self.burn_before:
            hands.insert(0, Place("burn", -1))
        board = self._packet("flop", self.spread[:3]) + self._packet("turn", self.spread[3:])
        shared = board + [Place("extra", position) for position in range(extra_cards)]
        return shared + hands if self.board == "first" else hands + shared

    def due_by(self, place: Place) -> Street:
        """The street on which that card must be out."""
        if self.board != "by_street":
            return Street.PREFLOP
        if place in self._packet("flop", self.spread[:3]):
            return Street.FLOP
        is_last = place in self._packet("turn", self.spread[3:]) or place.owner == "extra"
        return Street.RIVER if is_last else Street.PREFLOP

    def _packet(self, name: str, places: Sequence[int]) -> list[Place]:
        burn = [Place("burn", int(name == "turn"))] if name in self.burn_before else []
        return burn + [Place("board", place - 1) for place in places]


class Count(MachineModel):
    """The deal as it stood before the dealer's count, and how many cards were out after it."""

    placed: int
    waiting: tuple[Read, ...]
    phase: Phase
    out: int


def _from_rows(stored: Any) -> Any:
    return {(owner, position): card for owner, position, card in stored} if isinstance(stored, list) else stored


def _as_rows(cards: dict[Place, Card | None]) -> list[tuple[Owner, int, Card | None]]:
    return [(*place, card) for place, card in cards.items()]


# A place cannot be a key in JSON.
CardsByPlace = Annotated[dict[Place, Card | None], BeforeValidator(_from_rows), PlainSerializer(_as_rows)]


@dataclass
class Deal(Draft):
    """One round's cards."""

    plan: list[Place] = field(default_factory=list)
    """Every place that gets a card, in dealing order."""
    cards: CardsByPlace = field(default_factory=dict)
    """The cards that are out, in dealing order. One that could not be read is None."""
    waiting: list[Read] = field(default_factory=list)
    """Reads that a hold keeps from taking their places, oldest first."""
    discarded: list[Card | None] = field(default_factory=list)
    """Cards that came when none was owed, and that a supervisor set aside."""
    stub: list[Card | None] = field(default_factory=list)
    """Cards that were read at showdown: the rest of this deck, or the start of the next deal."""
    keyed: set[Place] = field(default_factory=set)
    """The places whose cards a supervisor has keyed."""
    had_a_fault: bool = False
    """Whether a reader that does not number its cards had any fault in this deal, which may have hidden another."""
    confirmed: set[Place] = field(default_factory=set)
    """The places that a supervisor has then checked against the felt."""
    last_count: Count | None = None
    by_eye: bool = False
    """Whether the dealer settles without the reader's cards."""

    @property
    def undealt(self) -> list[Place]:
        return self.plan[len(self.cards) :]

    @property
    def in_order(self) -> list[Card | None]:
        return list(self.cards.values())

    @property
    def taken_from_the_deck(self) -> list[Card | None]:
        return self.in_order + self.discarded

    @property
    def cards_seen(self) -> int:
        """How many cards the reader has seen, those that wait included."""
        return len(self.cards) + sum(read != GAP for read in self.waiting)

    @property
    def stub_size(self) -> int:
        """How many cards should be left in the deck after the deal."""
        return len(DECK) - len(self.plan) - len(self.discarded)

    def place(self, card: Card | None) -> None:
        """Puts a card in the next place of the plan."""
        self.cards[self.undealt[0]] = card

    def places_of(self, owner: Owner) -> list[Place]:
        return sorted(place for place in self.plan if place.owner == owner)

    def cards_of(self, owner: Owner) -> tuple[Card | None, ...]:
        """One hand from left to right, with None for a card that is unread or not yet dealt."""
        return tuple(self.cards.get(place) for place in self.places_of(owner))
