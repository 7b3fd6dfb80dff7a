"""Correcting a round that was locked before the pools' history began, as at an upgrade.

The history cannot be run from such a round. So what its correction gives to a pool or takes from it is a fixed amount,
which counts where the history begins, and no other hit from before then changes. If one of those has emptied the pool
since, the pool no longer has any of this round's money, and the house stands in for it.
"""

from collections import Counter
from collections.abc import Iterable

from controller.formats import ledger as formats
from controller.game.money import MICRO
from controller.game.rules.progressive import PoolPart
from controller.jackpot import awards, places, pool_history, repricing
from controller.jackpot.accounts import ADVANCES, CLAIMED, HOUSE, STAKES, meter, of_pools
from controller.jackpot.hits import Hit, round_key_of
from controller.jackpot.ledger_store import LedgerStore, subjects_of
from controller.jackpot.pool_history import Movement, Price, Stakes
from controller.jackpot.records import EARLIER_ROUNDS
from controller.jackpot.schema import Transfer


def count_stakes(ledger: LedgerStore, about: str, amount: int) -> None:
    """Adds one box's wager, or with a negative amount takes it out, in the shares that it had."""
    if wager := ledger.latest("wager", about):
        shares = [each for each in ledger.posting(wager).transfers if each.source == STAKES]
    else:
        moved = pool_history.run(places.opening_of(ledger).after, [Stakes(abs(amount))]).moved
        shares = [Transfer(STAKES, target, micros) for (source, target), micros in moved.items() if source == STAKES]
    key = round_key_of(about)
    won = of_pools(pool for pool in (*ledger.head.pools, *ledger.head.closed) if _was_won_since(ledger, key, pool))
    shares = [each._replace(target=HOUSE) if each.target in won else each for each in shares]
    _move(ledger, shares if amount > 0 else _reversed(shares))


def take(ledger: LedgerStore, hit: Hit, part: PoolPart, meter_at_the_lock: int | None) -> None:
    """Prices a hit on the meter of its own round. One that is put back as it was gets what it had."""
    others = [each for each in ledger.hits_about(subjects_of(hit.round_key).values()) if each.id != hit.id]
    on_the_pool = [each for each in others if each.part and each.part.pool == part.pool]
    if same := next((each for each in on_the_pool if (each.seat, each.part) == (hit.seat, part)), None):
        price = Price(same.from_the_pool, same.priced_on)
        hit.top_up = _top_up_of(ledger, same)
        hit.kept = same.amount - same.envy + hit.envy
    else:
        standing = next((each.priced_on for each in on_the_pool if each.priced_on), None)
        standing = standing or _meter_of_its_round(ledger, hit, part.pool, meter_at_the_lock)
        price = Price(part.price(standing), standing)
        hit.top_up = {ADVANCES: _lacking_for_the_seed(ledger, part, price) * MICRO if part.is_last else 0}
    awards.price(ledger, hit, price)
    _move(ledger, _taking(ledger, hit, part))


def _lacking_for_the_seed(ledger: LedgerStore, part: PoolPart, price: Price) -> int:
    """What the house advances after a round's last winner: more than it would have then, if the pool is now lower."""
    opening = places.opening_of(ledger).after
    pool = opening.closed.get(part.pool, part.pool)
    if pool not in opening.pools:
        return price.worth
    accounts = (meter(pool), meter(part.pool))
    held = opening.balances.get(meter(pool), 0)
    for source, target, micros in _corrections(ledger):
        if target in accounts:
            held += micros
        if source in accounts:
            held -= micros
    return max(0, opening.pools[pool].seed - min(part.left_of(price.meter), held // MICRO - price.worth))


def give_back(ledger: LedgerStore, hit: Hit, part: PoolPart) -> None:
    _move(ledger, _reversed(_taking(ledger, hit, part)))


def _taking(ledger: LedgerStore, hit: Hit, part: PoolPart) -> list[Transfer]:
    """The transfers by which a hit is taken from its pool, and the pool reseeded."""
    if _was_won_since(ledger, hit.round_key, part.pool):
        return [Transfer(HOUSE, CLAIMED, hit.from_the_pool * MICRO)]
    top_up = [Transfer(account, meter(part.pool), micros) for account, micros in _top_up_of(ledger, hit).items()]
    return [Transfer(meter(part.pool), CLAIMED, hit.from_the_pool * MICRO), *top_up]


def _top_up_of(ledger: LedgerStore, hit: Hit) -> dict[str, int]:
    return formats.top_up_of(hit.award, ledger.posting(hit.posting).transfers) if hit.top_up is None else hit.top_up


def _meter_of_its_round(ledger: LedgerStore, hit: Hit, pool: str, at_the_lock: int | None) -> int:
    """The meter that the table showed at the lock, with what the round's own wagers put on it."""
    opening = places.opening_of(ledger).after
    if at_the_lock is None:
        return opening.balances.get(meter(pool), 0) // MICRO
    wagers = [ledger.latest("wager", about) for about in subjects_of(hit.round_key).values()]
    shares = [share for wager in filter(None, wagers) for share in ledger.posting(wager).transfers]
    given = sum(micros for source, target, micros in shares if (source, target) == (STAKES, meter(pool))) // MICRO
    cap = opening.pools[pool].cap if pool in opening.pools else None
    return at_the_lock + given if cap is None else min(at_the_lock + given, cap)


def _was_won_since(ledger: LedgerStore, round_key: str, pool: str) -> bool:
    """Whether a later round from before the history has emptied that pool."""
    own = ledger.first_wager_of(round_key)
    winners = [hit for hit in ledger.hits_on(pool, own) if hit.emptied_its_pool and not hit.event]
    return any(ledger.first_wager_of(hit.round_key) > own for hit in winners)


def _reversed(transfers: Iterable[Transfer]) -> list[Transfer]:
    return [each._replace(micros=-each.micros) for each in transfers]


def _move(ledger: LedgerStore, transfers: list[Transfer]) -> None:
    """Adds to the one event that has them all, so that a correction and its reversal cancel out."""
    sums = Counter[tuple[str, str]]()
    for source, target, micros in [*_corrections(ledger), *transfers]:
        sums[source, target] += micros
    movement = Movement([Transfer(*accounts, micros) for accounts, micros in sums.items() if micros])
    repricing.add_event(ledger, places.opening_of(ledger).place, movement, EARLIER_ROUNDS)


def _corrections(ledger: LedgerStore) -> list[Transfer]:
    placed = ledger.pool_event(EARLIER_ROUNDS)
    return placed.event.transfers if placed and isinstance(placed.event, Movement) else []
