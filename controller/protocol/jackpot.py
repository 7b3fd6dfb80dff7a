"""The jackpot channel's messages: wagers, claims and payments, their receipts, and the meters."""

import hashlib
import json
from datetime import datetime
from typing import Annotated, Protocol, Self

from pydantic import ConfigDict, Field

from controller.game.results.jackpot_changes import Amount, JackpotChange
from controller.game.round.setup import Mode
from controller.game.rules import JackpotRules
from controller.game.terms import AwardName, Person
from controller.house.currency import MoneyFormat
from controller.house.tax import Tax
from controller.problem import Problem
from controller.validation import Label, MachineModel

MOST_MESSAGES = 100

Count = Annotated[int, Field(ge=0, lt=2**53)]
Place = Annotated[int, Field(ge=0, lt=2**62)]
Digest = Annotated[str, Field(pattern="^[0-9a-f]{64}$")]


class SharedRules(MachineModel):
    """What every table on a link must have in common. A table that offers no jackpot has no stake.

    The standard progressive is given by its fixed `awards`, and any other by its `own_rows`.
    """

    mode: Mode
    currency: Label
    stake: Count | None
    awards: dict[AwardName, Label]
    own_rows: JackpotRules | None = None

    @classmethod
    def of(cls, mode: Mode, currency: str, rules: JackpotRules) -> Self:
        awards = rules.awards if rules.offered else {}
        return cls(
            mode=mode,
            currency=currency,
            stake=rules.stake if rules.offered else None,
            awards={award: rules.printed_odds(odds) for award, odds in awards.items()},
            own_rows=None if rules.is_standard else rules.model_copy(update={"live_after_fold": True}),
        )

    def has_the_jackpot_of(self, rules: JackpotRules) -> bool:
        """Whether those rules have this stake and these rows. Rules that offer no jackpot fit any link."""
        return not rules.offered or self == self.of(self.mode, self.currency, rules)

    @property
    def jackpot(self) -> JackpotRules:
        odds_are = "for" if any(" for " in odds for odds in self.awards.values()) else "to"
        return self.own_rows or JackpotRules.model_validate({"awards": self.awards, "odds_are": odds_are})

    @property
    def fingerprint(self) -> str:
        return hashlib.sha256(self.model_dump_json().encode()).hexdigest()[:12]


class Message(MachineModel):
    """One change for the ledger. It is stored with the event that caused it, and sent until it has a receipt.

    `previous` is the digest of the journal's message before it, and `follows` the id of its epoch's, or 0. `origin`
    names the journal, whose rounds a later epoch may still refer to.
    """

    origin: Label
    epoch: Label
    id: Count
    follows: Count
    at: datetime
    change: JackpotChange
    previous: Digest | None = None

    @property
    def digest(self) -> str:
        """The hash that names this message for good. Defaults are left out, so that a new key changes no digest."""
        content = self.model_dump(mode="json", exclude_defaults=True)
        return hashlib.sha256(json.dumps(content, sort_keys=True, separators=(",", ":")).encode()).hexdigest()

    @property
    def hit_id(self) -> str:
        """The id that the ledger gives the hit that this message opens."""
        return self.digest[:16]


class Receipt(MachineModel):
    """The ledger's answer to one message.

    `amount` is a pool's price or a fixed award's gain, and `handed_over` all that the box gets for it.

    `position` is the message's place in the ledger's order, and `remark` is for the pit. A message that is `refused`
    moved no money, and its remark says why.

    `place` is where a wager counts in the pools' history, and `pools_changed_at` where the pools were last changed.
    They let a restored ledger put both back where they were.
    """

    id: int
    amount: Amount | None = None
    remark: str | None = None
    position: Count | None = None
    hit: Count | None = None
    handed_over: Amount | None = None
    refused: bool = False
    place: Place | None = None
    pools_changed_at: Place | None = None


class LedgerPoint(MachineModel):
    """How far a ledger had got. Its `epoch` changes whenever it is restored, or found to have been."""

    epoch: Label
    posting: Count
    hash: Label
    position: Count
    generation: Count
    meters: dict[AwardName, Amount]
    pool_hits: Count = 0
    """How many hits on pools it had booked."""


