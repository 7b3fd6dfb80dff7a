"""Each pool's seed, rates and cap."""

import re
from decimal import Decimal
from typing import Annotated, Self

from pydantic import BeforeValidator, Field, PlainSerializer, model_validator

from controller.game.money import Money
from controller.game.rules import Ceiling
from controller.game.terms import POOLS, Award
from controller.house.currency import Currency
from controller.validation import Model, Whole

# The ledger counts in millionths of a minor unit, so a rate of up to four decimal places is exact.
MICRO = 1_000_000


def _parts_per_million(written: object) -> int:
    match = re.fullmatch(r"(\d{1,3}(?:\.\d{1,4})?)\s*%", str(written).strip())
    if not match:
        raise ValueError(f'{written!r:.20} is not a rate. Write a percentage with its sign, such as "2.5%".')
    return int(Decimal(match[1]) * MICRO / 100)


Rate = Annotated[
    int,
    BeforeValidator(_parts_per_million, json_schema_input_type=str),
    PlainSerializer(lambda rate: f"{Decimal(rate * 100) / MICRO:f}%", return_type=str),
]


class Pool(Model):
    seed: Money
    contribution: Rate
    reserve: Rate = 0
    cap: Ceiling = None

    @model_validator(mode="after")
    def _seed_fits(self) -> Self:
        if self.cap is not None and self.cap < self.seed:
            raise ValueError("the cap is below the seed. Raise it.")
        return self

    def spelt(self, currency: Currency) -> dict[str, str]:
        cap = "none" if self.cap is None else currency.format(self.cap)
        return self.model_dump() | {"seed": currency.format(self.seed), "cap": cap}


class Tax(Model):
    """A payout is flagged when it reaches both the amount and the multiple of its stake."""

    amount: Money = 60_000
    multiple: Annotated[Whole, Field(ge=0)] = 300

    def applies(self, paid: int, stake: int) -> bool:
        return paid >= max(self.amount, self.multiple * stake)


def _pool(seed: int, contribution: str, reserve: str) -> Pool:
    return Pool.model_validate({"seed": seed, "contribution": contribution, "reserve": reserve})


class Pools(Model):
    """By default each reserve about pays for its own seed by the time that the pool is next expected to hit."""

    mega: Pool = _pool(5_000_000, "10%", "1.5%")
    major: Pool = _pool(500_000, "5%", "0.75%")
    minor: Pool = _pool(100_000, "3%", "0.45%")

    @model_validator(mode="after")
    def _within_the_stake(self) -> Self:
        if sum(pool.contribution + pool.reserve for pool in self.by_award.values()) > MICRO:
            raise ValueError("the rates add up to more than 100% of a stake. Lower them.")
        return self

    @property
    def by_award(self) -> dict[Award, Pool]:
        return {award: getattr(self, award) for award in POOLS}
