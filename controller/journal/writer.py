"""Writing a journal."""

import uuid
from contextlib import AbstractContextManager
from pathlib import Path

from controller.game.deck_care import opening
from controller.game.events import Entry
from controller.game.record import record_of
from controller.game.setup import Setup
from controller.game.state import State
from controller.game.step import Step
from controller.journal.packing import pack
from controller.journal.reader import A_START, STATE, ClosedRound, JournalReader, RaisedAlert
from controller.journal.schema import JOURNAL, chain
from controller.link.messages import Message, Reply
from controller.storage.database import transaction
from controller.storage.identity import claim, identity_of

_ENTRIES_BETWEEN_CHECKPOINTS = 500


class Journal:
    """`filings` grows whenever there is something new for the pit, and `messages` for the ledger."""

    def __init__(self, folder: Path, setup: Setup) -> None:
        self._db = JOURNAL.open(folder)
        known = identity_of(self._db)
        names = {name: known.get(name) or uuid.uuid4().hex for name in ("origin", "epoch")}
        claim(self._db, folder / JOURNAL.filename, {"mode": setup.mode, "currency": setup.currency, **names})
        self._origin, self.epoch = names.values()
        self.filings = self.messages = 0
        self._epochs = [*known.get("earlier_epochs", "").split(), self.epoch]
        self.restores = int(known.get("restores", 0))
        self.read = JournalReader(self._db)

    @property
    def ledger(self) -> str | None:
        """The ledger that has this table's wagers, once one has answered."""
        return identity_of(self._db).get("ledger")

    def note_link(self, link: str) -> None:
        """Where `uth verify` will find the hashes that this journal has lodged."""
        self._db.execute("REPLACE INTO identity VALUES ('link', ?)", (link,))

    def newest_message(self) -> int:
        return self.read.newest_message(self.epoch)

    def close(self) -> None:
        self._db.close()

    def transaction(self) -> AbstractContextManager[None]:
        """Every write goes inside one. It is on the disk when the block ends."""
        return transaction(self._db)

    def record(self, entry: Entry, outcome: Step) -> None:
        round_ = outcome.closed or outcome.state.round
        marked = entry.model_copy(update={"mark": outcome.mark})
        seq = self._append("event", round_.number, marked.model_dump_json(), entry.stamp.order)
        for change in outcome.jackpot:
            where = {"origin": self._origin, "epoch": self.epoch, "id": seq + 1, "follows": self.newest_message()}
            message = Message.model_validate(where | {"at": entry.stamp.at, "change": change})
            seq = self._append("message", change.round, message.model_dump_json(exclude_defaults=True), self.epoch)
            self._db.execute("INSERT INTO outbox VALUES (?)", (seq,))
        if outcome.closed:
            closed = ClosedRound(record=record_of(round_, entry.stamp.at), round=round_)
            self._append("round", round_.number, closed.model_dump_json(), opening(round_.cards))
        for alert in (alerts := [each for each in outcome.alerts if each.kind != "call"]):
            self._append("alert", round_.number, RaisedAlert(at=entry.stamp.at, text=alert.text).model_dump_json())
        self.messages += len(outcome.jackpot)
        self.filings += len(alerts) + bool(outcome.closed)
        (since,) = self._db.execute("SELECT coalesce(max(seq), 0) FROM checkpoint").fetchone()
        if outcome.closed or seq - since >= _ENTRIES_BETWEEN_CHECKPOINTS:
            self.checkpoint(outcome.state)

    def acknowledge(self, reply: Reply) -> None:
        self._db.execute("INSERT OR IGNORE INTO identity VALUES ('ledger', ?)", (reply.ledger,))
        # A ledger that was restored from a backup has lost messages that it had acknowledged.
        again = "SELECT seq FROM entries INDEXED BY entries_by_ref WHERE ref = ? AND kind = 'message' AND seq > ?"
        for epoch in self._epochs:
            self._db.execute(f"INSERT OR IGNORE INTO outbox {again}", (epoch, reply.applied.get(epoch, 0)))
        for receipt in reply.receipts:
            if self._db.execute("DELETE FROM outbox WHERE seq = ?", (receipt.id,)).rowcount:
                (number,) = self._db.execute("SELECT round FROM entries WHERE seq = ?", (receipt.id,)).fetchone()
                self._append("receipt", number, receipt.model_dump_json())

    def checkpoint(self, state: State) -> None:
        self._db.execute(
            "REPLACE INTO checkpoint VALUES (1, (SELECT max(seq) FROM entries), ?)",
            (STATE.dump_json(state).decode(),),
        )

    def _append(self, kind: str, number: int, body: str, ref: str | None = None) -> int:
        last = self._db.execute("SELECT seq, hash FROM entries ORDER BY seq DESC LIMIT 1").fetchone()
        seq, previous = last or (0, b"")
        stored = body if body.startswith(A_START) else pack(body)  # A start stays text, so that SQL can find it.
        row = (seq + 1, kind, number, ref, stored, chain(previous, kind, number, ref, body))
        self._db.execute("INSERT INTO entries VALUES (?, ?, ?, ?, ?, ?)", row)
        return int(seq + 1)
