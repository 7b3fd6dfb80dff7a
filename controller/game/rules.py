"""Everything that differs from house to house. No code asks for a rule set by name."""

import re
from fractions import Fraction
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, model_validator

from controller.game import classic
from controller.game.hands import Category
from controller.game.money import MAX_AWARD, MICRO, Odds, Rounding, Stake, is_struck, without_struck_rows, write_odds
from controller.game.progressive import Row
from controller.game.side_wagers import SideWager
from controller.game.stakes import WithSideAmounts
from controller.game.terms import MAX_SEATS, POOLS, Award, Street, Wager, WagerName, spoken
from controller.language import gettext
from controller.validation import AnyCase, Label, Model, Whole, is_none

MOST_SIDE_WAGERS, MOST_POOLS = 3, 5
# They are keys of a seat, a command or a board, beside which a side wager's name stands.
_TAKEN = (*Wager, "seat", "cards", "street", "type", "side", "times", "envy", "next", "none")


def _fixed_awards_only(rows: Any) -> Any:
    for name in rows if isinstance(rows, dict) else ():
        if name not in classic.FIXED_AWARDS:
            cause = "pays its whole pool, so it has no odds" if name in POOLS else "is not one of these awards"
            raise ValueError(f"{name:.40} {cause}. Name {', '.join(classic.FIXED_AWARDS)}, or write jackpot.rows.")
    return rows


# TOML has no null, so a file that starts from another takes a setting away with "none".
Ceiling = Annotated[Stake | None, BeforeValidator(lambda value: None if is_struck(value) else value)]
Paytable = Annotated[dict[Category, Odds], BeforeValidator(without_struck_rows)]
FixedAwards = Annotated[dict[Award, Odds], BeforeValidator(_fixed_awards_only), BeforeValidator(without_struck_rows)]
Sizes = Annotated[
    tuple[Annotated[Whole, Field(ge=2, le=10)], ...],
    Field(min_length=1),
    AfterValidator(lambda sizes: tuple(sorted(set(sizes)))),
]


class Limits(WithSideAmounts):
    """A supervisor may post others for any side wager, as `NAME_min` and `NAME_max`."""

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
        return {Wager.ANTE: (self.ante_min, self.ante_max), classic.TRIPS: (self.trips_min, self.trips_max), **side}


class JackpotRules(Model):
    """Without `rows` it is the three-pool progressive, whose fixed rows are `awards`."""

    offered: StrictBool = True
    stake: Stake = 500
    live_after_fold: StrictBool = True
    odds_are: Annotated[Literal["to", "for"], AnyCase] = "to"
    awards: FixedAwards = Field(default_factory=dict)
    rows: Annotated[tuple[Row, ...], Field(max_length=20)] | None = Field(default=None, exclude_if=is_none)

    @model_validator(mode="before")
    @classmethod
    def _read_odds_as_they_are_printed(cls, given: Any) -> Any:
        """Where odds are "for", `50 for 1` is written 50."""

        def plain(value: Any) -> Any:
            if isinstance(value, dict):
                return {key: plain(each) for key, each in value.items()}
            if isinstance(value, list):
                return list(map(plain, value))
            return re.sub(r"(?i)(?<=\d)[\s-]*for[\s-]*(?=\d)", ":", value) if isinstance(value, str) else value

        return (
            plain(given) if isinstance(given, dict) and str(given.get("odds_are")).strip().lower() == "for" else given
        )

    @model_validator(mode="after")
    def _can_be_paid(self) -> Self:
        if self.rows is not None and self.awards:
            raise ValueError("these rules have rows, so awards would change nothing. Write the rows again instead.")
        if not 1 <= len(self.pools) <= MOST_POOLS:
            raise ValueError(f"the rows name {len(self.pools)} pools. Name 1 to {MOST_POOLS}.")
        for row in self.table:
            classic.check_name(row)
            if self.odds_are == "for" and row.pays and row.pays <= 1:
                raise ValueError('an award of 1 for 1 or less wins nothing. Raise it, or set odds_are = "to".')
            if self.stake * (row.pays or 0) > MAX_AWARD:
                raise ValueError(f"an award would pass {MAX_AWARD:,} minor units. Lower the stake or the odds.")
        return self

    @property
    def table(self) -> tuple[Row, ...]:
        """The first row that fits is paid."""
        return classic.rows_of(tuple(self.awards.items())) if self.rows is None else self.rows

    @property
    def pools(self) -> list[str]:
        return list(dict.fromkeys(row.pool for row in self.table if row.pool))

    def net_odds(self, award: str | Row) -> Fraction:
        """What is gained on each unit staked: "for 1" counts the stake as part of the award."""
        return self._odds_of(award) - (self.odds_are == "for")

    def printed_odds(self, award: str | Row) -> str:
        written = write_odds(self._odds_of(award))
        return written.replace(":", " for ") if self.odds_are == "for" else written

    def prize_of(self, row: Row) -> str:
        if row.pays:
            return self.printed_odds(row).replace(" for ", gettext(" for "))
        prize = gettext("{pool} pool") if row.share == MICRO else gettext("{share} of {pool} pool")
        return prize.format(pool=spoken(row.pool or ""), share=row.model_dump()["share"])

    def _odds_of(self, award: str | Row) -> Fraction:
        rows = [award] if isinstance(award, Row) else [row for row in self.table if row.award == award]
        if not (rows and rows[0].pays):
            raise KeyError(award)
        return rows[0].pays


class Rules(Model):
    """Keys that earlier releases lacked are left out of the JSON at their defaults, to keep old fingerprints."""

    name: Label
    no_pair: Annotated[Literal["ante_pushes", "ante_only"], AnyCase] = "ante_pushes"
    fold: Annotated[Literal["any_street", "river_only"], AnyCase] = "any_street"
    preflop: Sizes = Field(default=Street.PREFLOP.multiples, exclude_if=lambda sizes: sizes == Street.PREFLOP.multiples)
    boxes_per_player: Annotated[Whole, Field(ge=1, le=MAX_SEATS)] = 1
    trips_live_after_fold: StrictBool = True
    cap: Ceiling = None
    rounding: Rounding = Rounding()
    limits: Limits
    blind: Paytable
    trips: Paytable
    side: Annotated[dict[WagerName, SideWager], BeforeValidator(without_struck_rows)] = Field(
        default_factory=dict, exclude_if=lambda side: not side
    )
    jackpot: JackpotRules

    @model_validator(mode="after")
    def _side_wagers_fit(self) -> Self:
        if len(self.side) > MOST_SIDE_WAGERS:
            raise ValueError(f"side: a felt has room for {MOST_SIDE_WAGERS} of these. Remove one.")
        if taken := self.side.keys() & _TAKEN:
            raise ValueError(f"side.{min(taken)}: that name means something else. Choose another.")
        if stray := self.limits.ranges.keys() - self.wagers:
            raise ValueError(f"limits: there is no wager called {min(stray)}. Remove its limits.")
        return self

    @property
    def side_wagers(self) -> dict[str, SideWager]:
        """In the order of the felt, which is also the order in which they use up the cap."""
        trips = classic.trips_wager(
            self.trips, self.limits.trips_min, self.limits.trips_max, self.trips_live_after_fold
        )
        return {classic.TRIPS: trips, **dict(sorted(self.side.items()))}

    @property
    def side_names(self) -> tuple[str, ...]:
        return classic.TRIPS, *sorted(self.side)

    @property
    def wagers(self) -> tuple[str, ...]:
        """A seat's spots. The jackpot's is there even where it is not offered."""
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
