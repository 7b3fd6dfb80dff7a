"""The boxes of a round: their wagers and decisions, the chips on their spots, and the amounts keyed for them."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from controller.game.round.draft import Draft
from controller.game.round.phases import Phase
from controller.game.terms import Choice, Spot, Street, WagerName
from controller.validation import MachineModel

Amounts = Mapping[str, int]
"""One box's stakes, by wager. A wager whose amount is not known is left out."""


@dataclass(frozen=True)
class Box:
    """One hand in play: the side wagers that were locked with its Ante and Blind, and its decision."""

    seat: int
    side: tuple[WagerName, ...]
    choice: Choice = Choice.CHECK
    street: Street | None = None

    def deciding(self, choice: Choice, street: Street | None = None) -> "Box":
        return Box(self.seat, self.side, choice, street)

    @property
    def undecided(self) -> bool:
        return self.choice is Choice.CHECK


@dataclass
class Chips(Draft):
    """What a round knows of the spots, beyond what their sensors say now."""

    keyed_on: set[Spot] = field(default_factory=set)
    """Spots that were set to a chip by key."""
    keyed_off: set[Spot] = field(default_factory=set)
    """Spots that were set to empty by key."""
    at_first_card: set[Spot] | None = None
    """The chips as they lay when a card came before NEXT. The lock then goes by these."""
    known_to_differ: set[Spot] = field(default_factory=set)
    """Spots that differ from the locked wager, and need no further alert for it."""
    late: set[Spot] = field(default_factory=set)
    """Chips that were added after their lock, until the record says what became of them."""
    lifted: set[Spot] = field(default_factory=set)
    """Chips that were lifted after their lock, until the record says what became of them."""

    def is_keyed(self, spot: Spot) -> bool:
        return spot in self.keyed_on or spot in self.keyed_off


class KeyedChoice(MachineModel):
    """The dealer's word on a box, and what its sensors said when the dealer overruled them."""

    choice: Choice
    overruled: Choice


@dataclass
class Decisions(Draft):
    """How the boxes' decisions are being taken. One that is final is in its `Box`."""

    keyed: dict[int, KeyedChoice] = field(default_factory=dict)
    """By seat, what the dealer has keyed on the open street."""
    corrected_seats: set[int] = field(default_factory=set)
    """Seats whose decision a supervisor set. Reopening a street leaves these as they are."""
    other_play_streets: dict[int, tuple[Street, ...]] = field(default_factory=dict)
    """By seat, the streets on which its Play chip may have come while the table could not tell."""
    played_in_a_hold: set[int] = field(default_factory=set)
    """Seats whose Play chip came while reads were waiting, and so before or after the draw that closed the street."""
    unclear_at_a_draw: list[int] = field(default_factory=list)
    """Seats whose chips say both Play and fold, and so keep a draw from closing the street."""
    asking_to_fold: bool = False
    """Whether NEXT was pressed on the river with a box still to act."""
    opened_by_draw: set[Phase] = field(default_factory=set)
    """The streets that began with a card, and not with NEXT."""
    stepped_back_from: Phase | None = None
    """The street that the dealer went back from, until play reaches it again."""

    def may_have_played(self, seat: int, street: Street) -> None:
        self.other_play_streets[seat] = (*self.other_play_streets.get(seat, ()), street)


@dataclass
class KeyedStakes(Draft):
    """The amounts that were keyed, by seat. Sensors know only that a chip is there."""

    amounts: dict[int, Amounts] = field(default_factory=dict)
    """Those in force."""
    locked: dict[int, Amounts] = field(default_factory=dict)
    """Those that stood when the phase last changed. Only a supervisor may change them."""
    dropped: dict[int, Amounts] = field(default_factory=dict)
    """Those that were forgotten when their chips moved. The display offers them again."""

    def of(self, seat: int) -> Amounts:
        return self.amounts.get(seat, {})
