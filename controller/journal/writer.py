"""Writing a journal."""

import uuid
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from typing import Any

from controller.formats import journal_tables
from controller.formats.currency import check_decimals
from controller.game.events import Entry, Reconcile, Stamp
from controller.game.play.deck import opening
from controller.game.results.jackpot_changes import JackpotChange
from controller.game.results.record import record_of
from controller.game.round.setup import Setup
from controller.game.state import Alert, State
from controller.game.step import Step
from controller.game.terms import Person
from controller.house.currency import Currency
from controller.journal.chain import Tampered, checkpointed_entry
from controller.journal.reader import A_START, JournalReader
from controller.journal.schema import (
    JOURNAL,
    NO_ROUND,
    STATE,
    ClosedRound,
    Delivery,
    JournalIdentity,
    RaisedAlert,
    chain,
    checkpoint_hash,
    pack,
)
from controller.problem import Problem
from controller.protocol.jackpot import Message, Receipt
from controller.protocol.pit import AlertKind
from controller.storage.database import Damaged, transaction

_ENTRIES_BETWEEN_CHECKPOINTS = 500
_ROUNDS_BETWEEN_SNAPSHOTS = 100


class Journal:
    """A journal that is open for writing.

    One that is too damaged to open raises Damaged at each use, so that its table can stay up and say so. `filings`
    grows whenever there is something new for the pit, and `messages` for the ledger.
    """

    def __init__(self, folder: Path, setup: Setup | None = None, currency: Currency | None = None) -> None:
        self._folder = folder
        self._damage = ""
        self._reader: JournalReader | None = None
        self.filings = self.messages = self._checkpointed = 0
        try:
            self._reader = JournalReader(JOURNAL.open(folder))
            with JOURNAL.explained(folder):
                self._adopt(setup)
                if currency:
                    self._keep_decimals(currency)
                self._checkpointed = checkpointed_entry(self._reader.db)
        except Damaged as damage:
            self.close()
            self._reader = None
            self._damage = str(damage)

    @property
    def read(self) -> JournalReader:
        if not self._reader:
            raise Damaged(self._damage)
        return self._reader

    @property
    def identity(self) -> JournalIdentity:
        if not (identity := self.read.identity()):
            raise Tampered("The journal's identity is missing.")
        return identity

    def close(self) -> None:
        if self._reader:
            self._reader.db.close()

    @contextmanager
    def reading(self) -> Iterator[JournalReader]:
        """Gives the reader, and turns a fault of the disk into StoreFailure."""
        with JOURNAL.explained(self._folder):
            yield self.read

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Makes the writes inside it one commit, which is on the disk when the block ends. Raises StoreFailure."""
        with JOURNAL.explained(self._folder), transaction(self.read.db):
            yield

    def record(self, entry: Entry, outcome: Step) -> None:
        """Stores an event with all that it led to: messages for the ledger, a closed round and alerts."""
        round_ = outcome.closed or outcome.state.round
        marked = entry.model_copy(update={"mark": outcome.mark})
        seq = self._append("event", round_.number, marked.model_dump_json(), entry.stamp.order)
        if isinstance(entry.event, Reconcile):
            self.change_identity(epoch=uuid.uuid4().hex)
        for change in outcome.jackpot:
            self._post(entry, change)
        if outcome.closed:
            closed = ClosedRound(record=record_of(round_, entry.stamp.at), round=round_)
            self._append("round", round_.number, closed.model_dump_json(), opening(round_.deal.in_order))
        for raised in (alerts := list(_for_the_pit(entry.stamp, outcome))):
            self._append("alert", round_.number, raised.model_dump_json())
        if outcome.cancelled:
            number, note = outcome.cancelled
            person = note.approved_by or note.by
            alerts.append(RaisedAlert(at=note.at, text=note.text, phrase=note.phrase, kind="note", person=person))
            self._append("alert", number, alerts[-1].model_dump_json())
        self.messages += len(outcome.jackpot)
        self.filings += len(alerts) + bool(outcome.closed)
        if outcome.closed and round_.number % _ROUNDS_BETWEEN_SNAPSHOTS == 0:
            self.snapshot(outcome.state)
        if outcome.closed or seq - self._checkpointed >= _ENTRIES_BETWEEN_CHECKPOINTS:
            self.checkpoint(outcome.state)

    def add_receipt(self, message: Message, receipt: Receipt) -> None:
        self._append("receipt", message.change.round, receipt.model_dump_json(exclude_defaults=True))

    def note_delivery(self, delivery: Delivery) -> None:
        self._append("delivery", NO_ROUND, delivery.model_dump_json())

    def change_identity(self, **changes: Any) -> None:
        if (changed := self.identity.model_copy(update=changes)) != self.identity:
            self._append("identity", NO_ROUND, changed.model_dump_json())

    def snapshot(self, state: State) -> None:
        """Stores the whole state as an entry.

        Unlike the checkpoint it is in the chain, so a rebuild can begin there.
        """
        self._append("state", NO_ROUND, STATE.dump_json(state).decode())

    def checkpoint(self, state: State) -> None:
        """Saves the state as of the last entry, so that a start need not replay anything before it."""
        (seq, digest) = self._tip()
        body = STATE.dump_json(state).decode()
        self.read.db.execute("REPLACE INTO checkpoint VALUES (1, ?, ?, ?)", (seq, body, checkpoint_hash(digest, body)))
        self._checkpointed = seq

    def _adopt(self, setup: Setup | None) -> None:
        """Checks that the journal fits this table, and enters its identity in the chain if that is not there yet."""
        read = self.read
        wanted = {"mode": setup.mode, "currency": setup.currency} if setup else {}
        if not (identity := read.identity()):
            if not setup or read.db.execute("SELECT 1 FROM entries").fetchall():
                raise Tampered("The journal's identity is missing.")
            identity = JournalIdentity(
                origin=uuid.uuid4().hex, epoch=uuid.uuid4().hex, decimals=setup.decimals, **wanted
            )
        for key, value in wanted.items():
            if (stored := getattr(identity, key)) != value:
                raise Problem(
                    f"{self._folder / JOURNAL.filename} was made with {key} = {stored!r}, not {value!r}. "
                    "Put the setting back, or use another data folder."
                )
        if not read.has_identity_entry:
            with transaction(read.db):
                # A checkpoint that is damaged is left as it is, for `uth rebuild`.
                with suppress(Damaged):
                    if state := read.recover():
                        self.checkpoint(state)
                self.note_delivery(read.delivery())
                self._append("identity", NO_ROUND, identity.model_dump_json())
                journal_tables.empty(read.db)

    def _keep_decimals(self, currency: Currency) -> None:
        """Stores the currency's decimals for good. Raises a Problem if the entries so far have others, or may have."""
        stored = self.identity.decimals
        check_decimals(currency, stored, self._folder / JOURNAL.filename)
        if stored is None:
            with transaction(self.read.db):
                self.change_identity(decimals=currency.digits)

    def _post(self, entry: Entry, change: JackpotChange) -> None:
        """Stores a change as the next message of the outbox."""
        identity = self.identity
        last = self.read.last_message(after=identity.ledger_since)
        message = Message(
            origin=identity.origin,
            epoch=identity.epoch,
            id=self._tip()[0] + 1,
            follows=last.id if last and last.epoch == identity.epoch else 0,
            at=entry.stamp.at,
            change=change,
            previous=last.digest if last else None,
        )
        self._append("message", change.round, message.model_dump_json(exclude_defaults=True), identity.epoch)

    def _tip(self) -> tuple[int, bytes]:
        """The number and the hash of the last entry."""
        query = "SELECT seq, CAST(hash AS BLOB) FROM entries ORDER BY seq DESC LIMIT 1"
        seq, digest = self.read.db.execute(query).fetchone() or (0, b"")
        return seq, digest or b""

    def _append(self, kind: str, number: int, body: str, ref: str | None = None) -> int:
        seq, previous = self._tip()
        stored = body if body.startswith(A_START) else pack(body)  # A start stays text, so that SQL can find it.
        row = (seq + 1, kind, number, ref, stored, chain(previous, kind, number, ref, body))
        self.read.db.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)", row)
        return seq + 1


