"""The ledger's file: append-only transfers between accounts, and the messages that caused them."""

import sqlite3
from dataclasses import dataclass
from typing import NamedTuple

from controller.link.messages import Message, Receipt
from controller.storage import identity
from controller.storage.database import Store, append_only

LEDGER = Store(
    filename="jackpot.db",
    application_id=0x5554484C,
    migrations=(
        f"""
        {identity.SCHEMA}
        CREATE TABLE postings (
            id INTEGER PRIMARY KEY,
            kind TEXT NOT NULL,
            origin TEXT,
            message_id INTEGER,
            round INTEGER,
            seat INTEGER,
            award TEXT,
            message TEXT,
            amount INTEGER,
            UNIQUE (origin, message_id)
        );
        CREATE INDEX postings_by_seat ON postings (origin, round, seat);
        CREATE INDEX postings_by_award ON postings (award) WHERE award IS NOT NULL;
        CREATE TABLE transfers (
            posting INTEGER NOT NULL REFERENCES postings,
            source TEXT NOT NULL,
            target TEXT NOT NULL,
            micros INTEGER NOT NULL CHECK (micros > 0)
        );
        CREATE INDEX transfers_by_posting ON transfers (posting);
        {append_only("postings")}
        {append_only("transfers")}
        CREATE TABLE balances (account TEXT PRIMARY KEY, micros INTEGER NOT NULL CHECK (typeof(micros) = 'integer'))
        """,
    ),
)


class Transfer(NamedTuple):
    source: str
    target: str
    micros: int

    def reversed(self) -> "Transfer":
        return Transfer(self.target, self.source, self.micros)


@dataclass(frozen=True)
class Books:
    db: sqlite3.Connection

    def balance(self, account: str) -> int:
        return self.balances().get(account, 0)

    def balances(self) -> dict[str, int]:
        return dict(self.db.execute("SELECT account, micros FROM balances"))

    def is_empty(self) -> bool:
        return not self.db.execute("SELECT 1 FROM postings").fetchone()

    def earlier_delivery(self, message: Message) -> tuple[Message, Receipt] | None:
        query = "SELECT message, amount FROM postings WHERE origin = ? AND message_id = ?"
        row = self.db.execute(query, (message.origin, message.id)).fetchone()
        return (Message.model_validate_json(row[0]), Receipt(id=message.id, amount=row[1])) if row else None

    def latest(self, kind: str, about: Message) -> int:
        """The last posting of a kind for the same seat of the same round, or 0."""
        query = "SELECT coalesce(max(id), 0) FROM postings WHERE origin = ? AND round = ? AND seat = ? AND kind = ?"
        return int(self.db.execute(query, (about.origin, about.change.round, about.change.seat, kind)).fetchone()[0])

    def is_won_since(self, award: str, posting: int) -> bool:
        """Whether a claim on a pool, made after a posting, still stands."""
        query = """
            SELECT 1 FROM postings AS claim WHERE award = ? AND kind = 'claim' AND id > ? AND NOT EXISTS (
                SELECT 1 FROM postings WHERE (origin, round, seat) = (claim.origin, claim.round, claim.seat)
                AND kind = 'withdrawal' AND id > claim.id)
        """
        return bool(self.db.execute(query, (award, posting)).fetchone())

    def transfers_of(self, posting: int) -> list[Transfer]:
        rows = self.db.execute("SELECT source, target, micros FROM transfers WHERE posting = ?", (posting,))
        return [Transfer(*row) for row in rows]

    def post(self, transfers: list[Transfer], message: Message | None = None, amount: int | None = None) -> None:
        if message:
            change = message.change
            about = (change.kind, message.origin, message.id, change.round, change.seat, change.award)
            cursor = self.db.execute(
                "INSERT INTO postings VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?)",
                (*about, message.model_dump_json(), amount),
            )
        else:
            cursor = self.db.execute("INSERT INTO postings (kind) VALUES ('opening')")
        for source, target, micros in (transfer for transfer in transfers if transfer.micros):
            self.db.execute("INSERT INTO transfers VALUES (?, ?, ?, ?)", (cursor.lastrowid, source, target, micros))
            self.db.executemany(
                "INSERT INTO balances VALUES (?, ?) ON CONFLICT DO UPDATE SET micros = micros + excluded.micros",
                [(source, -micros), (target, micros)],
            )
