"""Tables that send no history, as those of journal formats 1 and 2 do. Their messages are chained by id alone.

They cannot tell the ledger how far they have seen it, so one of two copies is refused rather than booked.
"""

from controller.jackpot import delivery, recovery
from controller.jackpot.ledger_store import LedgerStore
from controller.jackpot.records import Incoming, LinkedTable
from controller.protocol.jackpot import MOST_MESSAGES, Batch, Conflict, Message, Receipt, TurnedAway


def _held(ledger: LedgerStore, member: LinkedTable) -> tuple[dict[str, int], str | None]:
    """The last message of each epoch, and the digest of the last of all that are only kept."""
    resent = ledger.resent(member.id) if ledger.history.suspension else []
    kept = sorted((each.message for each in resent), key=lambda each: each.id)
    return member.applied | {each.epoch: each.id for each in kept}, kept[-1].digest if kept else None


def check(ledger: LedgerStore, member: LinkedTable, batch: Batch) -> None:
    """Raises TurnedAway for a machine that is fenced off or rewound. Suspends the pools if it is the ledger that is."""
    applied = _held(ledger, member)[0].get(batch.epoch)
    if applied is not None and batch.epoch != member.epoch:
        raise TurnedAway("Another machine has taken this table's place on the link.")
    if batch.newest < (applied or 0):
        raise TurnedAway("This table's journal is older than the ledger. Put it in place with `uth restore`.")
    was_priced = any(each.id in batch.priced and not delivery.holds(ledger, each.digest) for each in batch.messages)
    # It sends its oldest unanswered messages, so all before those were once answered.
    answered = min((each.follows for each in batch.messages if each.epoch == batch.epoch), default=batch.newest)
    was_answered = applied is not None and member.reconciled and answered > applied
    if (was_priced or was_answered) and not member.resend:
        recovery.suspend(ledger, f"Table {member.id} has receipts for messages that this ledger no longer has.")


def take(ledger: LedgerStore, member: LinkedTable, batch: Batch) -> tuple[list[Receipt], dict[str, int]]:
    """The receipts, and the last message that the ledger holds of each epoch."""
    (applied, after), taken = _held(ledger, member), []
    for message in batch.messages:
        last = applied.get(message.epoch, 0)
        if message.id <= last and not delivery.holds(ledger, message.digest):
            raise Conflict(f"Message {message.id} differs from the one that the ledger holds under that id.")
        if message.id > last and message.follows == last:
            earlier = _as_priced(batch, message) if message.id in batch.priced else None
            delivery.deliver(ledger, member, Incoming(member.id, message, after, earlier))
            applied[message.epoch], after = message.id, message.digest
        taken += [message] * (message.id <= applied.get(message.epoch, 0))
    # It queues its old messages again only once a reply has told it what the ledger lacks.
    has_queued_all = member.resend == "begun" or batch.priced
    has_sent_all = len(taken) == len(batch.messages) < MOST_MESSAGES and batch.newest == applied[batch.epoch]
    if member.resend and has_queued_all and has_sent_all:
        recovery.note_resent(ledger, member)
    elif member.resend == "due":
        member.resend = "begun"
        ledger.save_member(member)
    # It sends no more until these have receipts, so one that is only kept gets one too.
    return [ledger.receipt_of(message.digest) or _as_priced(batch, message) for message in taken], applied


def _as_priced(batch: Batch, message: Message) -> Receipt:
    return Receipt(id=message.id, amount=batch.priced.get(message.id))
