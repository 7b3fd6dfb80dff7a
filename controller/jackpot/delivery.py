"""Taking a table's messages: each once, after the one before it, whichever copy of the table it comes from."""

from controller.jackpot.books import Books
from controller.jackpot.ledger import Entry
from controller.jackpot.records import Incoming, Member
from controller.link.messages import Message, Receipt


def enter_epoch(books: Books, member: Member, epoch: str) -> None:
    """An epoch that is new to the ledger takes its table's place."""
    if epoch in member.applied:
        return
    was_held, member.epoch, member.applied[epoch] = member.epoch, epoch, 0
    member.reconciled = not was_held
    books.save_member(member)
    if was_held:
        books.head.generation += 1
        books.post_order("epoch", f"Table {member.id} was restored or replaced. Any other machine is fenced off.")


def holds(books: Books, digest: str | None) -> bool:
    return digest is None or bool(books.receipt_of(digest)) or books.is_resent(digest)


def deliver(books: Books, member: Member, incoming: Incoming) -> Receipt | None:
    """None while the pools are suspended. The message is kept until they reopen."""
    if receipt := books.receipt_of(incoming.message.digest):
        return receipt
    if not books.history.suspension:
        return book(books, member, incoming, is_rebooking=bool(incoming.earlier or member.resend))
    if incoming.earlier or not books.is_resent(incoming.message.digest):
        books.save_resent(incoming)
    return None


def book(books: Books, member: Member, incoming: Incoming, is_rebooking: bool) -> Receipt:
    message = incoming.message
    is_fork = _is_fork(member, message)
    if not is_fork:
        member.applied[message.epoch], member.newest[message.epoch] = message.id, message.digest
        books.save_member(member)
    is_current = message.epoch == member.epoch
    # What comes late may have been booked once before, in history that was lost with the pit's own orders.
    books.is_rebooking = is_rebooking or bool(books.history.earlier_epochs and (is_fork or not is_current))
    receipt = Entry(books, member.id, message, incoming.earlier).post()
    books.is_rebooking = False
    if is_current and is_fork and member.reconciled:
        member.reconciled, books.head.generation = False, books.head.generation + 1
        books.save_member(member)
        books.alert(
            f"Table {member.id} has two histories: its card was copied or put back. Both are booked. "
            "Switch off any copy, then reconcile at the real table."
        )
    if message.change.kind == "reconciliation" and not receipt.refused:
        member.reconciled |= is_current
        books.save_member(member)
        gap, by = books.head.currency.format(message.change.amount or 0), message.change.signers[0]
        books.post_order("gap", f"Table {member.id} reconciled by {by}: {gap} of stakes had been lost.")
    return receipt


def _is_fork(member: Member, message: Message) -> bool:
    newest = member.newest.get(message.epoch)
    return bool(newest) and (message.follows != member.applied[message.epoch] or message.previous not in (None, newest))
