"""The table's vocabulary."""

import re
from collections.abc import Iterable
from datetime import timedelta
from enum import StrEnum
from typing import Annotated, Literal, NamedTuple

from pydantic import AfterValidator, Field

from controller.language import LANGUAGE, N_, gettext
from controller.validation import MachineModel, Whole

MAX_SEATS = 7
A_SIGNATURE_LASTS = timedelta(days=1)
"""How long a first supervisor's signature waits for the second."""
Seat = Annotated[Whole, Field(ge=1, le=MAX_SEATS)]
Owner = int | Literal["dealer", "board", "extra", "burn"]
"""Whose card it is. A number is a seat. The extra cards are for a side wager, and all boxes share them."""


class Wager(StrEnum):
    """The spots that every felt has. Any other is a side wager, named by the rule file."""

    ANTE = "ante"
    BLIND = "blind"
    PLAY = "play"
    JACKPOT = "jackpot"


def _name(text: str) -> str:
    if not re.fullmatch("[a-z][a-z0-9_]{0,23}", text):
        raise ValueError(f"{text!r:.30} cannot be a name. Use up to 24 small letters, digits and _, from a letter.")
    return text


Name = Annotated[str, AfterValidator(_name)]
WagerName = Name
AwardName = Name


class Spot(NamedTuple):
    """Where one seat places one wager."""

    seat: int
    wager: WagerName

    def __str__(self) -> str:
        return f"seat {self.seat} {spoken(self.wager)}"


class Street(StrEnum):
    """When a box decides. Only an unseen box plays before the deal."""

    BEFORE_DEAL = "before_deal"
    PREFLOP = "preflop"
    FLOP = "flop"
    RIVER = "river"

    @property
    def multiples(self) -> tuple[int, ...]:
        """The usual sizes of Play here, in Antes."""
        return {"before_deal": (1, 2, 3, 4), "preflop": (3, 4), "flop": (2,), "river": (1,)}[self]

    @property
    def spoken(self) -> str:
        return gettext(_SPOKEN_STREETS[self])


_SPOKEN_STREETS = {
    Street.BEFORE_DEAL: N_("before the deal"),
    Street.PREFLOP: N_("pre-flop"),
    Street.FLOP: N_("on the flop"),
    Street.RIVER: N_("on the river"),
}


class Choice(StrEnum):
    PLAY = "play"
    CHECK = "check"
    FOLD = "fold"


class Role(StrEnum):
    DEALER = "dealer"
    SUPERVISOR = "supervisor"
    TECHNICIAN = "technician"
    AUDITOR = "auditor"


class Person(MachineModel):
    id: str
    name: str
    role: Role

    def __str__(self) -> str:
        return f"{self.name} ({self.id})"


ANY_SUPERVISOR = Person(id="", name="", role=Role.SUPERVISOR)
"""Approves a move that is only tried, to show what it would change."""

# For Babel's extractor: what `spoken` makes of the game's own terms.
# fmt: off
_TERMS = (
    N_("Ante"), N_("Blind"), N_("Play"), N_("Jackpot"), N_("Check"), N_("Fold"), N_("Envy"), N_("Award"),
    N_("High card"), N_("Pair"), N_("Two pair"), N_("Three of a kind"), N_("Straight"), N_("Flush"), N_("Full house"),
    N_("Four of a kind"), N_("Straight flush"), N_("Royal flush"), N_("Community royal"), N_("Main"),
)
# fmt: on


def spoken(term: str) -> str:
    """A name of the rules as the house says it."""
    english = as_printed(term)
    return LANGUAGE.get().names.get(english) or gettext(english)


def as_printed(term: str) -> str:
    """`four_of_a_kind` as it is printed in English: Four of a kind."""
    return term.replace("_", " ").capitalize()


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def name_seats(seats: Iterable[int]) -> str:
    """`seat 3`, or `seats 1, 3 and 4`."""
    *first, last = sorted(seats)
    template = gettext("seats {first} and {seat}") if first else gettext("seat {seat}")
    return template.format(first=", ".join(map(str, first)), seat=last)