class RoundName(MachineModel):
    """A round, as a table names it to the ledger."""

    origin: Label
    number: Count
    id: Label | None


class TableHistory(MachineModel):
    """What a table knows of the history that it shares with the ledger.

    `after` is the digest of the message before those in the batch, and `is_complete` says that none comes after
    them. `receipts` are what any of them got before. `must_reconcile` says that this journal may lack messages.
    `paying` is the round whose awards are on the display.
    """

    after: Digest | None
    is_complete: bool
    seen: LedgerPoint | None
    receipts: Annotated[list[Receipt], Field(max_length=MOST_MESSAGES)] = Field(default_factory=list)
    must_reconcile: bool = False
    paying: RoundName | None = None


class MessageName(MachineModel):
    """A message, by its entry in the journal and its digest."""

    id: Count
    digest: Digest


class LedgerHistory(MachineModel):
    """What the ledger knows of that history.

    `newest` is the last message that it has booked of the caller's epoch: a journal that lacks it has lost history.
    With `lacks_earlier` nothing was taken, and the table must go further back. While `is_suspended`, messages are
    kept and get no receipt. `is_replaced` says that a later epoch has the table's place. `paid` has, by seat, all
    that the boxes of the round that it is `paying` have had so far, from anyone.
    """

    point: LedgerPoint
    newest: MessageName | None
    lacks_earlier: bool
    is_suspended: bool
    is_replaced: bool
    paid: dict[int, Amount] = Field(default_factory=dict)


class Caller(MachineModel):
    """Who is calling, on either channel. `ledger` repeats what the table was last told."""

    table: Label
    epoch: Label
    terms: SharedRules
    ledger: Label | None = None
    decimals: Count | None = None
    """Of its currency's minor unit."""


class Batch(Caller):
    """A run of a table's messages, oldest first. `staff_digest` repeats what the table was last told."""

    # Only a message is named by a digest of its keys, so only there is an unknown one an error.
    model_config = ConfigDict(extra="ignore")

    history: TableHistory
    staff_digest: Label | None = None
    messages: Annotated[list[Message], Field(max_length=MOST_MESSAGES)] = Field(default_factory=list)


class Winner(MachineModel):
    """A verified hit, as the meter page and the sign show it."""

    hit: int
    table: str
    award: AwardName
    amount: int
    at: datetime


class MeterBoard(MachineModel):
    """The meters and the last winners, which anyone may see.

    `version` grows with each posting. When `generation` changes, tables should call in.
    """

    version: int
    generation: str
    meters: dict[AwardName, int]
    winners: list[Winner]
    terms: SharedRules
    money: MoneyFormat


class StaffMember(MachineModel):
    person: Person
    pin_hash: str = Field(repr=False)
    active: bool
    works_once: bool = False
    """Whether that PIN serves only to choose another."""


class StaffList(MachineModel):
    """The server's staff, for a table to keep a copy of. `digest` changes whenever the list does."""

    digest: str
    members: list[StaffMember]


class Reply(MachineModel):
    """The ledger's answer to a batch.

    `applied` has the id of the last message that it holds of each epoch. `staff` is there if the table's copy is stale.
    `tax` is for the slips that a table prints while the link is down.
    """

    ledger: str
    receipts: list[Receipt]
    applied: dict[str, int]
    needs_reconciling: bool
    board: MeterBoard
    staff: StaffList | None = None
    history: LedgerHistory
    tax: Tax | None = None


class Unreachable(Problem):
    """The ledger could not be reached, or would not take the batch. Nothing is known to be booked."""


class TurnedAway(Unreachable):
    """The controller answered, and turned the table away."""


class UnknownKey(TurnedAway):
    """The table's key was never issued, or has been revoked."""


class JackpotLink(Protocol):
    """A table's way to its ledger, in its own process or across the network."""

    def exchange(self, batch: Batch) -> Reply:
        """Applies each message once, in order. A repeat gets its first receipt. May block. Raises Unreachable."""
        ...

    def close(self) -> None: ...
