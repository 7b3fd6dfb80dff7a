"""Taking a table's messages: each once, after the one before it, whichever copy of the table it comes from."""

from controller.jackpot.booking import Booking
from controller.jackpot.ledger_store import LedgerStore
from controller.jackpot.records import Incoming, LinkedTable
from controller.protocol.jackpot import Message, Receipt


def enter_epoch(ledger: LedgerStore, member: LinkedTable, epoch: str) -> None:
    """Gives a table's place to the calling machine, if its epoch is new to the ledger."""
    if epoch in member.applied:
        return
    was_held = member.epoch
    member.epoch = epoch
    member.applied[epoch] = 0
    member.reconciled = not was_held
    ledger.save_member(member)
    if was_held:
        ledger.head.generation += 1
        ledger.post_order("epoch", f"Table {member.id} was restored or replaced. Any other machine is fenced off.")


def holds(ledger: LedgerStore, digest: str | None) -> bool:
    """Whether the ledger has booked that message, or keeps it for booking. None is the start of a chain."""
    return digest is None or bool(ledger.receipt_of(digest)) or ledger.is_resent(digest)


def deliver(ledger: LedgerStore, member: LinkedTable, incoming: Incoming) -> Receipt | None:
    """Takes one message, and returns its receipt. While the pools are suspended it is kept, and has none."""
    is_next = incoming.message.previous and incoming.message.previous == member.newest.get(incoming.message.epoch)
    if not is_next and (receipt := ledger.receipt_of(incoming.message.digest)):
        return receipt
    if not ledger.history.suspension:
        return book(ledger, member, incoming, is_rebooking=bool(incoming.earlier or member.resend))
    if incoming.earlier or not ledger.is_resent(incoming.message.digest):
        ledger.save_resent(incoming)
    return None


def book(ledger: LedgerStore, member: LinkedTable, incoming: Incoming, is_rebooking: bool) -> Receipt:
    """Books a message that is new to the ledger. One that forks its table's history calls for a reconciliation."""
    message = incoming.message
    is_fork = _is_fork(member, message)
    if not is_fork:
        member.applied[message.epoch] = message.id
        member.newest[message.epoch] = message.digest
        ledger.save_member(member)
    is_current = message.epoch == member.epoch
    # What comes late may have been booked once before, in history that was lost with the pit's own orders.
    ledger.is_rebooking = is_rebooking or bool(ledger.history.earlier_epochs and (is_fork or not is_current))
    receipt = Booking(ledger, member.id, message, incoming.earlier, is_fork).post()
    ledger.is_rebooking = False
    if is_current and is_fork and member.reconciled:
        member.reconciled = False
        ledger.head.generation += 1
        ledger.save_member(member)
        ledger.alert(
            f"Table {member.id} has two histories: its card was copied or put back",
            "Both are booked. Switch off any copy, then reconcile at the real table.",
        )
    if message.change.kind == "reconciliation" and not receipt.refused:
        member.reconciled |= is_current
        ledger.save_member(member)
        gap = ledger.head.currency.format(message.change.amount or 0)
        by = message.change.signers[0]
        ledger.post_order("gap", f"Table {member.id} reconciled by {by}: {gap} of stakes had been lost.")
    return receipt


def _is_fork(member: LinkedTable, message: Message) -> bool:
    """Whether a message follows another than the last that was booked of its epoch, and so comes from a copy."""
    newest = member.newest.get(message.epoch)
    return bool(newest) and (message.follows != member.applied[message.epoch] or message.previous not in (None, newest))
