"""Writing a journal, and getting the state back from it."""

import uuid
from collections.abc import Iterable, Sequence
from contextlib import AbstractContextManager
from pathlib import Path

from pydantic import TypeAdapter

from controller.game.deck_care import opening
from controller.game.events import Entry, Started
from controller.game.record import record_of
from controller.game.setup import Setup
from controller.game.state import State
from controller.game.step import Step, step
from controller.journal.reader import ClosedRound, JournalReader
from controller.journal.schema import JOURNAL, chain
from controller.link.messages import Message, Receipt
from controller.storage.database import transaction
from controller.storage.identity import claim, identity_of

_STATE = TypeAdapter(State)
_ENTRIES_BETWEEN_CHECKPOINTS = 500


class Journal:
    def __init__(self, folder: Path, setup: Setup) -> None:
        self._db = JOURNAL.open(folder)
        self._origin = identity_of(self._db).get("origin") or uuid.uuid4().hex
        claim(
            self._db,
            folder / JOURNAL.filename,
            {"mode": setup.mode, "currency": setup.currency, "origin": self._origin},
        )
        self.read = JournalReader(self._db)

    def close(self) -> None:
        self._db.close()

    def transaction(self) -> AbstractContextManager[None]:
        """Every write goes inside one. It is on the disk when the block ends."""
        return transaction(self._db)

    def recover(self) -> State | None:
        """The state, from the checkpoint and the events since."""
        seq, stored = self._db.execute("SELECT seq, state FROM checkpoint").fetchone() or (0, None)
        return replay(self.read.events(after=seq), _STATE.validate_json(stored) if stored else None)

    def record(self, entry: Entry, outcome: Step) -> None:
        round_ = outcome.closed or outcome.state.round
        seq = self._append("event", round_.number, entry.model_dump_json())
        for change in outcome.jackpot:
            message = Message(origin=self._origin, id=seq + 1, table=round_.setup.table, change=change)
            seq = self._append("message", change.round, message.model_dump_json())
            self._db.execute("INSERT INTO outbox VALUES (?)", (seq,))
        if outcome.closed:
            closed = ClosedRound(record=record_of(round_, entry.stamp.at), round=round_)
            self._append("round", round_.number, closed.model_dump_json(), opening(round_.cards))
        (since,) = self._db.execute("SELECT coalesce(max(seq), 0) FROM checkpoint").fetchone()
        if outcome.closed or seq - since >= _ENTRIES_BETWEEN_CHECKPOINTS:
            self.checkpoint(outcome.state)

    def acknowledge(self, receipts: Sequence[Receipt]) -> None:
        for receipt in receipts:
            if self._db.execute("DELETE FROM outbox WHERE seq = ?", (receipt.id,)).rowcount:
                (number,) = self._db.execute("SELECT round FROM entries WHERE seq = ?", (receipt.id,)).fetchone()
                self._append("receipt", number, receipt.model_dump_json())

    def checkpoint(self, state: State) -> None:
        self._db.execute(
            "REPLACE INTO checkpoint VALUES (1, (SELECT max(seq) FROM entries), ?)",
            (_STATE.dump_json(state).decode(),),
        )

    def _append(self, kind: str, number: int, body: str, ref: str | None = None) -> int:
        seq, previous = self._db.execute("SELECT seq, hash FROM entries ORDER BY seq DESC LIMIT 1").fetchone() or (
            0,
            b"",
        )
        row = (seq + 1, kind, number, ref, body, chain(previous, kind, number, ref, body))
        self._db.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)", row)
        return int(seq + 1)


def replay(entries: Iterable[Entry], state: State | None = None) -> State | None:
    for entry in entries:
        if state is None and isinstance(entry.event, Started):
            state = State.new(entry.event.setup)
        if state is not None:
            state = step(state, entry).state
    return state
