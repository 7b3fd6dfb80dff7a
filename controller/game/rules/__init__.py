"""Everything that differs from house to house. No code asks for a rule set by name."""

from collections.abc import Iterable
from fractions import Fraction
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, model_validator

from controller.game.hands import Category
from controller.game.money import Odds, Pay, Rounding, Stake, is_struck, without_struck_rows
from controller.game.rules.jackpot import JackpotRules
from controller.game.rules.side_wagers import SideWager
from controller.game.shapes import WithSideAmounts
from controller.game.terms import MAX_SEATS, Street, Wager, WagerName, spoken
from controller.validation import AnyCase, Label, Model, Whole

__all__ = ["JackpotRules", "Limits", "Rules"]

MOST_SIDE_WAGERS = 3
TRIPS = "trips"
# They are keys of a seat, a command or a board, beside which a side wager's name stands.
_TAKEN = (*Wager, TRIPS, "seat", "cards", "street", "type", "side", "times", "envy", "next", "none")


# TOML has no null, so a file that starts from another takes a setting away with "none".
Ceiling = Annotated[Stake | None, BeforeValidator(lambda value: None if is_struck(value) else value)]
Paytable = Annotated[dict[Category, Odds], BeforeValidator(without_struck_rows)]
Sizes = Annotated[
    tuple[Annotated[Whole, Field(ge=2, le=10)], ...],
    Field(min_length=1),
    AfterValidator(lambda sizes: tuple(sorted(set(sizes)))),
]


class Limits(WithSideAmounts):
    """The least and the most that may be staked. Any side wager may have its own, as `NAME_min` and `NAME_max`."""

    ante_min: Stake
    ante_max: Stake
    trips_min: Stake
    trips_max: Stake

    @classmethod
    def _may_be_a_side_key(cls, key: str) -> bool:
        return key.endswith(("_min", "_max"))

    @model_validator(mode="after")
    def _minimum_first(self) -> Self:
        for wager, (least, most) in self.ranges.items():
            if not (least and most):
                raise ValueError(f"give both {wager}_min and {wager}_max.")
            if least > most:
                raise ValueError(f"the {spoken(wager)} minimum is above its maximum. Change one of them.")
        return self

    @property
    def ranges(self) -> dict[str, tuple[int, int]]:
        side = {
            key[:-4]: (self.side.get(f"{key[:-4]}_min") or 0, self.side.get(f"{key[:-4]}_max") or 0)
            for key in self.side
        }
        return {Wager.ANTE: (self.ante_min, self.ante_max), TRIPS: (self.trips_min, self.trips_max), **side}


class Rules(Model):
    """A house's rules, under the keys of a rule file.

    Trips has keys of its own there. The game never reads them: it finds Trips among the `side_wagers`.
    """

    name: Label
    no_pair: Annotated[Literal["ante_pushes", "ante_only"], AnyCase] = "ante_pushes"
    fold: Annotated[Literal["any_street", "river_only"], AnyCase] = "any_street"
    preflop: Sizes = Street.PREFLOP.multiples
    boxes_per_player: Annotated[Whole, Field(ge=1, le=MAX_SEATS)] = 1
    trips_live_after_fold: StrictBool = True
    cap: Ceiling = None
    rounding: Rounding = Rounding()
    limits: Limits
    blind: Paytable
    trips: Annotated[dict[Category, Pay], BeforeValidator(without_struck_rows)]
    side: Annotated[dict[WagerName, SideWager], BeforeValidator(without_struck_rows)] = Field(default_factory=dict)
    jackpot: JackpotRules

    @model_validator(mode="after")
    def _side_wagers_fit(self) -> Self:
        if len(self.side) > MOST_SIDE_WAGERS:
            raise ValueError(f"side: a felt has room for {MOST_SIDE_WAGERS} of these. Remove one.")
        if taken := self.side.keys() & _TAKEN:
            raise ValueError(f"side.{min(taken)}: that name means something else. Choose another.")
        if stray := self.limits.ranges.keys() - self.wagers:
            raise ValueError(f"limits: there is no wager called {min(stray)}. Remove its limits.")
        if len({wager.extra_cards for wager in self.side.values()} - {None}) > 1:
            raise ValueError("side: all boxes share the extra cards, so give each wager the same extra_cards.")
        return self

    def extra_cards_for(self, wagers: Iterable[str]) -> int:
        """How many extra cards are dealt in a round that has those wagers."""
        return max((self.side[name].extra_cards or 0 for name in wagers if name in self.side), default=0)

    @property
    def side_wagers(self) -> dict[str, SideWager]:
        """Every side wager, in the order of the felt, which is also the order in which they use up the cap."""
        trips = SideWager.model_construct(
            name="Trips",
            cards="seven",
            min=self.limits.trips_min,
            max=self.limits.trips_max,
            pays=dict[str, Fraction](self.trips.items()),
            live_after_fold=self.trips_live_after_fold,
        )
        return {TRIPS: trips, **dict(sorted(self.side.items()))}

    @property
    def side_names(self) -> tuple[str, ...]:
        return TRIPS, *sorted(self.side)

    @property
    def wagers(self) -> tuple[str, ...]:
        """The names of a seat's spots. The jackpot's is there even where it is not offered."""
        return Wager.ANTE, Wager.BLIND, Wager.PLAY, *self.side_names, Wager.JACKPOT

    @property
    def ranges(self) -> dict[str, tuple[int, int]]:
        """The limits in force."""
        ranges = {name: (wager.min, wager.max) for name, wager in self.side.items()} | self.limits.ranges
        return {wager: ranges[wager] for wager in (Wager.ANTE, *self.side_names)}

    @property
    def all_limits(self) -> Limits:
        ends = {
            f"{name}_{end}": at
            for name in sorted(self.side)
            for end, at in zip(("min", "max"), self.ranges[name], strict=True)
        }
        return self.limits.model_copy(update={"side": ends}) if ends else self.limits

    @property
    def has_unseen_boxes(self) -> bool:
        return self.boxes_per_player > 1

    def multiples(self, street: Street | None) -> tuple[int, ...]:
        """The sizes of Play allowed on that street, in Antes. With none, on any."""
        if street is None:
            streets = [each for each in Street if each is not Street.BEFORE_DEAL or self.has_unseen_boxes]
            return tuple(sorted({size for each in streets for size in self.multiples(each)}))
        return self.preflop if street is Street.PREFLOP else street.multiples

    def may_fold(self, street: Street) -> bool:
        return street is Street.RIVER or (self.fold == "any_street" and street is not Street.BEFORE_DEAL)

    def survives_fold(self, wager: str) -> bool:
        if wager == Wager.JACKPOT:
            return self.jackpot.live_after_fold
        return wager in self.side_names and self.side_wagers[wager].survives_a_fold
