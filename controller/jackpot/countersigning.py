"""Signing as the second for a change that waits in the ledger."""

from pydantic import TypeAdapter

from controller.game.rules import Rules
from controller.jackpot import rule_sets
from controller.jackpot.admin import LedgerAdmin
from controller.jackpot.ledger_store import LedgerStore
from controller.jackpot.pool_changes import PoolChange
from controller.jackpot.records import Proposal
from controller.jackpot.signed_orders import waiting_proposals
from controller.problem import Problem
from controller.storage.checksum import checksum


def name_of(proposal: Proposal) -> str:
    return checksum(proposal.what, proposal.by.id)


def find(ledger: LedgerStore, name: str) -> Proposal:
    if not (found := next((each for each in waiting_proposals(ledger) if name_of(each) == name), None)):
        raise Problem("That no longer waits for a signature. Look again.")
    return found


def countersign(admin: LedgerAdmin, proposal: Proposal) -> None:
    """Gives the same order again. Raises a Problem, which undoes it, unless that makes the change that was shown."""
    if proposal.by.id == admin.signature.by.id:
        raise Problem("You signed for that, so another supervisor must.")
    if not admin.may_sign(proposal.by):
        raise Problem(f"{proposal.by} is no longer a supervisor. Refuse this, and make the change anew.")
    is_done = _give_again(admin, proposal)
    if not is_done or proposal in waiting_proposals(admin.ledger):
        raise Problem("What that would change has itself changed since it was signed. Refuse it, and make it anew.")


def _give_again(admin: LedgerAdmin, proposal: Proposal) -> bool:
    arguments = proposal.arguments
    match proposal.order:
        case "set_pool":
            return bool(admin.set_pool(**arguments))
        case "adjust":
            return bool(admin.adjust(**arguments))
        case "change_pools":
            return admin.change_pools(TypeAdapter(PoolChange).validate_python(arguments["change"]))[1]
        case "approve_rules":
            rules, earlier = (Rules.model_validate(arguments[name]) for name in ("rules", "earlier"))
            is_as_shown = rule_sets.to_compare_with(admin.ledger, rules, earlier).model_dump() == earlier.model_dump()
            return is_as_shown and bool(admin.approve_rules(rules, earlier))
        case "write_off":
            return admin.write_off(**arguments)
        case "reverse":
            return admin.boxes.reverse(**arguments)
    raise Problem("That is signed for by running its command again.")
