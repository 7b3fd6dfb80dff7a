"""One round, from betting to its close. Its parts are the deal, the boxes, the awards and the amendment."""

from dataclasses import dataclass, field
from datetime import datetime
from itertools import takewhile
from typing import Literal

from controller.game.round.amendment import AmendmentState
from controller.game.round.awards import Awards, JackpotStanding
from controller.game.round.boxes import Amounts, Box, Chips, Decisions, KeyedStakes
from controller.game.round.deal import Deal, Place
from controller.game.round.draft import Draft
from controller.game.round.phases import STREET_OF, Phase
from controller.game.round.setup import Setup
from controller.game.rules import Rules
from controller.game.rules.legality import uses_extra_cards
from controller.game.shapes import Result
from controller.game.terms import Choice, Owner, Person, Street, Wager
from controller.game.wording import Phrase
from controller.validation import MachineModel


class Note(MachineModel):
    """Something out of the ordinary, and who decided it. `text` is the sentence in English."""

    at: datetime
    text: str
    phrase: Phrase | None = None
    by: Person | None
    approved_by: Person | None


class Incident(MachineModel):
    """Something that holds the round until a supervisor goes on or voids."""

    kind: Literal["exposed", "misdeal", "bad_deck"]
    detail: Phrase


@dataclass
class Round(Draft):
    number: int
    setup: Setup
    phase: Phase
    version: int = 1
    """It counts amendments from 1."""
    id: str | None = None
    """It is given at the lock. A restore can repeat a `number`, but not this."""
    dealer: Person | None = None
    locked_at: datetime | None = None

    boxes: dict[int, Box] = field(default_factory=dict)
    jackpot_seats: set[int] = field(default_factory=set)
    """The seats whose jackpot wagers have latched. Unlike the boxes, they stay if betting is reopened."""
    players: list[tuple[int, ...]] = field(default_factory=list)
    """The seats that were tied to each player."""
    chips: Chips = field(default_factory=Chips)
    decisions: Decisions = field(default_factory=Decisions)
    stakes: KeyedStakes = field(default_factory=KeyedStakes)
    deal: Deal = field(default_factory=Deal)
    awards: Awards = field(default_factory=Awards)
    amendment: AmendmentState = field(default_factory=AmendmentState)

    incidents: list[Incident] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    result: Result | None = None
    posted: JackpotStanding = field(default_factory=JackpotStanding)
    """What the ledger has been told of this round so far."""
    void_reason: str | None = None
    is_over: bool = False
    is_from_a_backup: bool = False
    """Whether it was open in a restored copy. It is then void here, and the ledger is told nothing."""

    @property
    def rules(self) -> Rules:
        return self.setup.rules

    @property
    def is_amended(self) -> bool:
        """Whether this is a later version than the one that the dealer settled. The pit moves any money for it."""
        return self.version > 1

    @property
    def street(self) -> Street:
        """The street on which a Play chip put down now would count."""
        return STREET_OF[self.phase]

    @property
    def owed(self) -> list[Place]:
        """The cards that must be out before this street can close."""
        order = self.setup.deal
        due = (Street.PREFLOP, self.street)
        return list(takewhile(lambda place: order.due_by(place) in due, self.deal.undealt))

    @property
    def undecided_seats(self) -> list[int]:
        return [seat for seat, box in self.boxes.items() if box.undecided]

    @property
    def planned(self) -> list[Place]:
        """Every place that gets a card, for the boxes and the wagers that are locked."""
        wagers = [wager for box in self.boxes.values() for wager in box.side]
        return self.setup.deal.plan(list(self.boxes), self.rules.extra_cards_for(wagers))

    def hands_judged_with(self, seat: int) -> set[Owner]:
        """Whose cards decide that box's wagers."""
        box = self.boxes[seat]
        hands: set[Owner] = {seat, "board", "dealer"}
        return hands | {"extra"} if uses_extra_cards(self.rules, box.choice is not Choice.PLAY, box.side) else hands

    def wagers_of(self, seat: int) -> set[str]:
        """The wagers that are locked on a seat."""
        wagers: set[str] = {Wager.JACKPOT} if seat in self.jackpot_seats else set()
        if box := self.boxes.get(seat):
            wagers |= {Wager.ANTE, Wager.BLIND, *box.side}
            wagers |= {Wager.PLAY} if box.choice is Choice.PLAY else set()
        return wagers

    def play_streets(self, seat: int) -> list[Street]:
        """The streets on which this seat's Play chip may have come. There are several if the table could not see."""
        box = self.boxes.get(seat)
        seen = box.street if box and box.street else self.street
        possible = {seen, *self.decisions.other_play_streets.get(seat, ())}
        return [street for street in Street if street in possible]

    def play_multiples(self, seat: int) -> tuple[int, ...]:
        """The sizes, in Antes, that this seat's Play may have."""
        return tuple(sorted({size for street in self.play_streets(seat) for size in self.rules.multiples(street)}))

    def street_of(self, seat: int) -> Street | None:
        """The street on which a box decided. Where the table could not see, a keyed Play may tell."""
        box = self.boxes[seat]
        streets = self.play_streets(seat)
        if box.choice is not Choice.PLAY or len(streets) == 1:
            return box.street
        keyed = self.stakes.of(seat)
        if Wager.ANTE in keyed and Wager.PLAY in keyed:
            multiple = keyed[Wager.PLAY] // keyed[Wager.ANTE]
            streets = [street for street in streets if multiple in self.rules.multiples(street)]
        return streets[0] if len(streets) == 1 else None

    def known_stakes(self, seat: int, is_playing: bool) -> Amounts:
        """A box's keyed amounts, and its Play too where that can have only one."""
        keyed = self.stakes.of(seat)
        if is_playing and Wager.ANTE in keyed and len(sizes := self.play_multiples(seat)) == 1:
            return {Wager.PLAY: keyed[Wager.ANTE] * sizes[0], **keyed}
        return keyed
