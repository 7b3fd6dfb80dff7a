"""A hit: claimed at showdown, verified at the table, and then paid. Or rejected."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from controller.game.terms import POOLS, Award, Person


@dataclass
class Hit:
    """`id` is its number, which a restore can repeat if its table is written off. Nothing repeats its `uid`.

    `amount` is all that the box gets, and `house_funded` the part of it that no pool gave. One that `needs_confirming`
    looks owed, but the order that paid it may have been lost in a restore. `paid_in_its_place` is what the pit handed
    over while its table had still to.
    """

    id: int
    uid: str
    posting: int
    about: str
    table: str
    at: datetime
    round: int
    seat: int
    award: Award
    cards: str
    stake: int
    dealer: Person | None
    epoch: str
    second_signature_above: int | None
    amount: int = 0
    house_funded: int = 0
    paid: int = 0
    signers: list[Person] = field(default_factory=list)
    rejected: bool = False
    remarks: list[str] = field(default_factory=list)
    awaits_its_table: bool = False
    paid_in_its_place: int = 0
    returned_stake: int = 0
    needs_confirming: bool = False

    @property
    def gain(self) -> int:
        return self.amount - self.returned_stake

    @property
    def has_round_id(self) -> bool:
        return self.about.count("/") == 1

    @property
    def owed(self) -> int:
        return 0 if self.rejected else self.amount - self.paid

    @property
    def has_slip(self) -> bool:
        return not self.rejected and (bool(self.signers) or self.award not in POOLS)

    @property
    def status(self) -> Literal["claimed", "verified", "paid", "rejected"]:
        if self.rejected:
            return "rejected"
        return "paid" if self.paid and not self.owed else "verified" if self.signers else "claimed"
