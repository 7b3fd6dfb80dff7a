"""The accounts, and how money fills a pool. Every movement has two sides, so they always sum to zero."""

from collections.abc import Iterable, Mapping

from controller.game.money import MICRO
from controller.jackpot.ledger_store import LedgerStore

STAKES = "players:stakes"
WINNINGS = "players:winnings"
CLAIMED = "claimed"
HOUSE = "house"
ADVANCES = "house:seeds"
MOVED = "moved"


def meter(pool: str) -> str:
    return f"meter:{pool}"


def reserve(pool: str) -> str:
    return f"reserve:{pool}"


def overflow(pool: str) -> str:
    return f"overflow:{pool}"


def of_pools(pools: Iterable[str]) -> list[str]:
    return [account(pool) for pool in pools for account in (meter, reserve, overflow)]


def meters(ledger: LedgerStore) -> dict[str, int]:
    """Each pool's meter, in whole minor units. The fraction stays in the pool, through a hit too."""
    return {pool: ledger.balance(meter(pool)) // MICRO for pool in ledger.head.pools}


def top_up(ledger: LedgerStore, pool: str, left: int | None = None) -> dict[str, int]:
    """Raises a meter to its seed, from the reserve and then the house. Returns what each gave.

    `left` is what a hit left of the meter that it was priced on. Whatever has come in since stays on top of the seed.
    """
    standing = meters(ledger)[pool]
    wanted = max(0, ledger.head.pools[pool].seed - (standing if left is None else min(left, standing))) * MICRO
    saved = min(wanted, max(0, ledger.balance(reserve(pool))))
    given = {reserve(pool): saved, ADVANCES: wanted - saved}
    for account, micros in given.items():
        ledger.move(account, meter(pool), micros)
    return given


def contribute(ledger: LedgerStore, stakes: int, withheld: Mapping[str, int] | None = None) -> None:
    """Shares stakes out between the meters, the reserves and the house.

    What is `withheld` from a meter goes to the house, which has already paid it out in that meter's place.
    """
    rest = stakes * MICRO
    for award, pool in ledger.head.pools.items():
        to_meter = stakes * pool.contribution - (withheld or {}).get(award, 0) * MICRO
        for account, micros in ((meter(award), to_meter), (reserve(award), stakes * pool.reserve)):
            ledger.move(STAKES, account, micros)
            rest -= micros
    ledger.move(STAKES, HOUSE, rest)


def level(ledger: LedgerStore) -> None:
    """Holds each meter to its cap, and empties each closed pool into the one that took its place.

    What is over a cap waits in the overflow, and comes back as soon as the meter has room.
    """
    for name, closed in ledger.head.closed.items():
        for old, new in zip(of_pools([name]), of_pools([closed.into]), strict=True):
            ledger.move(old, new, ledger.balance(old))
    for award, pool in ledger.head.pools.items():
        waiting = ledger.balance(overflow(award))
        room = waiting if pool.cap is None else pool.cap * MICRO - ledger.balance(meter(award))
        ledger.move(overflow(award), meter(award), min(waiting, room))
