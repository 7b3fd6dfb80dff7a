"""A round's jackpot awards and large wins: what is claimed, what it is worth, and who has signed for it."""

from dataclasses import dataclass, field

from pydantic import Field

from controller.game.round.draft import Draft
from controller.game.rules.progressive import PoolPart
from controller.game.terms import AwardName, Person
from controller.validation import MachineModel


class Claim(MachineModel):
    """What one box's cards win on the jackpot."""

    award: AwardName
    amount: int | None
    """A fixed award's gain. A pool has none."""
    handed_over: int | None
    """All that a fixed award pays: its gain, the stake that was collected, and any envy. A pool has none."""
    part: PoolPart | None = None
    envy: dict[int, int] = Field(default_factory=dict)
    """What it gets for other boxes' hands, by their seats."""

    def is_for_the_same_as(self, other: "Claim") -> bool:
        return (self.award, self.amount, self.part, self.envy) == (other.award, other.amount, other.part, other.envy)


class JackpotStanding(MachineModel):
    """Where a round stands with the ledger, seat by seat."""

    wagers: frozenset[int] = frozenset()
    claims: dict[int, Claim] = Field(default_factory=dict)
    guaranteed: frozenset[int] = frozenset()
    verified: frozenset[int] = frozenset()
    paid: frozenset[int] = frozenset()


@dataclass
class Awards(Draft):
    """One round's awards. Whatever is keyed by a number is by seat."""

    claims: dict[int, Claim] = field(default_factory=dict)
    meters_at_lock: dict[AwardName, int] = field(default_factory=dict)
    """The meters at the last lock. With the link down, a pool is priced on these."""
    meters_before_wagers: dict[AwardName, int] = field(default_factory=dict)
    """The meters at the first lock, which hold none of this round's wagers. They differ if betting was reopened."""
    prices: dict[int, int] = field(default_factory=dict)
    """What the ledger says that each claim on a pool is worth."""
    guaranteed: set[int] = field(default_factory=set)
    """Claims that the ledger could not price, and that are worth at least the meter at the lock."""
    signers: dict[int, tuple[Person, ...]] = field(default_factory=dict)
    signed_amounts: dict[int, int] = field(default_factory=dict)
    """What each claim was worth when it was signed for. The dealer pays that, whatever the ledger says later."""
    signed_wins: dict[int, tuple[int, tuple[Person, ...]]] = field(default_factory=dict)
    """The large wins on the other wagers: the amount that was signed for, and by whom."""
    already_had: dict[int, int] = field(default_factory=dict)
    """What the ledger counts as handed to a box before its round has closed, which the dealer must not pay again."""
    printed_slips: list[tuple[int, int]] = field(default_factory=list)
    """The seat and the award's amount for each slip that was printed at the table."""
    known_to_the_pit: set[int] = field(default_factory=set)
    """Seats for which the ledger has answered a signature. Their slips are the pit's to print."""

    def worth(self, seat: int) -> int | None:
        """What to hand over for an award. None for a pool whose price is on its way, or that an amendment gave."""
        claim = self.claims[seat]
        if not claim.part:
            return claim.handed_over
        if seat in self.signed_amounts:
            return self.signed_amounts[seat]
        if seat in self.guaranteed:
            return max(self.guarantee_of(claim) or 0, self.prices.get(seat, 0))
        return self.prices.get(seat)

    def guarantee_of(self, claim: Claim) -> int | None:
        """What a part of a pool is worth by the meter at the lock, with any envy."""
        meter = self.meters_at_lock.get(claim.part.pool) if claim.part else None
        return claim.part.price(meter) + sum(claim.envy.values()) if claim.part and meter is not None else None

    def note_meters(self, meters: dict[str, int] | None) -> None:
        """Keeps the meters that were showing at a lock."""
        self.meters_at_lock = meters or self.meters_at_lock
        self.meters_before_wagers = self.meters_before_wagers or self.meters_at_lock

    def forget_all_but(self, seats: set[int]) -> None:
        """Drops the price and the signatures of every other seat's claim. A slip for it counts as handed over."""
        for seat, amount in self.printed_slips:
            if seat not in seats:
                self.already_had[seat] = max(self.already_had.get(seat, 0), amount)
        self.guaranteed &= seats
        self.signers = {seat: each for seat, each in self.signers.items() if seat in seats}
        self.prices = {seat: each for seat, each in self.prices.items() if seat in seats}
        self.signed_amounts = {seat: each for seat, each in self.signed_amounts.items() if seat in seats}
