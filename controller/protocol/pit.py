"""The pit channel's messages: a table's status, closed rounds and alerts, and the console's orders."""

from collections.abc import Callable
from typing import Annotated, Literal, Protocol

from pydantic import AwareDatetime, Field

from controller.game import events
from controller.game.amending import Change
from controller.game.round.phases import Phase
from controller.game.round.setup import ApprovedRules
from controller.game.rules import Limits
from controller.game.terms import Person
from controller.game.wording import Phrase
from controller.protocol.dossier import Dossier
from controller.protocol.jackpot import Caller, Count
from controller.validation import Label, MachineModel, Remark

MOST_FILINGS = 10
MOST_LOG_ENTRIES = 50
HEARTBEAT_SECONDS = 5
UNREADABLE = "unreadable"
"""The origin and the epoch of a table whose journal cannot be read."""

BACKUP, SECOND_PLACE, CERTIFICATE = "Backup", "Second place", "Certificate"
"""Subjects of a machine's warnings."""

AlertKind = Literal["alert", "call", "hold", "cleared", "note"]


class Concern(MachineModel):
    """Something that stands at a table now. `name` is a hold's code or a device.

    `signatures` says how many supervisors have signed each seat's award, and `wins` all that a signature is for.
    """

    kind: Literal["hold", "call", "fault"]
    name: str
    text: str
    detail: str = ""
    signatures: dict[int, int] = Field(default_factory=dict)
    since: AwareDatetime
    wins: list[str] = Field(default_factory=list)


class DeviceTotals(MachineModel):
    """The counts of all a table's devices, added up."""

    drops: Count
    damaged: Count
    cards: Count
    misreads: Count
    sensor_changes: Count


class Upkeep(MachineModel):
    """What a technician watches on one machine. `warnings` is by subject.

    `copied_at` is when the newest backup that has left the machine was made. `certificate_expires_at` is the soonest.
    """

    version: str
    free_mb: Count | None = None
    is_disk_low: bool = False
    backed_up_at: AwareDatetime | None = None
    copied_at: AwareDatetime | None = None
    checked_at: AwareDatetime | None = None
    is_check_clean: bool = True
    certificate_expires_at: AwareDatetime | None = None
    devices: DeviceTotals | None = None
    warnings: dict[str, str] = Field(default_factory=dict)


class Status(MachineModel):
    """How a table stands now. `devices` says of each whether it works. `has_unsent` is about jackpot messages."""

    is_running: bool
    dealer: Person | None
    phase: Phase
    round: Count
    step: Count
    seats: Count
    occupied: list[int]
    rules: str
    devices: dict[str, bool]
    concerns: list[Concern]
    software_fingerprint: str
    rules_fingerprint: str
    has_unsent: bool | None = None
    upkeep: Upkeep | None = None
    follows: Label | None = None
    """The name of the approved rule set that it takes."""
    limits: Limits | None = None
    """Those of its next round."""


class Bookmark(MachineModel):
    """An entry of a journal. `seal` is its hash, which is withheld while that depends on a face-down card."""

    epoch: Label
    seq: Count
    at: AwareDatetime
    round: Count
    seal: Annotated[str, Field(pattern="^[0-9a-f]{64}$")] | None = None


class Filing(MachineModel):
    """A closed round, or an alert as a sentence and as a phrase.

    By its `kind`, that may instead be a dealer's call, a hold's code, an alert or a call that `person` cleared,
    or a note about a round that had closed.
    """

    bookmark: Bookmark
    dossier: Dossier | None = None
    alert: str | None = None
    phrase: Phrase | None = None
    kind: AlertKind = "alert"
    person: Person | None = None


class Verification(MachineModel):
    """An order to verify the awards that a table is showing at that step."""

    type: Literal["verification"] = "verification"
    round: Count
    step: Count


class Amendment(MachineModel):
    """An order to amend a round, named as the supervisor saw it. It waits until the table is between rounds."""

    type: Literal["amendment"] = "amendment"
    round: Count
    closed_at: AwareDatetime
    reason: Remark
    corrections: Annotated[list[Annotated[Change, Field(discriminator="type")]], Field(min_length=1, max_length=40)]


class Order(MachineModel):
    """What a supervisor has told a table to do.

    An amendment that takes back a win with two signatures has a `second`.
    """

    id: Label
    supervisor: Person
    what: Annotated[Verification | Amendment | events.AnswerAlert | events.SetLimits, Field(discriminator="type")]
    second: Person | None = None


class LogEntry(MachineModel):
    """A lockout or a restore, from a linked table's own staff log."""

    hash: Label
    at: AwareDatetime
    text: Annotated[str, Field(max_length=400)]


class RulesWanted(MachineModel):
    """The rule set that a table follows, and when the version that it has was approved."""

    name: Label
    after: AwareDatetime | None


class PitUpdate(Caller):
    """One call from a table to the pit.

    `filings` are taken only if the archive holds the one that they follow.

    The answer names the archive's last filing, of those up to `up_to`. `disowned` is one that this journal should hold,
    and does not. `outcomes` has, by id, why each order was refused, or null if it was obeyed.
    """

    origin: Label
    at: AwareDatetime
    status: Status | None = None
    follows: Bookmark | None = None
    filings: Annotated[list[Filing], Field(max_length=MOST_FILINGS)] = Field(default_factory=list)
    up_to: Count | None = None
    disowned: Bookmark | None = None
    outcomes: dict[Label, str | None] = Field(default_factory=dict)
    log: Annotated[list[LogEntry], Field(max_length=MOST_LOG_ENTRIES)] = Field(default_factory=list)
    wants: RulesWanted | None = None


class PitReply(MachineModel):
    """The pit's answer: its last filing from that table, and the last that has a seal.

    `orders` are all that have no outcome yet. `rules` are those that the table `wants`, if there are newer.
    """

    last: Bookmark | None
    last_sealed: Bookmark | None
    orders: list[Order]
    rules: ApprovedRules | None = None


class PinChange(MachineModel):
    """Someone at a table chooses a new PIN."""

    table: Label
    id: Annotated[str, Field(max_length=64)]
    pin: Annotated[str, Field(max_length=64, repr=False)]
    new_pin: Annotated[str, Field(max_length=64, repr=False)]


class RoundHashQuery(MachineModel):
    """A request for one page of a table's seals."""

    table: Label
    after: Count = 0


class RoundHashes(MachineModel):
    """One page of the seals that a table has lodged.

    `next` is the `after` of the next page. `epoch` is that of the machine that now holds the table's place.
    """

    seals: list[Bookmark]
    next: int | None
    epoch: str | None = None


def all_round_hashes(page_after: Callable[[int], RoundHashes]) -> RoundHashes:
    """Asks for every page of seals, and joins them."""
    pages = [page_after(0)]
    while pages[-1].next is not None:
        pages.append(page_after(pages[-1].next))
    return RoundHashes(seals=[seal for page in pages for seal in page.seals], next=None, epoch=pages[-1].epoch)


class PitLink(Protocol):
    """A table's way to the pit's archive, in its own process or across the network."""

    def send(self, update: PitUpdate) -> PitReply:
        """Files an update, and collects the orders. May block. Raises a Problem if the pit is out of reach."""
        ...

    def close(self) -> None: ...
