"""The journal's file.

`entries` is the truth: one hash chain of events, closed rounds, alerts, jackpot messages and their receipts.
`checkpoint` only saves replaying it from the start.
"""

import hashlib

from controller.storage import identity
from controller.storage.database import Store, append_only

JOURNAL = Store(
    filename="journal.db",
    application_id=0x5554484A,
    migrations=(
        f"""
        {identity.SCHEMA}
        CREATE TABLE entries (
            seq INTEGER PRIMARY KEY,
            kind TEXT NOT NULL,
            round INTEGER NOT NULL,
            ref TEXT,
            body TEXT NOT NULL,
            hash BLOB NOT NULL
        );
        CREATE INDEX entries_by_round ON entries (kind, round) WHERE kind != 'event';
        CREATE INDEX messages ON entries (seq) WHERE kind = 'message';
        CREATE INDEX entries_by_ref ON entries (ref, kind) WHERE ref IS NOT NULL;
        {append_only("entries")}
        CREATE TABLE checkpoint (only INTEGER PRIMARY KEY CHECK (only = 1), seq INTEGER, state TEXT);
        CREATE TABLE outbox (seq INTEGER PRIMARY KEY REFERENCES entries)
        """,
        # Format 2 has the same tables. It packs bodies, and adds alerts, and keys to events.
        "SELECT 1",
    ),
)


def chain(previous: bytes, kind: str, round_number: int, ref: str | None, body: str) -> bytes:
    return hashlib.sha256(previous + f"{kind}\n{round_number}\n{ref or ''}\n{body}".encode()).digest()
