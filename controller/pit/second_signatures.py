"""The changes to the ledger and to the staff list that wait for a second supervisor."""

from collections.abc import Iterator
from contextlib import closing, suppress
from datetime import datetime

from controller.game.rules import Rules
from controller.game.rules.printed import changes_between
from controller.game.terms import Person
from controller.jackpot import countersigning
from controller.jackpot.ledger_store import LedgerStore
from controller.jackpot.records import Proposal
from controller.jackpot.signed_orders import waiting_proposals
from controller.pit.items import Item, Waiting
from controller.pit.payouts import signed
from controller.pit.pit import Pit
from controller.problem import Problem
from controller.staff import orders
from controller.staff.orders import Outcome, StaffOrders
from controller.staff.roster import Roster
from controller.staff.schema import STAFF

_OF_THE_LEDGER, _OF_THE_STAFF = "ledger/", "staff/"


def of_the_ledger(pit: Pit, ledger: LedgerStore) -> Iterator[Item]:
    for proposal in waiting_proposals(ledger):
        name = _OF_THE_LEDGER + countersigning.name_of(proposal)
        what, changes = _in_words(proposal, ledger)
        waiting = Waiting(name, proposal.by.id, can_be_signed=bool(proposal.order), changes=changes)
        yield _item(pit, "Jackpot ledger", what, proposal.by, proposal.at, proposal.reason, waiting)


def of_the_staff(pit: Pit) -> Iterator[Item]:
    """The changes of staff that wait. A list that is damaged gives none, and has an item of its own."""
    with suppress(Problem), closing(pit.site.database(STAFF)) as database:
        for each in orders.waiting(Roster(database)):
            waiting = Waiting(_OF_THE_STAFF + each.name, each.by.id, can_be_signed=True, changes=[])
            yield _item(pit, "Staff", each.what, each.by, each.at, each.reason, waiting)


def _item(pit: Pit, where: str, what: str, by: Person, at: datetime, reason: str, waiting: Waiting) -> Item:
    how = "A second supervisor must sign" if waiting.can_be_signed else "A second must run the same command"
    detail = f"{by} has signed: {reason}. {how} within a day."
    return Item(f"signature/{waiting.name}", "signature", where, None, pit.local(at), what, detail, waiting=waiting)


def _in_words(proposal: Proposal, ledger: LedgerStore) -> tuple[str, list[str]]:
    """What it is, and what would change, where its words on the record do not tell the second signer that."""
    money = ledger.head.currency.format
    match proposal.order, proposal.arguments:
        case "approve_rules", {"earlier": earlier, "rules": written}:
            rules = Rules.model_validate(written)
            changes = changes_between(Rules.model_validate(earlier), rules, money)
            return f"Approval of the {rules.name} rules", [change.in_english for change in changes]
        case "adjust", {"pool": pool, "amount": amount} if pool in ledger.meters:
            meter = ledger.meters[pool]
            return proposal.what, [f"The meter: {money(meter)} becomes {money(meter + amount)}"]
    return proposal.what, []


def sign(pit: Pit, staff: StaffOrders, name: str) -> Outcome:
    if name.startswith(_OF_THE_STAFF):
        return staff.countersign(name.removeprefix(_OF_THE_STAFF))
    with signed(pit, staff.supervisor, staff.roster.reason) as admin:
        proposal = countersigning.find(admin.ledger, name.removeprefix(_OF_THE_LEDGER))
        countersigning.countersign(admin, proposal)
    return Outcome(f"{proposal.what}.")


def drop(pit: Pit, staff: StaffOrders, name: str) -> Outcome:
    if name.startswith(_OF_THE_STAFF):
        staff.drop(name.removeprefix(_OF_THE_STAFF))
    else:
        with signed(pit, staff.supervisor, staff.roster.reason) as admin:
            admin.drop(countersigning.find(admin.ledger, name.removeprefix(_OF_THE_LEDGER)))
    return Outcome("It will not be made.")
