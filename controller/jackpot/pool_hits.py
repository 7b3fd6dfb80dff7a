"""A hit on a pool: its price, the top-up after it, and what its rejection gives back."""

from itertools import groupby

from controller.formats import ledger as formats
from controller.game.money import MAX_AWARD, MICRO
from controller.game.rules.progressive import PoolPart
from controller.game.terms import spoken
from controller.jackpot import accounts, awards
from controller.jackpot.accounts import CLAIMED, HOUSE, STAKES, meter
from controller.jackpot.hits import Hit
from controller.jackpot.ledger_store import LedgerStore, subjects_of


def take(ledger: LedgerStore, hit: Hit, part: PoolPart, price: int | None, meter_then: int | None) -> None:
    """Prices a hit, takes it from its pool, and reseeds the pool after the round's last winner.

    `price` is what it was given before a restore. An amendment's claim is worth its part of the `meter_then`.
    """
    pool, closed = ledger.head.pool_now(part.pool), ledger.head.closed.get(part.pool)
    standing, cap, others = (
        accounts.meters(ledger)[pool],
        ledger.head.pools[pool].cap,
        _priced_before(ledger, hit, part),
    )
    then = min(meter_then + _given_by_its_round(ledger, hit, pool), cap or MAX_AWARD) if meter_then else None
    hit.priced_on = others[0].priced_on if others else then or (closed.meter if closed else standing)
    worth, was_emptied = price or part.price(hit.priced_on), _note_an_earlier_winner(ledger, hit, part)
    if not (was_emptied and then):
        hit.amount = min(worth, standing)
        ledger.move(meter(pool), CLAIMED, hit.amount * MICRO)
        if part.is_last:
            left = part.left_of(hit.priced_on)
            _share_out(ledger, accounts.top_up(ledger, pool, None if closed else left), [hit, *others[::-1]])
            if closed:
                closed.meter = max(left, closed.seed)
        # Every table calls in, and so becomes a witness that this pool was won.
        ledger.head.generation += 1
    awards.raise_to(ledger, hit, worth + hit.envy)


def _priced_before(ledger: LedgerStore, hit: Hit, part: PoolPart) -> list[Hit]:
    """The round's earlier winners of the same pool."""
    hits = ledger.hits_about(subjects_of(hit.round_key).values()) if part.turn else []
    return [other for other in hits if not other.rejected and other.divides_a_pool_with(hit)]


def _given_by_its_round(ledger: LedgerStore, hit: Hit, pool: str) -> int:
    """What the wagers of a hit's own round put on that meter."""
    wagers = [ledger.latest("wager", about) for about in subjects_of(hit.round_key).values()]
    shares = [share for wager in filter(None, wagers) for share in ledger.posting(wager).transfers]
    return sum(micros for source, target, micros in shares if (source, target) == (STAKES, meter(pool))) // MICRO


def _note_an_earlier_winner(ledger: LedgerStore, hit: Hit, part: PoolPart) -> bool:
    """Remarks on both hits if another round has won this pool since the wager was taken.

    Returns whether any such hit emptied the pool.
    """
    wager = ledger.latest("wager", hit.about)
    earlier = [each for each in ledger.hits_on(part.pool, wager) if each.round_key != hit.round_key] if wager else []
    for first in earlier[:1]:
        hit.remarks.append(f"Table {first.table} hit the {spoken(part.pool)} pool first (hit {first.id}).")
        first.remarks.append(f"Table {hit.table} hit the same pool after it (hit {hit.id}).")
        awards.save(ledger, first)
    return any(each.emptied_its_pool for each in earlier)


def _share_out(ledger: LedgerStore, top_up: dict[str, int], hits: list[Hit]) -> None:
    """Divides a top-up between a round's hits by what each took, so that each can be rejected by itself."""
    for hit in hits:
        room, hit.top_up = sum(top_up.values()) if hit is hits[-1] else hit.from_the_pool * MICRO, {}
        for account, micros in top_up.items():
            hit.top_up[account] = min(micros, room)
            top_up[account], room = micros - hit.top_up[account], room - hit.top_up[account]
    for hit in hits[1:]:
        ledger.save_hit(hit)


def reject(ledger: LedgerStore, hit: Hit) -> None:
    """Rejects a hit of any kind. It undoes the top-up, and gives the rest back to the pool or its later winners.

    What had been paid out, the house makes good.
    """
    hit.rejected = True
    awards.save(ledger, hit)
    ledger.move(HOUSE, CLAIMED, (hit.paid - hit.house_funded) * MICRO)
    if not hit.part:
        return
    restored = hit.from_the_pool * MICRO
    for account, micros in _top_up_of(ledger, hit).items():
        ledger.move(CLAIMED, account, micros)
        restored -= micros
    later = [each for each in ledger.hits_on(hit.part.pool, hit.posting) if not each.divides_a_pool_with(hit)]
    for _, of_one_round in groupby(later, lambda each: each.round_key):
        restored -= _price_again(ledger, list(of_one_round), max(0, restored) // MICRO, hit) * MICRO
    pool = meter(ledger.head.pool_now(hit.part.pool))
    ledger.move(CLAIMED, pool, restored)
    ledger.move(HOUSE, pool, max(0, -ledger.balance(pool)))


def _top_up_of(ledger: LedgerStore, hit: Hit) -> dict[str, int]:
    """What each account gave to reseed the pool after that hit."""
    return formats.top_up_of(hit.award, ledger.posting(hit.posting).transfers) if hit.top_up is None else hit.top_up


def _price_again(ledger: LedgerStore, hits: list[Hit], restored: int, rejected: Hit) -> int:
    """Gives one later round's hits their parts of what was restored, and repays their top-up with the rest.

    Returns how much that used.
    """
    left = restored
    for hit in hits:
        if hit.part and (more := min(left, hit.part.price(hit.priced_on + restored) - hit.part.price(hit.priced_on))):
            awards.top_up(ledger, hit, more, rejected)
            left -= more
    for hit in hits if restored else ():
        hit.priced_on += restored
        for account, micros in reversed((hit.top_up or {}).items()):
            repaid = min(left, micros // MICRO)
            ledger.move(CLAIMED, account, repaid * MICRO)
            hit.top_up, left = (hit.top_up or {}) | {account: micros - repaid * MICRO}, left - repaid
        awards.save(ledger, hit)
    return restored - left
