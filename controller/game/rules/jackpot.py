"""The jackpot wager's rules: its stake, and the rows of its progressive.

A progressive is always a list of rows here. The standard one has a shorthand at the edge: `jackpot.awards` gives only
the odds of its fixed rows. A rule file may use that, and the JSON of such rules always does.
"""

import re
from collections.abc import Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Annotated, Any, Literal, Self

from pydantic import (
    BeforeValidator,
    ConfigDict,
    Field,
    ModelWrapValidatorHandler,
    StrictBool,
    computed_field,
    field_serializer,
    field_validator,
    model_validator,
)

from controller.game.money import MAX_AWARD, MICRO, Odds, Stake, without_struck_rows, write_odds
from controller.game.rules.progressive import Row
from controller.game.terms import spoken
from controller.language import gettext
from controller.validation import AnyCase, Model

MOST_POOLS = 5
STANDARD_POOLS = ("mega", "major", "minor")
STANDARD_AWARDS = ("community_royal", "straight_flush", "four_of_a_kind", "full_house")
"""The fixed awards of the standard progressive, the highest first."""

_WHAT_WINS: dict[str, dict[str, Any]] = {
    "mega": {"hand": "royal_flush", "cards": "flop"},
    "major": {"hand": "royal_flush", "cards": "turn"},
    "minor": {"hand": "royal_flush", "uses_hole_card": True},
    "community_royal": {"hand": "royal_flush", "cards": "board"},
    "straight_flush": {"hand": "straight_flush"},
    "four_of_a_kind": {"hand": "four_of_a_kind"},
    "full_house": {"hand": "full_house"},
}

Rows = Annotated[tuple[Row, ...], Field(max_length=20)]


def _standard_rows(odds: Mapping[str, Fraction]) -> tuple[Row, ...]:
    """The standard progressive, with a fixed row for each award that has odds."""
    rows = [Row(name=pool, pool=pool, **_WHAT_WINS[pool]) for pool in STANDARD_POOLS]
    rows += [Row(name=award, pays=odds[award], **_WHAT_WINS[award]) for award in STANDARD_AWARDS if award in odds]
    return tuple(rows)


def _named(rows: tuple[Row, ...]) -> tuple[Row, ...]:
    return tuple(row.model_copy(update={"name": row.award}) for row in rows)


def _fixed_odds(rows: tuple[Row, ...]) -> dict[str, Fraction]:
    return {row.award: row.pays for row in rows if row.pays}


@lru_cache(maxsize=16)
def _are_standard(rows: tuple[Row, ...]) -> bool:
    return _named(rows) == _standard_rows(_fixed_odds(rows))


def _standard_awards_only(awards: Any) -> Any:
    for name in awards if isinstance(awards, dict) else ():
        if name not in STANDARD_AWARDS:
            cause = "pays its whole pool, so it has no odds" if name in STANDARD_POOLS else "is not one of these awards"
            raise ValueError(f"{name:.40} {cause}. Name {', '.join(STANDARD_AWARDS)}, or write jackpot.rows.")
    return awards


class _Shorthand(Model):
    """`jackpot.awards`, and the rows that it changes."""

    rows: Rows | None = None
    awards: Annotated[dict[str, Odds], BeforeValidator(_standard_awards_only), BeforeValidator(without_struck_rows)]


def _rows_with(awards: Any, written_rows: Any) -> tuple[Row, ...]:
    """The standard rows, with the odds that `awards` gives in place of their own."""
    shorthand = _Shorthand(rows=written_rows, awards=awards)
    if shorthand.rows is not None and not _are_standard(shorthand.rows):
        raise ValueError("these rules have rows, so awards would change nothing. Write the rows again instead.")
    unchanged = {award: odds for award, odds in _fixed_odds(shorthand.rows or ()).items() if award not in awards}
    return _standard_rows(unchanged | shorthand.awards)


def _without_the_word_for(written: Any) -> Any:
    """Turns each `50 for 1` into `50:1`, for rules whose odds are all "for" already."""
    if isinstance(written, dict):
        return {key: _without_the_word_for(each) for key, each in written.items()}
    if isinstance(written, list):
        return [_without_the_word_for(each) for each in written]
    return re.sub(r"(?i)(?<=\d)[\s-]*for[\s-]*(?=\d)", ":", written) if isinstance(written, str) else written


