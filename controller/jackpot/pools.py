"""Each pool's seed, rates and cap."""

from typing import Self

from pydantic import model_validator

from controller.game.money import MICRO, Money, Rate
from controller.game.rules import Ceiling, JackpotRules
from controller.game.rules.jackpot import STANDARD_POOLS
from controller.game.terms import AwardName
from controller.house.currency import Currency
from controller.problem import Problem
from controller.validation import Model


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

    def is_below(self, other: "Pool") -> bool:
        """Whether these settings are lower than the others in any respect."""
        is_capped_lower = self.cap is not None and (other.cap is None or self.cap < other.cap)
        return is_capped_lower or any(
            getattr(self, name) < getattr(other, name) for name in ("seed", "contribution", "reserve")
        )

    def spelt(self, currency: Currency) -> dict[str, str]:
        """Each setting as a person reads it."""
        cap = "none" if self.cap is None else currency.format(self.cap)
        return self.model_dump() | {"seed": currency.format(self.seed), "cap": cap}

    def in_words(self, currency: Currency) -> str:
        return ", ".join(map(" ".join, self.spelt(currency).items()))


def _pool(seed: int, contribution: str, reserve: str) -> Pool:
    return Pool.model_validate({"seed": seed, "contribution": contribution, "reserve": reserve})


# The Minor starts above the straight flush's award.
# Each reserve about pays for its own seed by the time that the pool is next expected to hit.
_DEFAULTS = dict[str, Pool](
    zip(
        STANDARD_POOLS,
        (_pool(5_000_000, "10%", "1.5%"), _pool(500_000, "5%", "0.75%"), _pool(150_000, "3%", "0.65%")),
        strict=True,
    )
)
EXAMPLE = _pool(1_000_000, "15%", "2%")

Pools = dict[AwardName, Pool]


def without_settings(rules: JackpotRules, given: Pools) -> list[str]:
    """The pools that the rules name, and for which there are neither settings nor defaults."""
    return [name for name in rules.pools if name not in given and name not in _DEFAULTS]


def example_notice(name: str) -> str:
    return f"No table file gives the {name} pool, so it has example values: {EXAMPLE.in_words(Currency())}."


def with_examples(rules: JackpotRules, given: Pools) -> Pools:
    """The pools' settings with example values for any that are missing, for the demo and the calculators."""
    return pools_for(rules, dict.fromkeys(without_settings(rules, given), EXAMPLE) | given)


def pools_for(rules: JackpotRules, given: Pools, source: object = None) -> Pools:
    """The settings of each pool that the rules name, from a settings file or the defaults."""
    where = f"{source}: pools" if source else "pools"
    if stray := given.keys() - set(rules.pools):
        raise Problem(f"{where}.{min(stray)}: the rules have no such pool. Theirs are {', '.join(rules.pools)}.")
    if missing := without_settings(rules, given):
        raise Problem(f"{where}.{missing[0]}: missing. The rules name this pool, so give its seed and contribution.")
    return within_the_stake({name: given.get(name) or _DEFAULTS[name] for name in rules.pools}, where)


def within_the_stake(pools: Pools, where: str = "pools") -> Pools:
    """Returns the pools, or raises a Problem if their rates add up to more than a stake."""
    if sum(pool.contribution + pool.reserve for pool in pools.values()) > MICRO:
        raise Problem(f"{where}: the rates add up to more than 100% of a stake. Lower them.")
    return pools
