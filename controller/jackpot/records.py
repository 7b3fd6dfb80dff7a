"""What the ledger keeps beside its postings."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator

from controller.formats import currency as currency_formats
from controller.formats import ledger as formats
from controller.game.terms import Person
from controller.house.currency import Currency
from controller.house.display import DisplaySection
from controller.house.tax import Tax
from controller.jackpot.hits import Hit
from controller.jackpot.pool_history import Event, PoolState
from controller.jackpot.pools import Pools
from controller.language import Language
from controller.protocol.jackpot import LedgerPoint, Message, Receipt, SharedRules, Winner
from controller.validation import MachineModel

StoredHit = Annotated[Hit, BeforeValidator(formats.hit)]
OPENING = 0
"""The id of the event that the pools' history starts with."""
EARLIER_ROUNDS = 1
"""The id of the event straight after it, which has all corrections of rounds from before then."""


@dataclass(frozen=True)
class PlacedEvent:
    """An event of the pools' history, at its place. `at` is when it happened."""

    id: int
    place: int
    at: datetime
    event: Event
    after: PoolState
    """The pools as it leaves them."""


@dataclass
class Proposal:
    """A change that takes two supervisors, and has one signature. `what` says all that the second must agree to.

    `order` and its `arguments` make the change. With no `order`, only its command can.
    """

    what: str
    by: Person
    at: datetime
    reason: str = ""
    order: str | None = None
    arguments: dict[str, Any] = field(default_factory=dict)


@dataclass
class Invitation:
    """A supervisor's leave for one table to join. Once it is used, it has the hash of that table's key."""

    table: str
    secret_hash: str
    authority: str
    """The CA that its code pins, in PEM form."""
    by: Person
    reason: str
    at: datetime
    key_hash: str | None = None


@dataclass
class Head:
    """The ledger's settings and balances, as of its last posting.

    `opening` is the pools as the settings file first gave them, and `pools` as supervisors have since set them.

    Once an approved rule set has changed the `terms`, `terms_in_the_file` keeps those of the server's own rule file.
    """

    ledger: str
    terms: SharedRules
    currency: Annotated[Currency, BeforeValidator(currency_formats.of_a_ledger)]
    tax: Tax | None
    opening: Pools
    pools: Pools
    version: int = 0
    generation: int = 0
    balances: dict[str, int] = field(default_factory=dict)
    winners: list[Winner] = field(default_factory=list)
    exported: dict[str, int] | None = None
    closed: dict[str, Annotated[str, BeforeValidator(formats.successor)]] = field(default_factory=dict)
    """For each pool that has closed, the open one that has its money."""
    proposals: list[Proposal] = field(default_factory=list)
    lone_rules: str | None = None
    """The fingerprint of the rules in a lone table's file, as of its last start."""
    display: DisplaySection = field(default_factory=DisplaySection)
    """For the language of its slips."""
    two_to_lower: bool = False
    rule_sets: list[str] = field(default_factory=list)
    terms_in_the_file: SharedRules | None = None
    invitations: list[Invitation] = field(default_factory=list)

    @property
    def language(self) -> Language:
        return self.display.with_money_of(self.currency)

    def is_taxable(self, won: int, stake: int) -> bool:
        return bool(self.tax and self.tax.applies(won, stake))

    def pool_now(self, pool: str) -> str:
        return self.closed.get(pool, pool)


@dataclass(frozen=True)
class Totals:
    """All that a ledger has taken and paid, and where its meters stand."""

    stakes: int
    paid: int
    meters: dict[str, int]


@dataclass
class Suspension:
    """A wait for the tables to resend, after the ledger has lost history.

    `awaited` has each table that has still to resend.

    `furthest` is the latest that any table saw of the history that was lost.
    """

    since: datetime
    awaited: Annotated[list[str], BeforeValidator(formats.awaited)]
    furthest: LedgerPoint | None = None
    lacks_a_hit: bool = False
    """Whether every table has resent, and yet a hit on a pool that one of them witnessed is missing."""
    has_a_write_off: bool = False
    set_aside: Totals | None = None
    """Of the ledger that a restore replaced."""


@dataclass
class History:
    """How far the ledger has got, and whether it has ever been set back.

    `hash` is the last posting's, and `position` the last message's. Unlike a posting's id, a position is kept when its
    message is booked again after a restore.
    """

    epoch: str
    hash: str | None = None
    position: int = 0
    earlier_epochs: list[str] = field(default_factory=list)
    suspension: Suspension | None = None
    restored_at: datetime | None = None
    pool_hits: int = 0
    """How many hits on pools have been booked, the rejected ones too."""
    pools_changed_at: int | None = None
    """The place of the last change of pools."""
    lost_changes_of_pools: list[int] = field(default_factory=list)
    """The places of changes that only old receipts tell of, and that supervisors have yet to make again."""


@dataclass
class LinkedTable:
    """A table on the link, whose place is held by the machine with that `epoch`.

    `applied` and `newest` have the id and the digest of each epoch's last message. `resend` is set from a restore of
    the ledger until this table has sent all that it holds.
    """

    id: str
    key_hash: str | None = None
    epoch: str | None = None
    reconciled: bool = True
    applied: dict[str, int] = field(default_factory=dict)
    newest: dict[str, str] = field(default_factory=dict)
    resend: Annotated[Literal["due"] | None, BeforeValidator(formats.resend)] = None


@dataclass
class Changes:
    """The rows that a posting changed, as it left them. The head is there if more than its sums changed."""

    head: Head | None = None
    history: History | None = None
    members: list[LinkedTable] = field(default_factory=list)
    hits: list[StoredHit] = field(default_factory=list)
    pool_events: list[PlacedEvent] = field(default_factory=list)
    stakes: int = 0
    """What it added to the stakes of the pools' history, at the place `stakes_at`."""
    stakes_at: int | None = None


@dataclass
class Incoming:
    """A message on its way in. `after` is the digest of the one before it, and `earlier` a receipt that it once had."""

    table: str
    message: Message
    after: str | None
    earlier: Receipt | None


PRINTING = "printing"


class Printing(MachineModel):
    """The record that a slip was printed. `payable` is what it said was to be handed over."""

    payable: int
