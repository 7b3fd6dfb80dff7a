"""How wagers and awards move money. Every movement has two sides, so the accounts always sum to zero."""

from dataclasses import dataclass

from controller.game.terms import POOLS, Award
from controller.jackpot.books import Books, Transfer
from controller.jackpot.pools import MICRO, Pools
from controller.link.messages import Message, Receipt
from controller.problem import Problem

STAKES = "players:stakes"
WINNINGS = "players:winnings"
CLAIMED = "claimed"
HOUSE = "house"
ADVANCES = "house:seeds"


class Conflict(Problem):
    pass


def meter(pool: Award) -> str:
    return f"meter:{pool}"


def reserve(pool: Award) -> str:
    return f"reserve:{pool}"


@dataclass(frozen=True)
class Ledger:
    books: Books
    pools: Pools

    def meters(self) -> dict[Award, int]:
        """In whole minor units. The fraction stays in the pool, through a hit too."""
        balances = self.books.balances()
        return {pool: balances.get(meter(pool), 0) // MICRO for pool in POOLS}

    def seed_if_new(self) -> None:
        if self.books.is_empty():
            self.books.post([transfer for pool in POOLS for transfer in self._seed(pool)])

    def apply(self, message: Message) -> Receipt:
        if earlier := self.books.earlier_delivery(message):
            if earlier[0] != message:
                raise Conflict(f"Message {message.id} differs from the one that the ledger holds under that id.")
            return earlier[1]
        transfers = {
            "wager": self._wager,
            "refund": self._refund,
            "claim": self._claim,
            "payment": self._payment,
            "withdrawal": self._withdrawal,
        }[message.change.kind](message)
        amount = _frozen(transfers) // MICRO if message.change.kind == "claim" else None
        self.books.post(transfers, message, amount)
        return Receipt(id=message.id, amount=amount)

    def _seed(self, pool: Award) -> list[Transfer]:
        seed = self.pools.by_award[pool].seed * MICRO
        saved = min(seed, max(0, self.books.balance(reserve(pool))))
        return [Transfer(reserve(pool), meter(pool), saved), Transfer(ADVANCES, meter(pool), seed - saved)]

    def _wager(self, message: Message) -> list[Transfer]:
        stake = _amount(message)
        shares = [
            Transfer(STAKES, account(award), stake * rate)
            for award, pool in self.pools.by_award.items()
            for account, rate in ((meter, pool.contribution), (reserve, pool.reserve))
        ]
        return [*shares, Transfer(STAKES, HOUSE, stake * MICRO - sum(share.micros for share in shares))]

    def _refund(self, message: Message) -> list[Transfer]:
        """A share that a later hit has already taken cannot come back from its pool, so the house funds it."""
        wager = self._earlier("wager", message)
        won = {account(pool) for pool in POOLS if self.books.is_won_since(pool, wager) for account in (meter, reserve)}
        shares = self.books.transfers_of(wager)
        return [Transfer(HOUSE if share.target in won else share.target, STAKES, share.micros) for share in shares]

    def _claim(self, message: Message) -> list[Transfer]:
        self._earlier("wager", message)
        if (award := message.change.award) in POOLS and award:
            return [Transfer(meter(award), CLAIMED, self.meters()[award] * MICRO), *self._seed(award)]
        return [Transfer(HOUSE, CLAIMED, _amount(message) * MICRO)]

    def _payment(self, message: Message) -> list[Transfer]:
        return [Transfer(CLAIMED, WINNINGS, _frozen(self.books.transfers_of(self._earlier("claim", message))))]

    def _withdrawal(self, message: Message) -> list[Transfer]:
        """The pool gets its money back. If it had been paid out, the house makes that good."""
        claim = self._earlier("claim", message)
        transfers = self.books.transfers_of(claim)
        made_good = _frozen(transfers) if self.books.latest("payment", message) > claim else 0
        return [Transfer(HOUSE, CLAIMED, made_good), *(transfer.reversed() for transfer in transfers)]

    def _earlier(self, kind: str, message: Message) -> int:
        if posting := self.books.latest(kind, message):
            return posting
        raise Conflict(f"The ledger has no {kind} for round {message.change.round}, seat {message.change.seat}.")


def _amount(message: Message) -> int:
    if not message.change.amount or message.change.amount < 0:
        raise Conflict(f"Message {message.id} has no amount.")
    return message.change.amount


def _frozen(claim: list[Transfer]) -> int:
    return sum(transfer.micros for transfer in claim if transfer.target == CLAIMED)
