"""The interface between a table and its jackpot controller, wherever that runs."""

from datetime import datetime
from typing import Annotated, Protocol

from pydantic import Field

from controller.game.position import Amount, JackpotChange
from controller.game.rules import JackpotRules
from controller.game.setup import Mode
from controller.game.terms import Award, Person
from controller.house.currency import MoneyFormat
from controller.problem import Problem
from controller.validation import Label, Model

MOST_MESSAGES = 100

Count = Annotated[int, Field(ge=0, lt=2**53)]


class Terms(Model):
    """What every table on a link must have in common. A table that offers no jackpot has no stake."""

    mode: Mode
    currency: Label
    stake: Count | None
    awards: dict[Award, Label]

    @classmethod
    def of(cls, mode: Mode, currency: str, rules: JackpotRules) -> "Terms":
        awards = {award: rules.printed_odds(award) for award in Award if award in rules.awards and rules.offered}
        return cls(mode=mode, currency=currency, stake=rules.stake if rules.offered else None, awards=awards)


class Message(Model):
    """Stored with the event that caused it, and sent until it has a receipt.

    `epoch` and `id` together never repeat. `follows` is the id of the epoch's message before it, or 0. `origin`
    names the journal, whose rounds a later epoch may still refer to.
    """

    origin: Label
    epoch: Label
    id: Count
    follows: Count
    at: datetime
    change: JackpotChange


class Caller(Model):
    """`ledger` repeats what the table was last told."""

    table: Label
    epoch: Label
    terms: Terms
    ledger: Label | None = None


class Batch(Caller):
    """A table's oldest messages that have no receipt.

    `newest` is the id of its epoch's last message. `staff_digest` repeats what it was last told.
    `priced` has, by id, what any of these claims was frozen at by a ledger that has since forgotten it.
    """

    newest: Count = 0
    staff_digest: Label | None = None
    priced: dict[int, Amount] = Field(default_factory=dict)
    messages: Annotated[list[Message], Field(max_length=MOST_MESSAGES)] = Field(default_factory=list)


class Receipt(Model):
    """`amount` is what a hit is worth. `remark` is for the pit."""

    id: int
    amount: int | None = None
    remark: str | None = None


class Winner(Model):
    hit: int
    table: str
    award: Award
    amount: int
    at: datetime


class Board(Model):
    """What anyone may see. `version` grows with each posting. When `generation` changes, tables should call in."""

    version: int
    generation: str
    meters: dict[Award, int]
    winners: list[Winner]
    terms: Terms
    money: MoneyFormat


class StaffMember(Model):
    person: Person
    pin_hash: str = Field(repr=False)
    active: bool


class StaffList(Model):
    digest: str
    members: list[StaffMember]


class Reply(Model):
    """`applied` has the last message that the ledger holds of each epoch. All after it must be sent (again)."""

    ledger: str
    receipts: list[Receipt]
    applied: dict[str, int]
    needs_reconciling: bool
    board: Board
    staff: StaffList | None = None


class Unreachable(Problem):
    pass


class TurnedAway(Unreachable):
    """The controller answered, and turned the table away."""


class Conflict(TurnedAway):
    """A message differs from the one that the ledger holds under its id."""


class UnknownKey(TurnedAway):
    pass


class JackpotLink(Protocol):
    def exchange(self, batch: Batch) -> Reply:
        """Applies each message once, in order. A repeat gets its first receipt. May block. Raises Unreachable."""
        ...

    def close(self) -> None: ...
