"""The accounts, and how money fills a pool. Every movement has two sides, so they always sum to zero."""

from controller.game.terms import POOLS, Award
from controller.jackpot.books import Books
from controller.jackpot.pools import MICRO

STAKES = "players:stakes"
WINNINGS = "players:winnings"
CLAIMED = "claimed"
HOUSE = "house"
ADVANCES = "house:seeds"
MOVED = "moved"


def meter(pool: Award) -> str:
    return f"meter:{pool}"


def reserve(pool: Award) -> str:
    return f"reserve:{pool}"


def overflow(pool: Award) -> str:
    return f"overflow:{pool}"


def meters(books: Books) -> dict[Award, int]:
    """In whole minor units. The fraction stays in the pool, through a hit too."""
    return {pool: books.balance(meter(pool)) // MICRO for pool in POOLS}


def seed(books: Books, pool: Award) -> None:
    wanted = books.head.pools.by_award[pool].seed * MICRO
    saved = min(wanted, max(0, books.balance(reserve(pool))))
    books.move(reserve(pool), meter(pool), saved)
    books.move(ADVANCES, meter(pool), wanted - saved)


def contribute(books: Books, stakes: int) -> None:
    rest = stakes * MICRO
    for award, pool in books.head.pools.by_award.items():
        for account, rate in ((meter(award), pool.contribution), (reserve(award), pool.reserve)):
            books.move(STAKES, account, stakes * rate)
            rest -= stakes * rate
    books.move(STAKES, HOUSE, rest)


def level(books: Books) -> None:
    """What is over a cap waits in the overflow, and comes back as soon as the meter has room."""
    for award, pool in books.head.pools.by_award.items():
        waiting = books.balance(overflow(award))
        room = waiting if pool.cap is None else pool.cap * MICRO - books.balance(meter(award))
        books.move(overflow(award), meter(award), min(waiting, room))
