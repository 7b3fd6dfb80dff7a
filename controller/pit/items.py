"""What needs a supervisor."""

from dataclasses import dataclass
from typing import Literal

from controller.pit.archive import from_micros
from controller.pit.pit import Pit
from controller.storage.database import Sql

Kind = Literal[
    "hit", "awaited", "ledger", "hold", "call", "silent", "rules", "signature",
    "amendment", "difference", "recovery", "alert", "fault"
]  # fmt: skip
"""The most urgent first."""


@dataclass(frozen=True)
class Acknowledgement:
    at: str
    by: str
    remark: str


@dataclass(frozen=True)
class HitNow:
    """A hit, as Now shows it. `step` is given while its table waits for the cards to be checked."""

    id: int
    cards: str
    amount: int
    owed: int
    step: int | None
    is_for_the_pit_to_pay: bool
    has_slip: bool
    needs_confirming: bool
    can_be_confirmed: bool
    uid: str
    wins: list[str]
    """All that is signed for with it."""


@dataclass(frozen=True)
class Recovery:
    hit: int
    amount: int


@dataclass(frozen=True)
class Waiting:
    """A change that waits for its second signature. `first` is the id of the supervisor who has signed."""

    name: str
    first: str
    can_be_signed: bool
    changes: list[str]


@dataclass
class Item:
    """One thing that needs a supervisor. An acknowledgement names its `subject`."""

    subject: str
    kind: Kind
    table: str
    round: int | None
    at: str
    text: str
    detail: str = ""
    times: int = 1
    hit: HitNow | None = None
    acknowledged: Acknowledgement | None = None
    round_id: int | None = None
    recovery: Recovery | None = None
    waiting: Waiting | None = None


def acknowledgement_of(pit: Pit, sql: Sql, subject: str) -> Acknowledgement | None:
    row = sql.execute("SELECT at, person, remark FROM acknowledgements WHERE subject = ?", [subject]).fetchone()
    return Acknowledgement(pit.local(from_micros(row[0])), *row[1:]) if row else None
