"""Supervisors' orders to a ledger. Each takes a reason, and goes on the record."""

from dataclasses import dataclass
from typing import Annotated, Any

from pydantic import Field

from controller.game.money import MICRO
from controller.game.round.setup import Mode
from controller.game.rules import Rules
from controller.game.terms import Person, Role, spoken
from controller.house.fingerprints import rules_fingerprint
from controller.jackpot import accounts, awards, places, pool_hits, recovery, repricing, rule_sets
from controller.jackpot.accounts import CLAIMED, HOUSE, MOVED, meter
from controller.jackpot.hits import Hit
from controller.jackpot.ledger_store import RECORD, LedgerStore
from controller.jackpot.pool_changes import PoolChange
from controller.jackpot.pool_history import Event, Movement, Setting
from controller.jackpot.pools import Pool, within_the_stake
from controller.jackpot.records import Proposal
from controller.jackpot.schema import Transfer
from controller.problem import Problem
from controller.validation import Label, Model, Remark, checked


class Signature(Model):
    """Who gives an order, and why."""

    by: Person
    reason: Remark


class PoolExport(Model):
    """A lone table's pools on their way to a link, in millionths of a minor unit."""

    format: Annotated[int, Field(ge=1, le=1)] = 1
    ledger: Label
    mode: Mode
    currency: Label
    decimals: int | None = None
    balances: dict[str, Annotated[int, Field(strict=True, ge=0, lt=2**62)]]


