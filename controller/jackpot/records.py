"""What the ledger keeps beside its postings."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Annotated, Literal

from pydantic import BeforeValidator

from controller.formats import ledger as formats
from controller.game.terms import Person
from controller.house.currency import Currency
from controller.jackpot.hits import Hit
from controller.jackpot.pools import Pools, Tax
from controller.protocol.jackpot import LedgerPoint, Message, Receipt, SharedRules, Winner

StoredHit = Annotated[Hit, BeforeValidator(formats.hit)]


@dataclass
class ClosedPool:
    """A pool that has closed `into` another. A round that was locked before then can still win it, at `meter`."""

    into: str
    meter: int
    seed: int


@dataclass
class Proposal:
    """A change that takes two supervisors, and has one signature."""

    what: str
    by: Person


@dataclass
class Head:
    """The ledger's settings and balances, as of its last posting.

    `opening` is the pools as the settings file first gave them, and `pools` as supervisors have since set them.

    Once an approved rule set has changed the `terms`, `terms_in_the_file` keeps those of the server's own rule file.
    """

    ledger: str
    terms: SharedRules
    currency: Currency
    tax: Tax
    opening: Pools
    pools: Pools
    version: int = 0
    generation: int = 0
    balances: dict[str, int] = field(default_factory=dict)
    winners: list[Winner] = field(default_factory=list)
    exported: dict[str, int] | None = None
    closed: dict[str, ClosedPool] = field(default_factory=dict)
    proposal: Proposal | None = None
    two_to_lower: bool = False
    rule_sets: list[str] = field(default_factory=list)
    terms_in_the_file: SharedRules | None = None

    def pool_now(self, pool: str) -> str:
        return self.closed[pool].into if pool in self.closed else pool


@dataclass
class Suspension:
    """A wait for the tables to resend, after the ledger has lost history.

    `awaited` has each table that has still to resend, and whoever has signed to write it off.

    `furthest` is the latest that any table saw of the history that was lost.
    """

    since: datetime
    awaited: dict[str, list[Person]]
    furthest: LedgerPoint | None = None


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


@dataclass
class Incoming:
    """A message on its way in. `after` is the digest of the one before it, and `earlier` a receipt that it once had."""

    table: str
    message: Message
    after: str | None
    earlier: Receipt | None