def _for_the_pit(stamp: Stamp, outcome: Step) -> Iterator[RaisedAlert]:
    def told(kind: AlertKind, alert: Alert, person: Person | None = None) -> RaisedAlert:
        return RaisedAlert(at=stamp.at, text=alert.text.in_english, phrase=alert.text, kind=kind, person=person)

    yield from (told("cleared", alert, stamp.approved_by or stamp.by) for alert in outcome.cleared)
    yield from (told("call", each, stamp.by) if each.kind == "call" else told("alert", each) for each in outcome.alerts)
    if outcome.new_hold:
        yield RaisedAlert(at=stamp.at, text=outcome.new_hold, kind="hold")


@contextmanager
def _editing(folder: Path) -> Iterator[Journal]:
    with closing(Journal(folder)) as journal, journal.transaction():
        yield journal


def mark_restored(folder: Path) -> None:
    """Begins a new epoch in a journal that was put back from a backup."""
    with _editing(folder) as journal:
        journal.change_identity(epoch=uuid.uuid4().hex, restores=journal.identity.restores + 1)


def leave_ledger(folder: Path, ledger: str) -> None:
    """Frees a journal to join another ledger. The messages that it has so far are never sent there."""
    with _editing(folder) as journal:
        if journal.identity.ledger == ledger:
            last = journal.read.last_message()
            since = last.id if last else 0
            journal.change_identity(epoch=uuid.uuid4().hex, ledger=None, ledger_since=since)
            journal.note_delivery(Delivery(through=since))


def rebuild_checkpoint(folder: Path) -> None:
    """Replaces the checkpoint with what the entries give."""
    with _editing(folder) as journal:
        journal.read.db.execute("DELETE FROM checkpoint")
        if state := journal.read.recover():
            journal.checkpoint(state)
