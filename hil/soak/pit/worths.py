"""What the judge holds each meter and each hit to be worth, by section "What a hit is worth" of the manual.

It takes from the ledger the tables' own messages and the order that they were given, and nothing that the ledger worked
out. From those it makes each round as it now stands, and plays them all through the model of the pools.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from typing import NamedTuple

from controller.game.results.jackpot_changes import JackpotChange
from controller.game.rules.progressive import PoolPart
from controller.jackpot.ledger_store import LedgerStore
from controller.jackpot.pools import Pools
from controller.protocol.jackpot import Message, Receipt
from hil import judge
from hil.pool_model import PoolModel

BoxName = tuple[str, int]
"""A round's id, and a seat."""

_PLACES_A_POSITION = 2**32
_STAKES, _AWARDS, _CHANGES = range(3)


class Told(NamedTuple):
    """A message that the ledger has, with the numbers of its posting and its position."""

    posting: int
    position: int
    tag: str
    change: JackpotChange
    is_booked: bool
    """False for a repeat or a refusal."""


@dataclass(frozen=True)
class PoolOrder:
    """A supervisor's change of the pools. `event` finds its place in the ledger's order."""

    posting: int
    tag: str
    event: int
    apply: Callable[[PoolModel], None]
    opens: tuple[str, ...] = ()
    """The new pools, if it closes all the others."""


class Rejection(NamedTuple):
    """A supervisor's rejection of a hit whose table was gone."""

    posting: int
    tag: str
    box: BoxName


class Worth(NamedTuple):
    amount: int
    meter: int


@dataclass
class _Round:
    """A round as it now stands, and its two places."""

    wagers_at: int | None = None
    awards_at: int | None = None
    stakes: dict[int, int] = field(default_factory=dict)
    claims: dict[int, JackpotChange] = field(default_factory=dict)
    first_claims: dict[str, int] = field(default_factory=dict)
    """By pool, the posting of the round's first claim on it."""

    def take(self, told: Told) -> None:
        change = told.change
        place = told.position * _PLACES_A_POSITION
        standing = self.claims.get(change.seat)
        is_amended = change.version != 1
        if change.kind == "wager":
            self.wagers_at = self.wagers_at or place
            self.stakes[change.seat] = change.amount or 0
        elif change.kind == "refund":
            self.stakes.pop(change.seat, None)
            if is_amended:
                self.claims.pop(change.seat, None)
        elif change.kind == "rejection" and standing and standing.award == change.award:
            del self.claims[change.seat]
        elif change.kind == "claim" or (change.kind == "payment" and change.handed_over and not standing):
            self.awards_at = self.awards_at or (self.wagers_at if is_amended else place)
            self.claims[change.seat] = change
            if change.part:
                self.first_claims.setdefault(change.part.pool, told.posting)


@dataclass
class Worths:
    """The judge's model of the pools.

    The orders are those that the pit boss gave. One that a restore has lost does not count.
    """

    opening: Pools
    orders: list[PoolOrder] = field(default_factory=list)
    rejections: list[Rejection] = field(default_factory=list)
    _parsed: dict[str, Told] = field(default_factory=dict)

    def messages_in(self, ledger: LedgerStore) -> list[Told]:
        query = "SELECT id, hash, kind, body, receipt FROM postings JOIN chain ON posting = id WHERE epoch IS NOT NULL"
        told = []
        for posting, digest, kind, body, receipt in ledger.sql.execute(f"{query} ORDER BY id").fetchall():
            if digest not in self._parsed:
                message = Message.model_validate_json(body)
                position = Receipt.model_validate_json(receipt).position
                is_booked = kind == message.change.kind
                self._parsed[digest] = Told(posting, position or 0, message.digest[:16], message.change, is_booked)
            told.append(self._parsed[digest])
        return told

    def run(self, ledger: LedgerStore, told: list[Told], through: int) -> tuple[PoolModel, dict[BoxName, Worth]]:
        """The pools, and the worth of each standing hit on one, as of that posting."""
        orders = [each for each in self.orders if each.posting <= through and ledger.hash_of(each.posting) == each.tag]
        rejections = [each for each in self.rejections if ledger.hash_of(each.posting) == each.tag]
        placed = [(event.place, each) for each in orders if (event := ledger.pool_event(each.event))]
        pools = PoolModel(self.opening)
        worths = dict[BoxName, Worth]()
        steps: list[tuple[int, int, int, Callable[[PoolModel], None]]] = [
            (place, _CHANGES, each.event, each.apply) for place, each in placed
        ]
        for each in told:
            if each.change.kind == "reconciliation" and each.is_booked and each.posting <= through:
                steps.append((each.position * _PLACES_A_POSITION, _STAKES, 0, _staking(each.change.amount or 0)))
        for name, round_ in _rounds([*told, *rejections], through).items():
            steps.append((round_.wagers_at or 0, _STAKES, 0, _staking(sum(round_.stakes.values()))))
            for pool, parts in _parts_by_pool(round_):
                closings = [place for place, each in placed if each.opens and pool not in each.opens]
                place = min([round_.awards_at or 0, *closings])
                steps.append((place, _AWARDS, round_.first_claims[pool], partial(_award, name, pool, parts, worths)))
        for *_, step in sorted(steps, key=lambda step: step[:3]):
            step(pools)
        return pools, worths


def _staking(amount: int) -> Callable[[PoolModel], None]:
    return lambda pools: pools.stake(amount)


def _rounds(facts: Iterable[Told | Rejection], through: int) -> dict[str, _Round]:
    rounds: dict[str, _Round] = {}
    for fact in sorted((each for each in facts if each.posting <= through), key=lambda each: each.posting):
        if isinstance(fact, Rejection):
            rounds[fact.box[0]].claims.pop(fact.box[1], None)
        elif fact.is_booked and fact.change.round_id:
            rounds.setdefault(fact.change.round_id, _Round()).take(fact)
    return rounds


def _parts_by_pool(round_: _Round) -> Iterator[tuple[str, dict[int, PoolPart]]]:
    for pool in round_.first_claims:
        if parts := {seat: each.part for seat, each in round_.claims.items() if each.part and each.part.pool == pool}:
            yield pool, parts


def _award(name: str, pool: str, parts: dict[int, PoolPart], worths: dict[BoxName, Worth], pools: PoolModel) -> None:
    """Prices one round's hits on a pool. A pool that is not open there gives nothing."""
    meter = pools.meters.get(pool, 0)
    for seat, part in parts.items():
        shares = {-turn: Fraction(share, 1_000_000) for turn, share in enumerate(part.shares)}
        worths[name, seat] = Worth(judge.divided(meter, shares)[-part.turn], meter)
    if pool in pools.meters:
        pools.pay(pool, sum(worths[name, seat].amount for seat in parts))
