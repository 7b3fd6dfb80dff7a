"""The jackpot channel: sends the journal's outbox to the ledger, and stores the receipts."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from itertools import pairwise

import structlog

from controller.game import events
from controller.game.results.jackpot_changes import PRICED
from controller.game.rules.progressive import PoolPart
from controller.game.state import Fault
from controller.game.wording import Faulted, Phrase, verbatim
from controller.journal.reader import JournalReader
from controller.journal.schema import Delivery
from controller.protocol.jackpot import (
    Batch,
    LedgerHistory,
    LedgerPoint,
    Message,
    MeterBoard,
    Receipt,
    Reply,
    RoundName,
    SharedRules,
    TableHistory,
    Unreachable,
)
from controller.storage.database import REBUILD, Damaged, StoreFailure
from controller.table.link.resend_cursor import ResendCursor
from controller.table.recorder import EventRecorder
from controller.table.wiring import JACKPOT


def _fault(message: Phrase, needs_reconciling: bool = False) -> Fault:
    return Fault(kind="jackpot", message=message, needs_reconciling=needs_reconciling)


_CONNECTING = _fault(Faulted.CONNECTING())
_SUSPENDED = _fault(Faulted.SUSPENDED())
_UNRECONCILED = _fault(Faulted.UNRECONCILED(), True)
_REPLACED = _fault(Faulted.REPLACED(), True)
_OTHER_ROWS = Fault(kind="jackpot_rows", message=Faulted.OTHER_ROWS())

log = structlog.get_logger()


class JackpotClient:
    """Makes each batch for the ledger, and stores what comes back. The daemon makes the calls.

    `board` is the last that was heard, and `is_current` whether it can be trusted now. It `has_more` when the next call
    should not wait.
    """

    def __init__(self, recorder: EventRecorder) -> None:
        self._recorder = recorder
        self.board: MeterBoard | None = None
        self.is_current = self.is_suspended = self.has_more = False
        self._seen: LedgerPoint | None = None
        self._cursor = ResendCursor()

    def begin(self) -> events.DeviceLost:
        """The event that a start begins with. It stops jackpot wagers until the ledger has accepted this table."""
        return events.DeviceLost(device=JACKPOT, fault=_CONNECTING)

    def batch(self, staff_digest: str | None = None) -> Batch | None:
        """The next batch to send, or None while the journal cannot be read."""
        self.has_more = False
        with self._showing_damage(), self._recorder.journal.reading() as journal:
            return self._batch(journal, staff_digest)
        return None

    def answered(self, batch: Batch, answer: Reply | Unreachable) -> None:
        """Takes the outcome of a call: it stores the receipts, and starts or stops jackpot wagers."""
        if isinstance(answer, Unreachable):
            self.is_current = self.is_suspended = self.has_more = False
            before = self._recorder.state.faults.get(JACKPOT)
            self._store(_fault(verbatim(str(answer))))
            if self._recorder.state.faults.get(JACKPOT) != before:
                log.warning("jackpot_unreachable", cause=str(answer))
            return
        self.is_suspended = answer.history.is_suspended
        self.is_current = not answer.history.is_suspended
        if self.is_current:
            self.board = answer.board
        with self._showing_damage(), self._recorder.journal.reading() as journal:
            self._take(journal, batch, answer)

    def compare_rows(self) -> None:
        """Stops or starts jackpot wagers, by whether the table's rows are the link's.

        It is called within the commit that changes the table's rules, so that no wager can come between.
        """
        if self.board and not self._recorder.state.is_down("jackpot"):
            self._write(self._unless_the_rows_are(self.board))

    def note_lost_history(self, epoch: str) -> None:
        """Stops jackpot wagers because the pit's archive has rounds of that epoch that this journal lacks."""
        recorder = self._recorder
        with suppress(StoreFailure), recorder.journal.reading():
            if epoch == recorder.journal.identity.epoch and not (recorder.failed or recorder.state.must_reconcile):
                recorder.commit(lambda: recorder.write(events.Superseded(has_lost_history=True)))
                self._store(_UNRECONCILED)

    @contextmanager
    def _showing_damage(self) -> Iterator[None]:
        """Puts damage to the journal on the display.

        Any other failure of the disk passes, and the next call tries again.
        """
        with suppress(StoreFailure):
            try:
                yield
            except Damaged as damage:
                self._store(_fault(Faulted.DAMAGE(cause=str(damage))))

    def _batch(self, journal: JournalReader, staff_digest: str | None) -> Batch:
        identity = self._recorder.journal.identity
        delivery = journal.delivery()
        setup = self._recorder.state.setup
        start = max(identity.ledger_since, self._cursor.start(delivery.through))
        messages = journal.messages_after(start)
        before = journal.last_message(identity.ledger_since, start)
        while len(messages) > 1 and (part := messages[-1].change.part) and _awaits_the_next_winner(messages[-1], part):
            messages.pop()
        if any(later.previous not in (None, one.digest) for one, later in pairwise(filter(None, [before, *messages]))):
            raise Damaged(f"The journal's list of messages is damaged. {REBUILD}")
        newest = journal.last_message(identity.ledger_since) if messages else None
        earlier = _last_receipts(journal, [message for message in messages if message.id <= delivery.through])
        return Batch(
            table=setup.table,
            epoch=identity.epoch,
            terms=SharedRules.of(setup.mode, setup.currency, setup.rules.jackpot),
            ledger=identity.ledger,
            decimals=setup.decimals,
            staff_digest=staff_digest,
            messages=messages,
            history=TableHistory(
                after=before.digest if before else None,
                is_complete=not messages or newest == messages[-1],
                seen=self._seen or delivery.seen,
                receipts=[receipt.model_copy(update={"remark": None}) for receipt in earlier.values()],
                must_reconcile=self._recorder.state.must_reconcile,
                paying=self._paying(identity.origin),
            ),
        )

    def _paying(self, origin: str) -> RoundName | None:
        round_ = self._recorder.state.round
        is_paying = round_.awards.claims and not round_.is_amended
        return RoundName(origin=origin, number=round_.number, id=round_.id) if is_paying else None

    def _unknown_payments(self, batch: Batch, theirs: LedgerHistory) -> list[events.PaidBefore]:
        """What the ledger knows that a box in play has been paid, where that is more than this table knew."""
        asked = batch.history.paying
        known = self._recorder.state.round.awards.already_had
        is_current = asked and asked == self._paying(asked.origin)
        paid = theirs.paid if is_current else {}
        return [events.PaidBefore(seat=seat, amount=paid[seat]) for seat in paid if paid[seat] > known.get(seat, 0)]

    def _take(self, journal: JournalReader, batch: Batch, reply: Reply) -> None:
        recorder = self._recorder
        stored = journal.delivery()
        theirs = reply.history
        point = reply.history.point
        # A receipt is kept only if it leaves no message behind it without one.
        is_in_order = not theirs.lacks_earlier and self._cursor.start(stored.through) <= stored.through
        sent = {message.id: message for message in batch.messages if is_in_order}
        receipted = [(sent[each.id], each) for each in reply.receipts if each.id in sent]
        self.has_more = self._cursor.move_on(journal, batch, theirs, stored.through)
        self.has_more |= not (batch.history.seen and batch.history.seen.epoch == point.epoch)
        self._seen = point
        # A supervisor has reconciled since this call left, so what it says of the table's place is out of date.
        is_stale = batch.epoch != recorder.journal.identity.epoch
        has_lost_history = bool(theirs.newest and not journal.holds(theirs.newest))
        is_superseded = (has_lost_history or theirs.is_replaced) and not (is_stale or recorder.state.must_reconcile)
        is_new = not stored.seen or (stored.seen.epoch, stored.seen.generation) != (point.epoch, point.generation)
        is_new |= reply.tax != recorder.journal.identity.tax

        def store() -> None:
            if is_superseded:
                recorder.write(events.Superseded(has_lost_history=has_lost_history))
            for payment in self._unknown_payments(batch, theirs):
                recorder.write(payment)
            self._take_receipts(journal, receipted, stored.through)
            recorder.journal.change_identity(ledger=reply.ledger, tax=reply.tax)
            through = max([stored.through, *(message.id for message, _ in receipted)])
            recorder.journal.note_delivery(Delivery(through=through, seen=point))
            if not is_stale:
                self._write(self._fault_after(reply))

        if recorder.failed:
            self.has_more = False
        elif receipted or is_superseded or is_new or self._unknown_payments(batch, theirs):
            recorder.commit(store)
        elif not is_stale:
            self._store(self._fault_after(reply))
        self.has_more = (self.has_more or is_stale) and not recorder.failed

    def _take_receipts(self, journal: JournalReader, receipted: list[tuple[Message, Receipt]], through: int) -> None:
        earlier = _last_receipts(journal, [message for message, _ in receipted if message.id <= through])
        for message, receipt in receipted:
            if receipt != earlier.get(message.id):
                self._recorder.journal.add_receipt(message, receipt)
            if message.id > through and (event := _as_event(message, receipt)):
                self._recorder.write(event)

    def _fault_after(self, reply: Reply) -> Fault | None:
        """Why the table may take no jackpot wager after that reply, if there is a reason."""
        if reply.history.is_replaced:
            return _REPLACED
        if self._recorder.state.must_reconcile:
            return _UNRECONCILED
        if reply.history.is_suspended:
            return _SUSPENDED
        if reply.needs_reconciling:
            # The reconciliation may be among the messages that are still to go.
            return _CONNECTING if self.has_more else _UNRECONCILED
        return self._unless_the_rows_are(reply.board)

    def _unless_the_rows_are(self, board: MeterBoard) -> Fault | None:
        """The fault of a table whose rows are not the board's.

        After a start on other rules, the round in play and the next have different ones, and both must fit.
        """
        state = self._recorder.state
        jackpots = (state.setup.rules.jackpot, state.live_round.rules.jackpot)
        return None if all(map(board.terms.has_the_jackpot_of, jackpots)) else _OTHER_ROWS

    def _store(self, fault: Fault | None) -> None:
        if not self._recorder.failed and fault != self._recorder.state.faults.get(JACKPOT):
            self._recorder.commit(lambda: self._write(fault))

    def _write(self, fault: Fault | None) -> None:
        if fault != self._recorder.state.faults.get(JACKPOT):
            self._recorder.write(
                events.DeviceLost(device=JACKPOT, fault=fault) if fault else events.DeviceBack(device=JACKPOT)
            )


def _awaits_the_next_winner(message: Message, part: PoolPart) -> bool:
    """Whether a message is a claim that another on the same pool must follow.

    A round's claims on one pool go in one batch, or another table's could be priced before the top-up.
    """
    return message.change.kind == "claim" and not part.is_last


def _last_receipts(journal: JournalReader, messages: list[Message]) -> dict[int, Receipt]:
    ids = {message.id for message in messages}
    rounds = sorted({message.change.round for message in messages})
    return {receipt.id: receipt for number in rounds for receipt in journal.receipts_of(number) if receipt.id in ids}


def _as_event(message: Message, receipt: Receipt) -> events.Priced | events.LedgerRemark | None:
    """What the game must hear of a receipt, if anything."""
    change = message.change
    if change.kind in PRICED and change.award and receipt.handed_over is not None:
        about = {"round": change.round, "seat": change.seat, "award": change.award}
        return events.Priced.model_validate(about | {"amount": receipt.handed_over, "remark": receipt.remark})
    return events.LedgerRemark(round=change.round, remark=receipt.remark) if receipt.remark else None
