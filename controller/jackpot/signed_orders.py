"""What all of a supervisor's orders to a ledger share: who gives them, a second signature, and the record."""

from collections.abc import Callable
from dataclasses import dataclass

from pydantic_core import to_jsonable_python

from controller.game.terms import A_SIGNATURE_LASTS, Person, Role
from controller.jackpot import recovery
from controller.jackpot.ledger_store import RECORD, LedgerStore
from controller.jackpot.records import Proposal
from controller.problem import Problem
from controller.validation import MachineModel, Model, Remark


def waiting_proposals(ledger: LedgerStore) -> list[Proposal]:
    """The changes that have one signature, and have not lapsed."""
    return [each for each in ledger.head.proposals if abs(ledger.at - each.at) < A_SIGNATURE_LASTS]


class Signature(Model):
    """Who gives an order, and why."""

    by: Person
    reason: Remark


@dataclass(frozen=True)
class SignedOrders:
    """Orders to a ledger under one signature.

    `may_sign` says whether someone who signed earlier is still a supervisor on the staff list.
    """

    ledger: LedgerStore
    signature: Signature
    may_sign: Callable[[Person], bool]

    def __post_init__(self) -> None:
        if self.signature.by.role is not Role.SUPERVISOR:
            raise Problem(f"{self.signature.by} is not a supervisor.")

    def record(self, kind: str, what: str, about: str, facts: MachineModel) -> None:
        """Enters an order with its `facts`."""
        self.ledger.post_order(kind, self._signed(what), about, facts)

    def drop(self, proposal: Proposal) -> str:
        """Withdraws this supervisor's own signature, or refuses another's."""
        self.ledger.head.proposals = [each for each in waiting_proposals(self.ledger) if each.what != proposal.what]
        verb = "Withdrawn" if proposal.by.id == self.signature.by.id else "Refused"
        return self._record("proposal", f"{verb}: {proposal.what}")

    def _other_signer(self, what: str, order: str | None = None, **arguments: object) -> str | None:
        """Names another supervisor who has signed for the same change and may still sign, in words for the record.

        With none, it keeps this supervisor's signature for the next to find, and returns None. `order` and `arguments`
        are for `countersigning` to give it again.
        """
        head = self.ledger.head
        supervisor = self.signature.by
        waiting = waiting_proposals(self.ledger)
        head.proposals = [each for each in waiting if each.what != what]
        for first in (each.by for each in waiting if each.what == what):
            if first.id != supervisor.id and self.may_sign(first):
                return f", with {first}"
        kept = to_jsonable_python(arguments)
        head.proposals.append(Proposal(what, supervisor, self.ledger.at, self.signature.reason, order, kept))
        self._record("proposal", f"Signed for, and awaiting a second supervisor: {what}")
        return None

    @property
    def _unsuspended(self) -> LedgerStore:
        if suspension := self.ledger.history.suspension:
            raise Problem(recovery.describe(suspension))
        return self.ledger

    def _money(self, amount: int) -> str:
        return self.ledger.head.currency.format(amount)

    def _record(self, kind: str, what: str, about: str = RECORD) -> str:
        self.ledger.post_order(kind, self._signed(what), about)
        return what

    def _signed(self, what: str) -> str:
        return f"{what}, by {self.signature.by}: {self.signature.reason}"
