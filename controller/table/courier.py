"""The table's end of the link: what it has to say to its jackpot controller, and what it makes of the answer."""

import sqlite3
from contextlib import suppress

from controller.game import events
from controller.game.position import PRICED
from controller.game.state import Fault
from controller.game.terms import POOLS
from controller.link.messages import Batch, Board, Reply, Terms, Unreachable
from controller.table.scribe import Scribe
from controller.table.wiring import JACKPOT

_CONNECTING = Fault(kind="jackpot", message="Connecting.")
_UNRECONCILED = Fault(
    kind="jackpot", message="This table was restored. A supervisor must reconcile the meters.", needs_reconciling=True
)


class Courier:
    """`board` is the last that was heard, and `is_current` whether the controller still answers."""

    def __init__(self, scribe: Scribe, table: str, terms: Terms) -> None:
        self._scribe, self._table, self._terms = scribe, table, terms
        self.board: Board | None = None
        self.is_current = False
        self._applied: dict[str, int] | None = None

    def begin(self) -> events.DeviceLost:
        """No wager is taken until the controller has accepted this table."""
        self._applied = None
        return events.DeviceLost(device=JACKPOT, fault=_CONNECTING)

    def batch(self, staff_digest: str | None = None) -> Batch | None:
        journal = self._scribe.journal
        with suppress(sqlite3.Error):
            messages = journal.read.unsent()
            # The ledger lets an ended epoch skip a gap. So its messages wait until all that it lacks is queued again.
            if self._applied is None and any(message.epoch != journal.epoch for message in messages):
                messages = []
            return Batch(
                table=self._table,
                epoch=journal.epoch,
                terms=self._terms,
                newest=journal.newest_message(),
                ledger=journal.ledger,
                staff_digest=staff_digest,
                priced=journal.read.earlier_prices(messages),
                messages=messages,
            )
        return None

    def answered(self, batch: Batch, answer: Reply | Unreachable) -> None:
        scribe, self.is_current = self._scribe, isinstance(answer, Reply)
        if isinstance(answer, Reply):
            self.board, fault = answer.board, _UNRECONCILED if answer.needs_reconciling else None
            has_news = bool(answer.receipts) or answer.applied != self._applied
            self._applied = answer.applied
        else:
            fault, has_news, self._applied = Fault(kind="jackpot", message=str(answer)), False, None
        has_changed = fault != scribe.state.faults.get(JACKPOT)

        def store() -> None:
            if isinstance(answer, Reply) and has_news:
                self._take_receipts(batch, answer)
            if has_changed:
                scribe.write(
                    events.DeviceLost(device=JACKPOT, fault=fault) if fault else events.DeviceBack(device=JACKPOT)
                )

        if not scribe.failed and (has_news or has_changed):
            scribe.commit(store)

    def _take_receipts(self, batch: Batch, reply: Reply) -> None:
        self._scribe.journal.acknowledge(reply)
        sent = {message.id: message.change for message in batch.messages}
        for receipt in reply.receipts:
            change = sent.get(receipt.id)
            if change and change.kind in PRICED and change.award in POOLS and receipt.amount is not None:
                about = {"round": change.round, "seat": change.seat, "award": change.award}
                self._scribe.write(events.Priced.model_validate(about | receipt.model_dump(exclude={"id"})))
