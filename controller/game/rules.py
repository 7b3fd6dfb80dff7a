"""Everything that differs from house to house. No code asks for a rule set by name."""

from fractions import Fraction
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, model_validator

from controller.game.hands import Category
from controller.game.money import MAX_AWARD, Odds, Rounding, Stake, write_odds
from controller.game.terms import POOLS, Award, Street, Wager
from controller.validation import AnyCase, Label, Model, Whole


def _is_none(value: object) -> bool:
    return isinstance(value, str) and value.strip().lower() == "none"


def _without_struck_rows(rows: Any) -> Any:
    return {hand: odds for hand, odds in rows.items() if not _is_none(odds)} if isinstance(rows, dict) else rows


def _fixed_awards_only(rows: dict[Award, Fraction]) -> dict[Award, Fraction]:
    if pools := rows.keys() & POOLS:
        raise ValueError(f"{min(pools)} pays its whole pool, so it has no odds. Remove the row.")
    return rows


# TOML has no null, so a file that starts from another takes a setting away with "none".
Ceiling = Annotated[Stake | None, BeforeValidator(lambda value: None if _is_none(value) else value)]
Paytable = Annotated[dict[Category, Odds], BeforeValidator(_without_struck_rows)]
FixedAwards = Annotated[dict[Award, Odds], BeforeValidator(_without_struck_rows), AfterValidator(_fixed_awards_only)]


class Limits(Model):
    ante_min: Stake
    ante_max: Stake
    trips_min: Stake
    trips_max: Stake

    @model_validator(mode="after")
    def _minimum_first(self) -> Self:
        for wager, (least, most) in self.ranges.items():
            if least > most:
                raise ValueError(f"the {wager.title()} minimum is above its maximum. Change one of them.")
        return self

    @property
    def ranges(self) -> dict[Wager, tuple[int, int]]:
        return {Wager.ANTE: (self.ante_min, self.ante_max), Wager.TRIPS: (self.trips_min, self.trips_max)}


class JackpotRules(Model):
    offered: StrictBool = True
    stake: Stake = 500
    live_after_fold: StrictBool = True
    odds_are: Annotated[Literal["to", "for"], AnyCase] = "to"
    awards: FixedAwards = Field(default_factory=dict)

    @model_validator(mode="after")
    def _a_win_is_a_gain(self) -> Self:
        if self.odds_are == "for" and any(odds <= 1 for odds in self.awards.values()):
            raise ValueError('an award of 1 for 1 or less wins nothing. Raise it, or set odds_are = "to".')
        if self.stake * max(self.awards.values(), default=0) > MAX_AWARD:
            raise ValueError(f"an award would pass {MAX_AWARD:,} minor units. Lower the stake or the odds.")
        return self

    def net_odds(self, award: Award) -> Fraction:
        """What is gained on each unit staked: "for 1" counts the stake as part of the award."""
        return self.awards[award] - (self.odds_are == "for")

    def printed_odds(self, award: Award) -> str:
        written = write_odds(self.awards[award])
        return written.replace(":", " for ") if self.odds_are == "for" else written


class Rules(Model):
    name: Label
    no_pair: Annotated[Literal["ante_pushes", "ante_only"], AnyCase] = "ante_pushes"
    fold: Annotated[Literal["any_street", "river_only"], AnyCase] = "any_street"
    boxes_per_player: Annotated[Whole, Field(ge=1, le=7)] = 1
    trips_live_after_fold: StrictBool = True
    cap: Ceiling = None
    rounding: Rounding = Rounding()
    limits: Limits
    blind: Paytable
    trips: Paytable
    jackpot: JackpotRules

    @property
    def has_unseen_boxes(self) -> bool:
        return self.boxes_per_player > 1

    def may_fold(self, street: Street) -> bool:
        return street is Street.RIVER or (self.fold == "any_street" and street is not Street.BEFORE_DEAL)

    def survives_fold(self, wager: Wager) -> bool:
        if wager is Wager.JACKPOT:
            return self.jackpot.live_after_fold
        return wager is Wager.TRIPS and self.trips_live_after_fold
