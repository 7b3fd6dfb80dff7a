"""The accounts. Every movement has two sides, so they always sum to zero."""

from collections.abc import Iterable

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


def is_a_pools(account: str) -> bool:
    """Whether that account is a meter, a reserve or an overflow."""
    return account.startswith(("meter:", "reserve:", "overflow:"))
