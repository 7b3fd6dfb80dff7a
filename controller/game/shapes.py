"""A round and its result, in the shapes that `uth settle` and `uth history` publish as JSON."""

from enum import StrEnum
from typing import Annotated

from pydantic import Field

from controller.game.cards import BoardCards, HoleCards
from controller.game.hands import Category
from controller.game.money import Money, Stake
from controller.game.terms import MAX_SEATS, Award, Seat, Street, Wager
from controller.validation import Model


class DealtSeat(Model):
    """A stake of 0 was not placed. A stake of None was placed, but nobody keyed its amount."""

    seat: Seat
    cards: HoleCards
    ante: Stake | None
    play: Money | None
    trips: Money | None = 0
    jackpot: Money | None = 0
    street: Street | None = None

    @property
    def folded(self) -> bool:
        return self.play == 0

    @property
    def stakes(self) -> dict[Wager, int | None]:
        """The wagers that were placed."""
        amounts = (self.ante, self.ante, self.play, self.trips, self.jackpot)
        return {wager: amount for wager, amount in zip(Wager, amounts, strict=True) if amount != 0}


class DealtRound(Model):
    board: BoardCards
    dealer: HoleCards
    seats: Annotated[list[DealtSeat], Field(min_length=1, max_length=MAX_SEATS)]


class Outcome(StrEnum):
    WIN = "win"
    LOSE = "lose"
    PUSH = "push"


class WagerResult(Model):
    outcome: Outcome
    odds: str | None = None


class DealerResult(Model):
    hand: Category
    name: str
    best_five: BoardCards
    qualifies: bool


class SeatResult(Model):
    seat: int
    hand: Category | None
    name: str | None
    best_five: BoardCards | None
    net: dict[Wager, int | None]
    wagers: dict[Wager, WagerResult]
    award: Award | None
    handed_over: int | None = None
    withheld_by_cap: int
    needs_amounts: bool
    outside_limits: list[Wager]


class Result(Model):
    dealer: DealerResult
    seats: list[SeatResult]
