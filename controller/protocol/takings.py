"""The figures of jackpot money that reports add up, and that a lone table brings to a link."""

from typing import Annotated, NamedTuple

from pydantic import Field

_Figure = Annotated[int, Field(gt=-(2**62), lt=2**62)]


class StakeSums(NamedTuple):
    """The sums of some jackpot wagers: two counts, and then amounts in millionths of a minor unit."""

    wagers: _Figure
    refunds: _Figure
    staked: _Figure
    refunded: _Figure
    reconciled: _Figure
    """The part of `staked` that a supervisor made good after a restore, and for which there is no wager."""
    to_meters: _Figure
    to_reserves: _Figure


class AwardSums(NamedTuple):
    """The sums of some awards: a count, and then amounts in minor units."""

    awards: _Figure
    won: _Figure
    paid: _Figure
    recovered: _Figure
    owed: _Figure
    house_funded: _Figure
