"""How a table joins a link: the code that a supervisor is given, and the calls that the table makes with it.

A code has two halves. One is the start of the hash of the house's CA, so the table can fetch that CA from a server that
it does not trust yet. The other is a secret, which it sends only once the server has shown a certificate from that CA.
"""

import base64
import hashlib
import re
import secrets
import textwrap
from datetime import date
from typing import Annotated, Any, NamedTuple, Self

from pydantic import Field

from controller.game.money import MICRO
from controller.game.round.setup import Mode
from controller.game.terms import AwardName
from controller.problem import Problem
from controller.protocol.jackpot import Count, Digest, SharedRules, StaffMember
from controller.protocol.takings import AwardSums, StakeSums
from controller.validation import Label, MachineModel, Model

_PIN_BYTES, _SECRET_BYTES = 15, 10
_PIN_LETTERS, _LETTERS = 24, 40
_Minute = Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\dT\d\d:\d\d$")]


def pin_of(authority: str) -> str:
    return base64.b32encode(hashlib.sha256(authority.encode()).digest()[:_PIN_BYTES]).decode()


class JoinCode(NamedTuple):
    pin: str
    secret: str

    @classmethod
    def new(cls, authority: str) -> Self:
        return cls(pin_of(authority), base64.b32encode(secrets.token_bytes(_SECRET_BYTES)).decode())

    @classmethod
    def read(cls, typed: str) -> Self:
        """Reads a code as it was typed.

        A code has no 0, 1 or 8, so those are taken for the letters that they look like.
        """
        letters = re.sub(r"[\W_]", "", typed).upper().translate(str.maketrans("018", "OIB"))
        if not re.fullmatch(f"[A-Z2-7]{{{_LETTERS}}}", letters):
            raise Problem("That is not a code. It has eight groups of five, as `uth jackpot invite` prints it.")
        return cls(letters[:_PIN_LETTERS], letters[_PIN_LETTERS:])

    def __str__(self) -> str:
        return "-".join(textwrap.wrap(self.pin + self.secret, 5))


class PoolExport(Model):
    """A lone table's pools on their way to a link, in millionths of a minor unit."""

    format: Annotated[int, Field(ge=1, le=1)] = 1
    ledger: Label
    mode: Mode
    currency: Label
    decimals: int | None = None
    balances: dict[str, Annotated[int, Field(strict=True, ge=0, lt=2**62)]]

    @property
    def total(self) -> int:
        """In whole minor units."""
        return sum(self.balances.values()) // MICRO


class AuthorityQuery(MachineModel):
    pin: Label


class Authority(MachineModel):
    """The house's CA, in PEM form."""

    pem: str


class Joiner(MachineModel):
    """A table that asks to join, with all that it would bring. It has made its own key, and sends only the hash."""

    key_hash: Digest
    terms: SharedRules
    decimals: Count
    rules: Label
    staff: list[StaffMember]
    pools: PoolExport | None = None
    seeds: dict[AwardName, Count] = Field(default_factory=dict)


class JoinTerms(MachineModel):
    """The id that the table has on the link, and in sentences what joining does."""

    table: Label
    effects: list[str]


class DayAlone(MachineModel):
    """The jackpot money of one day, in UTC, on which a table dealt alone."""

    day: date
    stakes: list[tuple[_Minute, StakeSums]]
    awards: list[tuple[_Minute, AwardName, AwardSums]]


class EntryAlone(MachineModel):
    """What a supervisor recorded as moved at a box of a round that was dealt alone. `number` is its old posting's."""

    number: Count
    round_key: Annotated[str, Field(max_length=100)]
    words: Annotated[str, Field(max_length=2000)]
    entry: dict[str, Any]


class DaysAlone(MachineModel):
    """One page of a lone table's past. A page that comes again changes nothing."""

    key_hash: Digest
    ledger: Label
    days: list[DayAlone] = Field(default_factory=list)
    entries: list[EntryAlone] = Field(default_factory=list)
