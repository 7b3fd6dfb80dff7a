"""The pools as the console shows them, and what a change would do to them before it is signed."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Annotated, Any

from pydantic import Field

from controller.game.money import MAX_STAKE, MICRO
from controller.game.rules import Rules
from controller.game.terms import AwardName, Person
from controller.house.rule_file import load_rules
from controller.jackpot.accounts import overflow, reserve
from controller.jackpot.admin import LedgerAdmin
from controller.jackpot.hit_queries import pool_hits_between
from controller.jackpot.ledger_store import LedgerStore, reading_ledger
from controller.jackpot.pools import Pool, Pools
from controller.odds.figures import worries
from controller.odds.progressive import jackpot_odds
from controller.pit.payouts import signed
from controller.pit.pit import Pit
from controller.validation import Model

_FIRST = datetime(1970, 1, 1, tzinfo=UTC)
_LAST = datetime(3000, 1, 1, tzinfo=UTC)


class PoolOrder(Model):
    """An `amount` to move onto a meter, or else new `settings` for its pool."""

    pool: AwardName
    amount: Annotated[int, Field(strict=True, ge=-MAX_STAKE, le=MAX_STAKE)] | None = None
    settings: dict[str, Any] = Field(default_factory=dict)

    def give(self, admin: LedgerAdmin) -> str | None:
        return admin.set_pool(self.pool, self.settings) if self.amount is None else admin.adjust(self.pool, self.amount)


@dataclass(frozen=True)
class LastHit:
    at: str
    table: str
    amount: int


@dataclass(frozen=True)
class PoolLine:
    name: str
    settings: Pool
    in_reserve: int
    over_the_cap: int
    hits: int
    last_hit: LastHit | None


@dataclass(frozen=True)
class Figures:
    """The jackpot's odds.

    `returned` is a fraction of the stake at these meters, and `margin` the house's in the long run.
    """

    meters: dict[str, int]
    break_even: dict[str, int | None]
    returned: float | None
    margin: float | None
    warnings: list[str]


@dataclass(frozen=True)
class Standing:
    """All that the odds of a ledger's jackpot depend on."""

    rules: Rules
    pools: Pools
    meters: dict[str, int]

    @classmethod
    def of(cls, ledger: LedgerStore) -> "Standing":
        terms = ledger.head.terms
        jackpot = terms.jackpot.model_copy(update={"stake": terms.stake or 0, "offered": bool(terms.stake)})
        rules = load_rules("standard").model_copy(update={"jackpot": jackpot})
        return cls(rules, dict(ledger.head.pools), ledger.meters)

    def figures(self) -> Figures:
        if not (odds := jackpot_odds(self.rules, self.pools, self.meters)):
            return Figures(self.meters, {}, None, None, [])
        break_even = {name: each.break_even for name, each in odds.pools.items()}
        return Figures(self.meters, break_even, float(odds.return_at_meters), float(odds.margin), [*worries({}, odds)])


@dataclass(frozen=True)
class Trial:
    what: str
    takes_two: bool
    before: Standing
    after: Standing


class _Undo(Exception):
    """Rolls a trial back."""


def look(pit: Pit) -> dict[str, object]:
    with reading_ledger(pit.site) as ledger:
        hits = [hit for hit in pool_hits_between(ledger, _FIRST, _LAST) if not hit.rejected]
        lines = []
        for name, pool in ledger.head.pools.items():
            own = sorted((hit for hit in hits if hit.part and hit.part.pool == name), key=lambda hit: hit.at)
            last = LastHit(pit.local(own[-1].at), own[-1].table, own[-1].amount) if own else None
            held = [ledger.balance(account(name)) // MICRO for account in (reserve, overflow)]
            lines.append(PoolLine(name, pool, held[0], held[1], len(own), last))
        standing = Standing.of(ledger)
    return {"pools": lines, "figures": standing.figures()}


def change(pit: Pit, order: PoolOrder, supervisor: Person, reason: str) -> str | None:
    """Changes a pool. Returns None if that awaits a second supervisor."""
    with signed(pit, supervisor, reason) as admin:
        return order.give(admin)


def try_out(pit: Pit, order: PoolOrder, supervisor: Person) -> Trial:
    """Gives the order in a transaction that is then undone, so that it shows what the order really does."""
    with suppress(_Undo), signed(pit, supervisor, "A trial") as admin:
        before = Standing.of(admin.ledger)
        what = order.give(admin)
        admin.ledger.head.two_to_lower = False
        trial = Trial(what or order.give(admin) or "", not what, before, Standing.of(admin.ledger))
        raise _Undo
    return trial


def compare(trial: Trial) -> dict[str, object]:
    figures = {"before": trial.before.figures(), "after": trial.after.figures()}
    return {"what": trial.what, "takes_two": trial.takes_two, **figures}