def _add_the_shorthand(schema: dict[str, Any]) -> None:
    keys = schema["properties"]
    keys["awards"] = {"type": "object", "additionalProperties": {"type": "string"}}
    keys["rows"] = {"anyOf": [keys["rows"], {"type": "null"}]}


class JackpotRules(Model):
    """The jackpot wager. The first of its `rows` that fits is paid.

    In JSON the standard progressive has no `rows`, and `awards` gives the odds of its fixed ones.
    """

    model_config = ConfigDict(json_schema_extra=_add_the_shorthand)

    offered: StrictBool = True
    stake: Stake = 500
    live_after_fold: StrictBool = True
    odds_are: Annotated[Literal["to", "for"], AnyCase] = "to"
    rows: Rows = Field(default_factory=lambda: _standard_rows({}))

    @classmethod
    def _acceptable_keys(cls, given: dict[str, Any]) -> list[str]:
        return [*super()._acceptable_keys(given), "awards"]

    @model_validator(mode="wrap")
    @classmethod
    def _read_as_written(cls, given: Any, validate: ModelWrapValidatorHandler[Self]) -> Self:
        if not isinstance(given, dict):
            return validate(given)
        is_for = str(given.get("odds_are")).strip().lower() == "for"
        written = _without_the_word_for(given) if is_for else dict(given)
        awards = written.pop("awards", {})
        rows = written.pop("rows", None)
        has_only_rows = awards == {} and rows is not None
        return validate(written | {"rows": rows if has_only_rows else _rows_with(awards, rows)})

    @field_validator("rows")
    @classmethod
    def _name_standard_rows(cls, rows: tuple[Row, ...]) -> tuple[Row, ...]:
        """Makes the standard progressive compare equal, whether it was written as rows or as `awards`."""
        return _named(rows) if _are_standard(rows) else rows

    @field_serializer("rows", mode="wrap")
    def _write_only_own_rows(self, rows: tuple[Row, ...], serialise: Any) -> Any:
        return None if self.is_standard else serialise(rows)

    @model_validator(mode="after")
    def _can_be_paid(self) -> Self:
        if not 1 <= len(self.pools) <= MOST_POOLS:
            raise ValueError(f"the rows name {len(self.pools)} pools. Name 1 to {MOST_POOLS}.")
        for row in self.rows:
            if row.award in STANDARD_POOLS and not row.pool:
                raise ValueError(f"{row.award} is the name of a pool's award. Give a row that pays odds another name.")
            if self.odds_are == "for" and row.pays and row.pays <= 1:
                raise ValueError('an award of 1 for 1 or less wins nothing. Raise it, or set odds_are = "to".')
            if self.stake * (row.pays or 0) > MAX_AWARD:
                raise ValueError(f"an award would pass {MAX_AWARD:,} minor units. Lower the stake or the odds.")
        return self

    @property
    def is_standard(self) -> bool:
        """Whether this is the three-pool progressive, at whatever odds."""
        return _are_standard(self.rows)

    @computed_field  # type: ignore[prop-decorator]
    @property
    def awards(self) -> dict[str, Odds]:
        """The odds of the standard progressive's fixed rows. Any other progressive has none."""
        return _fixed_odds(self.rows) if self.is_standard else {}

    @property
    def pools(self) -> list[str]:
        return list(dict.fromkeys(row.pool for row in self.rows if row.pool))

    def net_odds(self, odds: Fraction) -> Fraction:
        """What a row's odds gain on each unit staked. "For 1" counts the stake as part of the award."""
        return odds - 1 if self.odds_are == "for" else odds

    def printed_odds(self, odds: Fraction) -> str:
        written = write_odds(odds)
        return written.replace(":", " for ") if self.odds_are == "for" else written

    def prize_of(self, row: Row) -> str:
        """What a row pays, as the placard prints it."""
        if row.pays:
            return self.printed_odds(row.pays).replace(" for ", gettext(" for "))
        prize = gettext("{pool} pool") if row.share == MICRO else gettext("{share} of {pool} pool")
        return prize.format(pool=spoken(row.pool or ""), share=row.model_dump()["share"])
