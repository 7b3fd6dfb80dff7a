"""What a round keeps of the amendment that made its present version."""

from dataclasses import dataclass, field

from controller.game.round.awards import Claim
from controller.game.round.draft import Draft
from controller.game.shapes import DealtRound, Result
from controller.validation import MachineModel


class Settled(MachineModel):
    """A round as its showdown was shown, with no mucked card. `handed_over` is by seat, for the jackpot."""

    dealt: DealtRound
    result: Result | None
    awards: dict[int, Claim]
    handed_over: dict[int, int | None]
    is_void: bool = False


@dataclass
class AmendmentState(Draft):
    """An amendment as the table carries it out. A round that was never amended has an empty one."""

    before: Settled | None = None
    """The version that is being amended."""
    approvers: set[str] = field(default_factory=set)
    """The ids of the supervisors who have approved any part of it."""
    signed_twice: set[int] = field(default_factory=set)
    """The seats whose wins two supervisors signed for, so that it takes two to reverse them."""
