"""The accounts. Every movement has two sides, so they always sum to zero."""

from collections.abc import Iterable, Mapping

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


def held_by_pools(balances: Mapping[str, int]) -> dict[str, int]:
    """The balance of each meter, reserve and overflow that is not empty."""
    kinds = ("meter:", "reserve:", "overflow:")
    return {account: micros for account, micros in balances.items() if micros and account.startswith(kinds)}
