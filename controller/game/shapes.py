"""A round, its stakes and its result, in the shapes that are published as JSON.

A side wager's name stands there as a key beside `ante` and `play`. Trips is declared, since its key is always present.
"""

from collections.abc import Mapping
from enum import StrEnum
from typing import Annotated, Any, Self

from pydantic import Field, ModelWrapValidatorHandler, SerializerFunctionWrapHandler, model_serializer, model_validator

from controller.game.cards import BoardCards, Card, ExtraCards, HoleCards
from controller.game.hands import Category
from controller.game.money import Money, Stake
from controller.game.terms import MAX_SEATS, AwardName, Name, Owner, Seat, Street, Wager, WagerName
from controller.validation import MachineModel, Model, only_where_given


class WithSideAmounts(Model):
    """A shape that takes amounts under the names of side wagers, and gathers them in `side`.

    Only the rules can say whether those names are right.
    """

    side: dict[Name, Money | None] = Field(default_factory=dict)

    @classmethod
    def _acceptable_keys(cls, given: dict[str, Any]) -> list[str]:
        return [key for key in super()._acceptable_keys(given) if key != "side"]

    @classmethod
    def _may_be_a_side_key(cls, key: str) -> bool:
        return key.islower()

    @model_validator(mode="wrap")
    @classmethod
    def _gather(cls, given: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        if not (isinstance(given, dict) and (others := given.keys() - cls.__pydantic_fields__)):
            return validate(given)
        amounts = {key: given[key] for key in sorted(others) if given[key] is None or str(given[key]).isdigit()}
        side = {key: amount for key, amount in amounts.items() if cls._may_be_a_side_key(key)}
        return validate({key: value for key, value in given.items() if key not in side} | {"side": side})

    @model_serializer(mode="wrap")
    def _spread(self, serialise: SerializerFunctionWrapHandler) -> Any:
        content = serialise(self)
        return content | content.pop("side", {})


class Stakes(WithSideAmounts):
    """What was keyed for one box."""

    ante: Stake | None = None
    play: Stake | None = None
    trips: Stake | None = None

    @classmethod
    def of(cls, amounts: Mapping[str, int]) -> "Stakes":
        return (
            Stakes.model_validate({str(wager): amount for wager, amount in amounts.items()}) if amounts else NO_STAKES
        )

    @property
    def amounts(self) -> dict[str, int]:
        given = {Wager.ANTE: self.ante, Wager.PLAY: self.play, "trips": self.trips, **self.side}
        return {wager: amount for wager, amount in given.items() if amount}


NO_STAKES = Stakes()


class DealtSeat(WithSideAmounts):
    """One box of a written round. A stake of 0 was not placed, and one of None was placed but never keyed."""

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
    def stakes(self) -> dict[str, int | None]:
        """The wagers that were placed."""
        main: dict[str, int | None] = {
            Wager.ANTE: self.ante,
            Wager.BLIND: self.ante,
            Wager.PLAY: self.play,
            "trips": self.trips,
        }
        amounts: dict[str, int | None] = {**main, **dict(sorted(self.side.items())), Wager.JACKPOT: self.jackpot}
        return {wager: amount for wager, amount in amounts.items() if amount != 0}


class DealtRound(Model):
    board: BoardCards
    dealer: HoleCards
    seats: Annotated[list[DealtSeat], Field(min_length=1, max_length=MAX_SEATS)]
    extra: ExtraCards | None = only_where_given()

    @property
    def hands(self) -> dict[Owner, tuple[Card | None, ...]]:
        shared: dict[Owner, tuple[Card | None, ...]] = {"board": self.board, "dealer": self.dealer}
        return {**shared, "extra": self.extra or (), **{seat.seat: seat.cards for seat in self.seats}}


class Outcome(StrEnum):
    WIN = "win"
    LOSE = "lose"
    PUSH = "push"


class WagerResult(MachineModel):
    outcome: Outcome
    odds: str | None = None


class DealerResult(MachineModel):
    hand: Category
    name: str
    best_five: BoardCards
    qualifies: bool


class SeatResult(MachineModel):
    seat: int
    hand: Category | None
    name: str | None
    best_five: BoardCards | None
    net: dict[WagerName, int | None]
    wagers: dict[WagerName, WagerResult]
    award: AwardName | None
    handed_over: int | None = None
    envy: int = 0
    withheld_by_cap: int
    needs_amounts: bool
    outside_limits: list[WagerName]


class Result(MachineModel):
    dealer: DealerResult
    seats: list[SeatResult]
