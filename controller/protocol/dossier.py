"""A dossier: one version of a closed round, with its rules and its timeline, as the pit's archive keeps it."""

from typing import Annotated, Literal

from pydantic import AwareDatetime, Field

from controller.game.results.record import Record
from controller.game.round.deal import DealOrder
from controller.game.round.setup import Procedures
from controller.game.rules import Rules
from controller.game.terms import Owner, Person, Seat, Spot
from controller.validation import MachineModel

MOST_MOMENTS = 400

ExceptionKind = Literal["void", "correction", "keyed_cards", "late_chip", "exposure"]


class Moment(MachineModel):
    """One line of a round's timeline.

    `tick` is steady seconds, and `at` the table's clock. `cards` gives an owner, a position and a face.
    """

    at: AwareDatetime
    tick: float
    kind: Literal["chip", "card", "street", "note"]
    text: str
    by: Person | None = None
    approved_by: Person | None = None
    from_console: bool = False
    is_showdown: bool = False
    exception: ExceptionKind | None = None
    placed: tuple[Spot, ...] = ()
    lifted: tuple[Spot, ...] = ()
    cards: tuple[tuple[Owner, int, str], ...] = ()


class Dossier(MachineModel):
    """All that the pit knows of one version of a closed round.

    `seconds` is the playing time that it took. The record's notes are among the moments.

    A round that `is_abandoned` was open in a restored copy, and the ledger was told nothing of its void.
    """

    record: Record
    rules: Rules
    seats: Seat
    seconds: Annotated[float, Field(ge=0, allow_inf_nan=False)]
    has_keyed_cards: bool
    moments: Annotated[list[Moment], Field(max_length=MOST_MOMENTS)]
    moments_left_out: int = 0
    is_abandoned: bool = False
    deal: DealOrder | None = None
    procedures: Procedures | None = None
