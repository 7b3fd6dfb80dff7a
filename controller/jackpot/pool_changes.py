"""Changing which pools a ledger has. A pool that closes pours all that it holds into another."""

from collections.abc import Mapping
from dataclasses import dataclass

from controller.game.terms import spoken
from controller.jackpot import places, repricing
from controller.jackpot.ledger_store import LedgerStore
from controller.jackpot.pool_history import NewPools
from controller.jackpot.pools import Pool
from controller.jackpot.records import Head
from controller.problem import Problem
from controller.protocol.jackpot import SharedRules


@dataclass(frozen=True)
class PoolChange:
    """A new set of pools, and the jackpot rules that name them.

    `moves` has, for each pool that closes, the one that gets its money. Where only one is left, that is implied.
    """

    terms: SharedRules
    pools: dict[str, Pool]
    moves: Mapping[str, str]

    def describe(self, ledger: LedgerStore) -> str:
        """Says all that two supervisors must agree on. Raises a Problem if the change cannot be made."""
        head = ledger.head
        if (self.terms.mode, self.terms.currency) != (head.terms.mode, head.terms.currency):
            raise Problem(f"This ledger is for {head.terms.mode} {head.terms.currency}, and that file is not.")
        if self.pools.keys() == head.pools.keys():
            raise Problem(
                "Those rules name the pools that this ledger has. `uth jackpot set` changes a seed or a rate."
            )
        closing = [f"{spoken(old)} closes into {spoken(new)}" for old, new in self._successors(head).items()]
        opening = [f"{spoken(name)} has {pool.in_words(head.currency)}" for name, pool in self._settings(head).items()]
        return f"{'; '.join(closing + opening)}; jackpot rules {self.terms.fingerprint}"

    def apply(self, ledger: LedgerStore) -> None:
        head = ledger.head
        change = NewPools(self._settings(head), self._successors(head))
        repricing.add_event(ledger, places.of_a_change_of_pools(ledger), change)
        places.move_awards_before_closings(ledger)
        head.terms = self.terms
        head.opening = self.pools
        head.terms_in_the_file = None
        head.generation += 1

    def _settings(self, head: Head) -> dict[str, Pool]:
        """The settings of the new pools.

        What supervisors have set for one stands, unless the file has changed it too.
        """
        return {name: head.pools[name] if head.opening.get(name) == pool else pool for name, pool in self.pools.items()}

    def _successors(self, head: Head) -> dict[str, str]:
        """For each pool that closes, the one that gets its money."""
        closing = [name for name in head.pools if name not in self.pools]
        implied = dict.fromkeys(closing, next(iter(self.pools))) if len(self.pools) == 1 else {}
        moves = {**implied, **self.moves}
        for name in (*closing, *moves):
            if name not in closing:
                raise Problem(f"--move: {name!r:.30} is no pool that closes. These do: {', '.join(closing) or 'none'}.")
            if moves.get(name) not in self.pools:
                raise Problem(f"Say which pool gets the money of {name}: --move {name}={'|'.join(self.pools)}")
        return {name: str(moves[name]) for name in closing}
