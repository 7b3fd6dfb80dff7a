"""A hit: claimed at showdown, verified at the table, and then paid. Or rejected."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal

from controller.game.rules.progressive import PoolPart
from controller.game.terms import AwardName, Person


def round_key_of(about: str) -> str:
    """The key of the round that a box's subject belongs to."""
    return about.rpartition("/")[0]


@dataclass
class Hit:
    """One box's award, as the ledger holds it. Amounts are in minor units."""

    id: int
    """Its number, which a restore can repeat if its table is written off."""
    uid: str
    """Its id for good: the start of its claim's digest."""
    posting: int
    about: str
    """The round and the seat, as the ledger names them."""
    table: str
    at: datetime
    round: int
    seat: int
    award: AwardName
    cards: str
    stake: int
    dealer: Person | None
    epoch: str
    second_signature_above: int | None
    amount: int = 0
    """All that the box gets."""
    house_funded: int = 0
    """The part of `amount` that no pool gave."""
    paid: int = 0
    """What the box holds of the jackpot's money. A new hit takes this over from the box's earlier ones."""
    signers: list[Person] = field(default_factory=list)
    rejected: bool = False
    remarks: list[str] = field(default_factory=list)
    awaits_its_table: bool = False
    """Whether its table has still to say that it paid."""
    returned_stake: int = 0
    needs_confirming: bool = False
    """Whether it looks owed, but may have been paid by an order that was lost in a restore."""
    envy: int = 0
    part: PoolPart | None = None
    priced_on: int = 0
    """The meter on which its `part` was priced."""
    top_up: dict[str, int] | None = None
    """For a round from before the pools' history, what each account gave to reseed the pool, in millionths."""
    place: int | None = None
    """Where its round's awards count in that history."""
    event: int | None = None
    """The id of the event there that has its `part`."""
    kept: int = 0
    """What was guaranteed, signed for or paid. The box keeps that, whatever becomes of other rounds."""
    recovered: int = 0
    """What the player has given back. It no longer counts as `paid`."""
    forgone: int = 0
    """How much of any excess will not be recovered."""
    on_slips: int | None = 0
    """How much is on original slips, and not yet recorded as paid. None if only the record of printings can say."""
    found_on_slips: int = 0
    """The part of `paid` that a supervisor confirmed from the slips. Its table may yet tell of that too."""

    @property
    def emptied_its_pool(self) -> bool:
        return bool(self.part and self.part.empties_the_pool)

    @property
    def from_the_pool(self) -> int:
        return self.amount - self.house_funded

    @property
    def worth(self) -> int:
        """What a hit on a pool comes to, without anything that it keeps above that."""
        return self.from_the_pool + self.envy

    @property
    def round_key(self) -> str:
        return round_key_of(self.about)

    @property
    def gain(self) -> int:
        """What the hand itself wins, without its stake or any envy."""
        return self.amount - self.returned_stake - self.envy

    @property
    def owed(self) -> int:
        return 0 if self.rejected else max(0, self.amount - self.paid)

    @property
    def excess(self) -> int:
        """What the box holds above its due. The house bears that until it is recovered."""
        return self.paid if self.rejected else max(0, self.paid - self.amount)

    @property
    def to_recover(self) -> int:
        return max(0, self.excess - self.forgone)

    @property
    def cost_to_the_house(self) -> int:
        """What the house bears. A pool gets all of a rejected hit back, so there it is whatever was paid."""
        return self.excess + (0 if self.rejected else self.house_funded)

    @property
    def is_verified(self) -> bool:
        return len(self.signers) >= (2 if self.takes_two(self.amount) else 1)

    def takes_two(self, amount: int) -> bool:
        return self.second_signature_above is not None and amount > self.second_signature_above

    @property
    def has_slip(self) -> bool:
        return not self.rejected and (bool(self.signers) or not self.part)

    @property
    def status(self) -> Literal["claimed", "verified", "paid", "rejected"]:
        if self.rejected:
            return "rejected"
        if self.paid and not self.owed:
            return "paid"
        return "verified" if self.signers else "claimed"
