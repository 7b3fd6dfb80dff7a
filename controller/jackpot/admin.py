"""Supervisors' orders to a ledger. Each takes a reason, and goes on the record."""

from typing import Any

from controller.game.money import MICRO
from controller.game.rules import Rules
from controller.game.rules.comparing import pays_less
from controller.game.terms import spoken
from controller.house.fingerprints import rules_fingerprint
from controller.jackpot import places, pool_moves, recovery, repricing, rule_sets
from controller.jackpot.accounts import HOUSE, MOVED, meter
from controller.jackpot.box_orders import BoxOrders
from controller.jackpot.pool_changes import PoolChange
from controller.jackpot.pool_history import Event, Movement, Setting
from controller.jackpot.pools import Pool, within_the_stake
from controller.jackpot.schema import Transfer
from controller.jackpot.signed_orders import SignedOrders
from controller.problem import Problem
from controller.protocol.joining import PoolExport
from controller.validation import checked


class LedgerAdmin(SignedOrders):
    """The orders that one supervisor can give a ledger. Most return the words that went on the record."""

    @property
    def boxes(self) -> BoxOrders:
        return BoxOrders(self.ledger, self.signature, self.may_sign)

    def set_pool(self, pool: str, changes: dict[str, Any]) -> str | None:
        """Changes a pool's seed, rates or cap. Returns None if that awaits a second supervisor."""
        head = self._unsuspended.head
        old = self._pool(pool)
        pools = within_the_stake(head.pools | {pool: checked(Pool, old.model_dump() | changes, pool)})
        new = pools[pool]
        standing = self.ledger.meters[pool]
        if new.cap is not None and new.cap < standing:
            raise Problem(f"A cap cannot go below the meter, which is at {head.currency.format(standing)}.")
        before = old.spelt(head.currency)
        after = new.spelt(head.currency)
        if before == after:
            raise Problem("That changes nothing.")
        said = [f"{name} from {before[name]} to {value}" for name, value in after.items() if value != before[name]]
        what = f"{spoken(pool)}: {', '.join(said)}"
        if (other := self._signers_for(what, new.is_below(old), "set_pool", pool=pool, changes=changes)) is None:
            return None
        self._change(Setting(pool, new))
        return self._record("setting", what + other)

    def adjust(self, pool: str, amount: int) -> str | None:
        """Moves money between the house and a meter. Returns None if that awaits a second supervisor."""
        ledger = self._unsuspended
        self._pool(pool)
        if not amount or (before := ledger.meters[pool]) + amount < 0:
            raise Problem("An adjustment cannot be zero, or take a meter below zero.")
        what = f"{spoken(pool)} adjusted by {self._money(amount)}"
        if (other := self._signers_for(what, amount < 0, "adjust", pool=pool, amount=amount)) is None:
            return None
        self._change(Movement([Transfer(HOUSE, meter(pool), amount * MICRO)]))
        ledger.head.generation += 1
        self._record("adjustment", what + other)
        return f"{what}, from {self._money(before)} to {self._money(ledger.meters[pool])}"

    def change_pools(self, change: PoolChange) -> tuple[str, bool]:
        """Signs for a change of pools, and makes it at the second signature. Also returns whether it is made.

        It is allowed in a suspension, since a restored ledger may need it to start.
        """
        what = change.describe(self.ledger)
        before = self._holdings()
        if (other := self._other_signer(what, "change_pools", change=change)) is None:
            return f"A change of pools was signed for: {what}", False
        change.apply(self.ledger)
        return self._record("pools", f"The pools changed from {before} to {self._holdings()}{other}"), True

    def approve_rules(self, rules: Rules, of_the_file: Rules) -> str | None:
        """Approves a rule set. Returns None if that awaits a second supervisor.

        It is compared with its last approval, or for its first with the rules `of_the_file` of the server.
        """
        ledger = self._unsuspended
        rule_sets.check(ledger, rules)
        jackpot = ", and their jackpot became the link's" if rule_sets.changes_the_jackpot(ledger, rules) else ""
        what = f"The {rules.name} rules, {rules_fingerprint(rules):.12}, were approved{jackpot}"
        earlier = rule_sets.to_compare_with(ledger, rules, of_the_file)
        again = {"rules": rules, "earlier": earlier}
        if (other := self._signers_for(what, pays_less(earlier, rules), "approve_rules", **again)) is None:
            return None
        approved = rule_sets.approve(ledger, rules, self.signature.by)
        ledger.head.generation += 1  # A lone table then asks for them.
        self.record(rule_sets.KIND, what + other, rule_sets.subject_of_rules(rules.name), approved)
        return what + other

    def withdraw_rules(self, name: str) -> str:
        rule_sets.withdraw(self._unsuspended, name)
        return self._record("setting", f"The approval of the {name} rules was withdrawn")

    def _signers_for(self, what: str, is_lowering: bool, order: str | None = None, **arguments: object) -> str | None:
        """Asks for a second signer, as `_other_signer` does, if the change lowers what players can win and that takes
        two.
        """
        return self._other_signer(what, order, **arguments) if is_lowering and self.ledger.head.two_to_lower else ""

    def _holdings(self) -> str:
        return recovery.spell_meters(self.ledger, self.ledger.meters)

    def _pool(self, name: str) -> Pool:
        if name not in (pools := self.ledger.head.pools):
            raise Problem(f"This ledger has no pool called {name!r:.30}. It has {', '.join(pools)}.")
        return pools[name]

    def suspend(self) -> None:
        """Suspends the pools of a ledger that was restored by other means than `uth restore`."""
        recovery.suspend(self.ledger, f"The ledger was restored, says {self.signature.by}: {self.signature.reason}.")

    def write_off(self, table: str) -> bool:
        """Signs to stop waiting for a table after a restore. Returns False if that awaits a second supervisor."""
        if not (suspension := self.ledger.history.suspension) or table not in suspension.awaited:
            raise Problem(f"The ledger is not waiting for table {table}. `uth jackpot status` says what it waits for.")
        what = recovery.writing_off(self.ledger, table)
        if (other := self._other_signer(what, "write_off", table=table)) is None:
            return False
        self._record("write_off", what + other)
        recovery.write_off(self.ledger, suspension, table)
        return True

    def export_pools(self) -> PoolExport | None:
        """Empties the pools for good, to be moved onto a link. Returns None if that awaits a second supervisor.

        Asked again, it gives the same export.
        """
        exported = pool_moves.export_of(self._unsuspended)
        if self.ledger.head.exported is None:
            if (other := self._signers_for("The pools moved out to a link", is_lowering=True)) is None:
                return None
            self.ledger.head.exported = exported.balances
            self._change(Movement([Transfer(account, MOVED, micros) for account, micros in exported.balances.items()]))
            self._record("export", f"{self._money(exported.total)} of pools moved out to a link{other}")
        return exported

    def import_pools(self, exported: PoolExport) -> str:
        """Adds a lone table's exported pools to this ledger's, once."""
        movement = pool_moves.movement_in(self.ledger, exported)
        if pool_moves.is_imported(self.ledger, exported):
            raise Problem("Those pools have been moved in already.")
        self._change(movement)
        return self._record(
            "import", f"{self._money(exported.total)} moved in from a lone table's pools", exported.ledger
        )

    def _change(self, event: Event) -> None:
        repricing.add_event(self.ledger, places.of_a_change(self.ledger), event)
