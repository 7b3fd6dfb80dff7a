"""A jackpot's pools worked out a second time, from the rules of the game. It shares no logic with the ledger.

It is told everything in order, as each round now stands, and so knows nothing of corrections.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from math import floor
from typing import Any

from controller.jackpot.pools import Pool

_MILLION = 1_000_000


@dataclass
class _Pool:
    settings: Pool
    money: Fraction = Fraction(0)
    """The meter, and whatever is over its cap."""
    reserve: Fraction = Fraction(0)

    @property
    def meter(self) -> int:
        return floor(min(self.money, self.settings.cap or self.money))

    def pay(self, amount: int) -> None:
        """Pays, and then tops the meter up to its seed, from the reserve as far as that goes."""
        lacking = max(0, self.settings.seed - (self.meter - amount))
        self.money += lacking - amount
        self.reserve = max(Fraction(0), self.reserve - lacking)


class PoolModel:
    def __init__(self, pools: Mapping[str, Pool]) -> None:
        self._pools: dict[str, _Pool] = {}
        self._successors: dict[str, str] = {}
        self.change_pools(pools)

    @property
    def meters(self) -> dict[str, int]:
        return {name: pool.meter for name, pool in self._pools.items()}

    @property
    def reserves(self) -> dict[str, int]:
        return {name: floor(pool.reserve) for name, pool in self._pools.items()}

    def stake(self, amount: int) -> None:
        for pool in self._pools.values():
            pool.money += Fraction(amount * pool.settings.contribution, _MILLION)
            pool.reserve += Fraction(amount * pool.settings.reserve, _MILLION)

    def pay(self, name: str, amount: int) -> None:
        """Pays all of one round's awards from a pool."""
        self._pools[name].pay(amount)

    def adjust(self, name: str, amount: int) -> None:
        pool = self._pools[self._successors.get(name, name)]
        pool.money = max(Fraction(0), pool.money + amount)

    def set_pool(self, name: str, changes: Mapping[str, Any]) -> None:
        if pool := self._pools.get(name):
            pool.settings = Pool.model_validate(pool.settings.model_dump() | dict(changes))

    def change_pools(self, pools: Mapping[str, Pool]) -> None:
        """Closes every pool into the first of these new ones, and seeds them."""
        closed = self._pools
        first = next(iter(pools))
        self._pools = {name: _Pool(settings) for name, settings in pools.items()}
        self._successors = dict.fromkeys(closed, first)
        for pool in closed.values():
            self._pools[first].money += pool.money
            self._pools[first].reserve += pool.reserve
        for pool in self._pools.values():
            pool.pay(0)
