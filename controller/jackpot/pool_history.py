"""The one function that says what each meter stands at and what each hit is worth. It does no I/O.

The problem. A round can be corrected long after it was paid, and a table can send its wagers late. Either changes
what later hits should have been, by way of shares, caps, reserves and changes of pool. Patching each hit for each such
case owes a jackpot twice in the case that nobody foresaw.

The idea. The pools have a history: a list of facts, which are stakes, awards and supervisors' changes. `run` plays it
with every round as it now stands, and knows nothing of corrections. To correct a round, the ledger changes that fact,
runs the history as it was and as it is, and posts the difference (`repricing.py`).

An example. A pool is seeded at $50,000, capped at $100,000, and has $30,000 waiting over its cap. A hits for
$100,000, which leaves the seed and the $30,000, and B hits for $80,000. Then A is voided. Without A's award the history
gives B the capped meter, $100,000, and the $30,000 is left on top of the new seed.
"""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from controller.game.money import MICRO
from controller.game.rules.progressive import PoolPart
from controller.jackpot.accounts import (
    ADVANCES,
    CLAIMED,
    HOUSE,
    STAKES,
    held_by_pools,
    meter,
    of_pools,
    overflow,
    reserve,
)
from controller.jackpot.pools import Pool, Pools
from controller.jackpot.schema import Transfer


@dataclass(frozen=True)
class Stakes:
    """Jackpot wagers, in minor units. Any that follow one another can be added up into one fact."""

    amount: int


@dataclass(frozen=True)
class Awards:
    """One round's awards from one pool. `parts` is by the number of each hit."""

    pool: str
    parts: dict[int, PoolPart]
    kind: Literal["awards"] = "awards"


@dataclass(frozen=True)
class Movement:
    """Money that is put into the pools or taken out of them as a fixed amount, as in an adjustment."""

    transfers: list[Transfer]
    kind: Literal["movement"] = "movement"


@dataclass(frozen=True)
class Setting:
    """A pool's new seed, rates and cap."""

    pool: str
    settings: Pool
    kind: Literal["setting"] = "setting"


@dataclass(frozen=True)
class NewPools:
    """The pools from here on. `successors` has, for each that closes, the one that gets its money."""

    pools: Pools
    successors: dict[str, str]
    kind: Literal["pools"] = "pools"


Event = Annotated[Awards | Movement | Setting | NewPools, Field(discriminator="kind")]
"""Any fact but stakes."""


@dataclass
class PoolState:
    """The pools at one place in their history."""

    pools: Pools
    balances: dict[str, int]
    """Of each meter, reserve and overflow that is not empty, in millionths of a minor unit."""
    closed: dict[str, str]
    """For each pool that has closed, the open one that has its money."""


class Price(NamedTuple):
    worth: int
    meter: int
    """The meter that it was priced on."""


@dataclass
class Outcome:
    """What a stretch of history comes to."""

    states: list[PoolState] = field(default_factory=list)
    """The pools after each fact."""
    moved: Counter[tuple[str, str]] = field(default_factory=Counter)
    """All that went from one account to another, in millionths."""
    prices: dict[int, Price] = field(default_factory=dict)
    """By the number of each hit."""


def run(start: PoolState, facts: Iterable[Stakes | Event]) -> Outcome:
    pools = _RunningPools(start)
    for fact in facts:
        pools.take(fact)
    return pools.outcome


class _RunningPools:
    def __init__(self, start: PoolState) -> None:
        self._pools = start.pools
        self._closed = start.closed
        self._balances = Counter(start.balances)
        self.outcome = Outcome()

    def take(self, fact: Stakes | Event) -> None:
        match fact:
            case Stakes():
                self._share_out(fact.amount)
            case Awards():
                self._award(fact)
            case Movement():
                for transfer in fact.transfers:
                    self._move(*transfer)
            case Setting() if fact.pool in self._pools:
                self._pools = self._pools | {fact.pool: fact.settings}
            case NewPools():
                self._change_pools(fact)
        self._keep_within_bounds()
        balances = held_by_pools(self._balances)
        self.outcome.states.append(PoolState(self._pools, balances, self._closed))

    def _move(self, source: str, target: str, micros: int) -> None:
        if micros:
            self._balances[source] -= micros
            self._balances[target] += micros
            self.outcome.moved[source, target] += micros

    def _meter(self, pool: str) -> int:
        """A meter in whole minor units. The fraction stays in the pool, through a hit too."""
        return self._balances[meter(pool)] // MICRO

    def _share_out(self, stakes: int) -> None:
        rest = stakes * MICRO
        for name, pool in self._pools.items():
            self._move(STAKES, meter(name), stakes * pool.contribution)
            self._move(STAKES, reserve(name), stakes * pool.reserve)
            rest -= stakes * (pool.contribution + pool.reserve)
        self._move(STAKES, HOUSE, rest)

    def _award(self, awards: Awards) -> None:
        """Prices every part on the same meter, and only then reseeds it. A pool that is not open gives nothing."""
        is_open = awards.pool in self._pools
        standing = self._meter(awards.pool) if is_open else 0
        for hit, part in awards.parts.items():
            self.outcome.prices[hit] = Price(part.price(standing), standing)
            self._move(meter(awards.pool), CLAIMED, part.price(standing) * MICRO)
        if is_open and awards.parts:
            self._top_up(awards.pool)

    def _top_up(self, pool: str) -> None:
        """Raises a meter to its seed, from the reserve and then the house."""
        wanted = max(0, self._pools[pool].seed - self._meter(pool)) * MICRO
        saved = min(wanted, max(0, self._balances[reserve(pool)]))
        self._move(reserve(pool), meter(pool), saved)
        self._move(ADVANCES, meter(pool), wanted - saved)

    def _change_pools(self, change: NewPools) -> None:
        opened = [name for name in change.pools if name not in self._pools]
        closed_before = {old: change.successors.get(new, new) for old, new in self._closed.items()}
        self._closed = {old: new for old, new in (closed_before | change.successors).items() if old not in change.pools}
        self._pools = change.pools
        self._keep_within_bounds()
        for name in opened:
            self._top_up(name)

    def _keep_within_bounds(self) -> None:
        """Empties each closed pool into its successor, and holds each meter between zero and its cap.

        What is over a cap waits in the overflow, and comes back as soon as the meter has room.
        """
        for closed, successor in self._closed.items():
            for old, new in zip(of_pools([closed]), of_pools([successor]), strict=True):
                self._move(old, new, self._balances[old])
        for name, pool in self._pools.items():
            waiting = self._balances[overflow(name)]
            room = waiting if pool.cap is None else pool.cap * MICRO - self._balances[meter(name)]
            self._move(overflow(name), meter(name), min(waiting, room))
            self._move(HOUSE, meter(name), max(0, -self._balances[meter(name)]))