@dataclass(frozen=True)
class LedgerAdmin:
    """The orders that one supervisor can give a ledger. Most return the words that went on the record."""

    ledger: LedgerStore
    signature: Signature

    def __post_init__(self) -> None:
        if self.signature.by.role is not Role.SUPERVISOR:
            raise Problem(f"{self.signature.by} is not a supervisor.")

    def set_pool(self, pool: str, changes: dict[str, Any]) -> str | None:
        """Changes a pool's seed, rates or cap. Returns None if that awaits a second supervisor."""
        head, old = self._unsuspended.head, self._pool(pool)
        pools = within_the_stake(head.pools | {pool: checked(Pool, old.model_dump() | changes, pool)})
        new, standing = pools[pool], self.ledger.meters[pool]
        if new.cap is not None and new.cap < standing:
            raise Problem(f"A cap cannot go below the meter, which is at {head.currency.format(standing)}.")
        before, after = old.spelt(head.currency), new.spelt(head.currency)
        if before == after:
            raise Problem("That changes nothing.")
        said = [f"{name} from {before[name]} to {value}" for name, value in after.items() if value != before[name]]
        what = f"{spoken(pool)}: {', '.join(said)}"
        if (other := self._other_signer(what) if head.two_to_lower and new.is_below(old) else "") is None:
            return None
        self._change(Setting(pool, new))
        return self._record("setting", what + other)

    def adjust(self, pool: str, amount: int) -> str | None:
        """Moves money between the house and a meter. Returns None if that awaits a second supervisor."""
        ledger, _ = self._unsuspended, self._pool(pool)
        if not amount or (before := ledger.meters[pool]) + amount < 0:
            raise Problem("An adjustment cannot be zero, or take a meter below zero.")
        what = f"{spoken(pool)} adjusted by {self._money(amount)}"
        if (other := self._other_signer(what) if ledger.head.two_to_lower and amount < 0 else "") is None:
            return None
        self._change(Movement([Transfer(HOUSE, meter(pool), amount * MICRO)]))
        ledger.head.generation += 1
        self._record("adjustment", what + other)
        return f"{what}, from {self._money(before)} to {self._money(ledger.meters[pool])}"

    def change_pools(self, change: PoolChange) -> tuple[str, bool]:
        """Signs for a change of pools, and makes it at the second signature. Also returns whether it is made.

        It is allowed in a suspension, since a restored ledger may need it to start.
        """
        what, before = change.describe(self.ledger), self._holdings()
        if (other := self._other_signer(what)) is None:
            return f"A change of pools was signed for: {what}", False
        change.apply(self.ledger)
        return self._record("pools", f"The pools changed from {before} to {self._holdings()}{other}"), True

    def approve_rules(self, rules: Rules) -> str:
        ledger = self._unsuspended
        jackpot = ", and their jackpot became the link's" if rule_sets.changes_the_jackpot(ledger, rules) else ""
        approved = rule_sets.approve(ledger, rules, self.signature.by)
        what = f"The {rules.name} rules, {rules_fingerprint(rules):.12}, were approved{jackpot}"
        self.record(rule_sets.KIND, what, rule_sets.subject_of_rules(rules.name), approved)
        return what

    def withdraw_rules(self, name: str) -> str:
        rule_sets.withdraw(self._unsuspended, name)
        return self._record("setting", f"The approval of the {name} rules was withdrawn")

    def _other_signer(self, what: str) -> str | None:
        """Names the supervisor who has signed for the same change already, in words for the record.

        With none, it keeps this supervisor's signature for the next to find, and returns None.
        """
        head, supervisor = self.ledger.head, self.signature.by
        if (first := head.proposal) and first.what == what and first.by.id != supervisor.id:
            head.proposal = None
            return f", with {first.by}"
        head.proposal = Proposal(what, supervisor)
        self._record("proposal", f"Signed for, and awaiting a second supervisor: {what}")
        return None

    def _holdings(self) -> str:
        return recovery.spell_meters(self.ledger, self.ledger.meters)

    def _pool(self, name: str) -> Pool:
        if name not in (pools := self.ledger.head.pools):
            raise Problem(f"This ledger has no pool called {name!r:.30}. It has {', '.join(pools)}.")
        return pools[name]

    def pay_rest(self, number: int, shown: int | None = None) -> int:
        """Pays what a hit gained after its table paid it, or all of one whose table is gone.

        Returns the amount, or 0 if it awaits a second signature. `shown` is what the supervisor saw as owed.
        """
        hit, supervisor = self._hit_for_the_pit(number), self.signature.by
        if hit.needs_confirming:
            raise Problem(
                f"The ledger was restored, so hit {number} may have been paid. Check the slips, and confirm it first."
            )
        if shown not in (None, hit.owed):
            raise Problem(f"Hit {number} is now owed {self._money(hit.owed)}. Look again before you pay.")
        if supervisor.id not in {signer.id for signer in hit.signers}:
            hit.signers.append(supervisor)
        paying = hit.owed if hit.is_verified else 0
        if hit.awaits_its_table:
            hit.paid_in_its_place += paying
        self.ledger.head.generation += 1  # If its table still shows it, that must hear of this.
        self._settle(hit, paying)
        self._record("payment", f"Hit {number} signed for, and {self._money(paying)} paid")
        return paying

    def confirm(self, number: int, paid: int) -> str:
        """Settles the doubt over a hit. `paid` is what the slips show, and the ledger has lost or was never told."""
        if not ((hit := self._hit_for_the_pit(number)).needs_confirming or hit.awaits_its_table):
            raise Problem(f"Hit {number} is not in doubt.")
        if not 0 <= paid <= hit.owed:
            raise Problem(f"Hit {number} looks owed {self._money(hit.owed)}, so {self._money(paid)} cannot be right.")
        hit.needs_confirming = False
        self._settle(hit, paid)
        what = f"{self._money(paid)} had been paid, and {self._money(hit.owed)} is still owed"
        return self._record("confirmation", f"Hit {number} confirmed: {what}")

    def reject(self, number: int) -> str:
        """Rejects a hit that its table can no longer answer for."""
        if not self.ledger.is_stranded(hit := self._open_hit(number)):
            raise Problem(f"Hit {number} is for its table to reject, by a correction or a void.")
        owed = hit.owed
        pool_hits.reject(self.ledger, hit)
        return self._record("rejection", f"Hit {number} rejected, so {self._money(owed)} is no longer owed")

    def recover(self, number: int, amount: int, is_all: bool) -> str:
        """Records what a player gave back of a hit that was paid and then rejected.

        With `is_all`, no more will come.
        """
        if not (due := (hit := self._unsuspended.hit(number)).to_recover):
            raise Problem(f"Nothing of hit {number} is to be recovered.")
        if amount > due or not (amount or is_all):
            raise Problem(f"{self._money(due)} of hit {number} is to be recovered, not {self._money(amount)}.")
        awards.recover(self.ledger, hit, amount)
        hit.is_forgone = is_all
        awards.save(self.ledger, hit)
        rest = f", and {self._money(due - amount)} forgone" if is_all and amount < due else ""
        return self._record("recovery", f"{self._money(amount)} of hit {number} recovered{rest}")

    def record(self, kind: str, what: str, about: str, facts: Model) -> None:
        """Enters an order that moves none of the ledger's money, with its `facts`."""
        self.ledger.post_order(kind, self._signed(what), about, facts)

    def suspend(self) -> None:
        """Suspends the pools of a ledger that was restored by other means than `uth restore`."""
        recovery.suspend(self.ledger, f"The ledger was restored, says {self.signature.by}: {self.signature.reason}.")

    def write_off(self, table: str) -> bool:
        """Signs to stop waiting for a table after a restore. Returns False if that awaits a second supervisor."""
        if not (suspension := self.ledger.history.suspension) or table not in suspension.awaited:
            raise Problem(f"The ledger is not waiting for table {table}. `uth jackpot status` says what it waits for.")
        return recovery.sign_write_off(self.ledger, suspension, table, self.signature.by, self.signature.reason)

    @property
    def _unsuspended(self) -> LedgerStore:
        if suspension := self.ledger.history.suspension:
            raise Problem(recovery.describe(suspension))
        return self.ledger

    def _money(self, amount: int) -> str:
        return self.ledger.head.currency.format(amount)

    def _settle(self, hit: Hit, amount: int) -> None:
        awards.pay(self.ledger, hit, amount)
        hit.awaits_its_table &= bool(hit.owed)
        awards.save(self.ledger, hit)

    def _hit_for_the_pit(self, number: int) -> Hit:
        if not self.ledger.is_for_the_pit_to_pay(hit := self._open_hit(number)):
            raise Problem(f"Hit {number} is still for its table to pay.")
        return hit

    def _open_hit(self, number: int) -> Hit:
        if not (hit := self._unsuspended.hit(number)).owed:
            raise Problem(f"Hit {number} is {hit.status}.")
        if hit.dealer and hit.dealer.id == self.signature.by.id:
            raise Problem("Nobody decides a hit that they dealt.")
        return hit

    def export_pools(self) -> PoolExport:
        """Empties the pools for good, to be moved onto a link. Asked again, it gives the same export."""
        ledger, head = self._unsuspended, self.ledger.head
        if head.exported is None:
            if ledger.balance(CLAIMED):
                raise Problem("A hit is still open. Close its round, or pay what is owed, first.")
            head.exported = {account: max(0, ledger.balance(account)) for account in accounts.of_pools(head.pools)}
            self._change(Movement([Transfer(account, MOVED, micros) for account, micros in head.exported.items()]))
            self._record("export", f"{self._money(sum(head.exported.values()) // MICRO)} of pools moved out to a link")
        money = {"currency": head.terms.currency, "decimals": head.currency.digits, "balances": head.exported}
        return PoolExport.model_validate({"ledger": head.ledger, "mode": head.terms.mode, **money})

    def import_pools(self, exported: PoolExport) -> str:
        """Adds a lone table's exported pools to this ledger's, once."""
        ledger, terms = self._unsuspended, self.ledger.head.terms
        if (exported.mode, exported.currency) != (terms.mode, terms.currency) or exported.ledger == ledger.head.ledger:
            raise Problem(
                f"Those pools are {exported.mode} {exported.currency} from {exported.ledger}, and do not fit here."
            )
        if exported.decimals not in (None, ledger.head.currency.digits):
            raise Problem(f"Those pools have {exported.decimals} decimals, and do not fit here.")
        if exported.balances.keys() != set(accounts.of_pools(ledger.head.pools)):
            raise Problem("That file does not list this ledger's pools. The table's own must be changed to them first.")
        if ledger.latest("import", exported.ledger):
            raise Problem("Those pools have been moved in already.")
        self._change(Movement([Transfer(MOVED, account, micros) for account, micros in exported.balances.items()]))
        total = ledger.head.currency.format(sum(exported.balances.values()) // MICRO)
        return self._record("import", f"{total} moved in from a lone table's pools", about=exported.ledger)

    def _change(self, event: Event) -> None:
        repricing.add_event(self.ledger, places.of_a_change(self.ledger), event)

    def _record(self, kind: str, what: str, about: str = RECORD) -> str:
        self.ledger.post_order(kind, self._signed(what), about)
        return what

    def _signed(self, what: str) -> str:
        return f"{what}, by {self.signature.by}: {self.signature.reason}"
