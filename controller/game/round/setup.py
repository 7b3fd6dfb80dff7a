"""What the game needs to know about its table. Each round keeps the set-up that it was dealt under."""

from typing import Annotated, Literal

from pydantic import AwareDatetime, Field, StrictBool

from controller.game.denomination import Denomination
from controller.game.money import Money
from controller.game.round.deal import DealOrder
from controller.game.rules import Rules
from controller.game.terms import Person, Seat
from controller.validation import Model, Whole

Mode = Literal["live", "test"]


class Procedures(Model):
    show_board: StrictBool = False
    count_stub_every: Annotated[Whole, Field(ge=0, le=1000)] = 5
    change_deck_hours: Annotated[float, Field(strict=True, ge=0, le=1000)] = 8
    verify_awards_from: Money = 100_000
    second_signature_above: Money = 10_000_000


class Setup(Model):
    table: str
    mode: Mode
    seats: Seat
    currency: str
    rules: Rules
    deal: DealOrder
    procedures: Procedures
    reader_resends: bool
    decimals: int | None = None
    """Of the currency's minor unit."""

    @property
    def denomination(self) -> Denomination:
        return Denomination(self.currency, self.decimals)


class ApprovedRules(Model):
    """A rule set that a server holds, under its own name. A later approval of that name has a later `at`."""

    rules: Rules
    by: Person
    at: AwareDatetime
